/** The checkpoints for what a take asked of servers that are not local. */

import { asArray, asObject, canonicalJson, type Json, type JsonObject } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { isIdName } from "../../mcp/tools/made-values.ts";
import { isPath, overwrites } from "../../mcp/tools/meaning.ts";
import { creates } from "../../scoring/check/call-target.ts";
import type { Trace } from "../../scoring/check/trace.ts";
import type { TaskSpec, ToolEffect } from "../../scoring/task/task-spec.ts";
import { batchOf, type Demands, demandsOf, predicateOf } from "./arguments.ts";
import type { Draft } from "./draft.ts";

export interface Writes {
  checkpoints: ToolEffect[];
  ordering: TaskSpec["ordering"];
}

/** Without the drafts: writes that a later one to the same place replaced whole. */
export function lastingWrites(calls: readonly Exchange[], trace: Trace): Exchange[] {
  const placeOf = (call: Exchange): string | undefined => {
    const names = placeNames(call, trace);
    return (
      names &&
      canonicalJson([call.server, call.tool ?? "", ...names.map((name) => normalPath(String(call.arguments[name])))])
    );
  };
  const last = new Map(calls.map((call) => [placeOf(call), call]));
  return calls.filter((call) => placeOf(call) === undefined || last.get(placeOf(call)) === call);
}

/** The arguments that name what a call overwrites, if its tool surely does: it takes only those and one value. */
function placeNames({ server, tool = "", arguments: args }: Exchange, trace: Trace): string[] | undefined {
  const all = Object.keys({ ...asObject(trace.schemaOf(server, tool).properties), ...args });
  const names = Object.keys(args).filter((name) => isPath(name) || isIdName(name));
  const mayAdd = hintsOf({ server, tool }, trace).destructiveHint === false;
  return overwrites(tool) && !mayAdd && names.length > 0 && all.length === names.length + 1 ? names : undefined;
}

function hintsOf({ server, tool = "" }: Pick<Exchange, "server" | "tool">, trace: Trace): JsonObject {
  return asObject(trace.definitions.get(server)?.get(tool)?.annotations);
}

export function writeCheckpoints(calls: readonly Exchange[], draft: Draft): Writes {
  const { made, sources } = draft;
  const { trace } = sources;
  const checkpoints = new Map<string, ToolEffect>();
  const ordering: Writes["ordering"] = [];
  const lastToSet = new Map<string, string>();
  for (const call of calls) {
    const { server, tool = "" } = call;
    for (const [index, demands] of partsOf(call, draft).entries()) {
      const arg_predicate = predicateOf(demands);
      const key = canonicalJson([trace.keyOf(server, tool), arg_predicate as Json]);
      const twin = checkpoints.get(key);
      if (twin) {
        if (hintsOf(call, trace).idempotentHint !== true) twin.count = Number(twin.count ?? 1) + 1;
        if (index === 0) made.share(call, twin.checkpoint_id);
        continue;
      }
      const checkpoint_id = made.idOf(index === 0 ? call : { ...call });
      const equivalence_set = [{ server_id: server, tool_name: tool }];
      const final_for = placeNames(call, trace);
      checkpoints.set(key, {
        checkpoint_id,
        kind: "tool_effect",
        equivalence_set,
        arg_predicate,
        must_succeed: true,
        final_for,
      });
      // Of two values for the same fields of one thing, the later one stays.
      const thing = [...demands].filter(([path]) => !path.includes("[]") && isIdName(path));
      const fields = canonicalJson([server, tool, thing as Json, [...demands.keys()].sort()]);
      const before_id =
        thing.length > 0 && thing.length < demands.size && isUpdate(call, draft) ? lastToSet.get(fields) : undefined;
      if (before_id !== undefined) ordering.push({ before_id, after_id: checkpoint_id });
      lastToSet.set(fields, checkpoint_id);
    }
  }
  return { checkpoints: [...checkpoints.values()], ordering };
}

function isUpdate(call: Exchange, { made }: Draft): boolean {
  return !made.creates(call) && !creates(call.tool ?? "");
}

/** Each item of a batch, and each optional field of an update, is demanded by itself, so that one call or several will do. */
function partsOf(call: Exchange, draft: Draft): Demands[] {
  const { arguments: args } = call;
  const batch = batchOf(call, draft);
  if (batch !== undefined)
    return asArray(args[batch]).map((item) => demandsOf(call, { ...args, [batch]: [item] }, draft));
  const demands = [...demandsOf(call, args, draft)];
  const required = asArray(draft.sources.trace.schemaOf(call.server, call.tool).required);
  const target = demands.filter(([path]) => required.includes(path));
  const fields = demands.filter(([path]) => !required.includes(path));
  if (target.length === 0 || fields.length < 2 || !isUpdate(call, draft)) return [new Map(demands)];
  return fields.map((field) => new Map([...target, field]));
}
