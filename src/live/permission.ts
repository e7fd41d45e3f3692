/** What Reprise may send to a live server when no user typed the call. Every such request is judged here. */

import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { type JsonObject, leavesOf, stringifyJson } from "../base/json/json.ts";
import { SECRET_PREFIX } from "../mcp/secrets/gate.ts";
import { classify, isDeclaredRead } from "../mcp/tools/effect.ts";
import { mayBePath } from "../mcp/tools/meaning.ts";
import { isCall, LISTS } from "../mcp/wire/protocol.ts";
import { SANDBOX_PLACEHOLDER } from "../mcp/wire/workdir.ts";
import type { Call } from "../replay/call.ts";

export interface Circumstances {
  /** The sandbox resets this server, and all that share its state. */
  reset: boolean;
  /** There is a folder for `${workdir}`. */
  sandboxed: boolean;
}

/** Why a call must not be sent, to complete "It was not sent: ...". Undefined if it may be. */
export function objectionTo(call: Call, { reset, sandboxed }: Circumstances): string | undefined {
  const { method, params, server, tool } = call.ask;
  if (!isCall(method) && !LISTS.has(method) && method !== "completion/complete") return `${method} is not a call`;
  if (params.inputResponses ?? params.requestState ?? params.task) return "it needs more than one round";
  const text = stringifyJson(params);
  if (text.includes(SECRET_PREFIX)) return "it holds a redaction placeholder";
  const [placeholder] = sandboxed ? [] : (text.match(SANDBOX_PLACEHOLDER) ?? []);
  if (placeholder) return `it names ${placeholder}, and ${server} has no sandbox`;
  if (!tool) return undefined;
  if (!reset) return objectionToTool(call, call.definition);
  return call.effect !== "read" && namesRealPath(call) ? "it would write outside the sandbox" : undefined;
}

/** For a server that nothing resets, under one definition of the tool: the recorded one, or today's. */
export function objectionToTool(
  { ask, rule, arguments: args }: Call,
  definition: JsonObject | undefined,
): string | undefined {
  const found = classify(ask.tool, definition, rule, args);
  if (isDeclaredRead(found)) return undefined;
  const what = found.effect === "write" ? "it is a write" : "neither the config nor readOnlyHint marks it as a read";
  return `${what}, and no sandbox resets ${ask.server}`;
}

/** A take that was recorded outside a sandbox names the user's own folders, and not every server would refuse them. */
function namesRealPath(call: Call): boolean {
  return [...leavesOf(call.arguments)].some(([leaf, key]) => {
    if (typeof leaf !== "string" || !mayBePath(key) || !isAbsolute(leaf)) return false;
    let folder = dirname(leaf);
    while (folder !== dirname(folder) && !existsSync(folder)) folder = dirname(folder);
    return folder !== dirname(folder);
  });
}
