/** What a write is aimed at, as far as its arguments tell. */

import { canonicalJson, leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { isIdName } from "../../mcp/tools/made-values.ts";
import { isPath, isPathFor } from "../../mcp/tools/meaning.ts";
import { wordsOf } from "../../mcp/tools/vocabulary.ts";

const CREATING = /^(?:create|add|insert|new|append|post|send|submit|book|open|make|register|schedule|upload)$/;

/** Whether a tool's name says that it makes a new thing. */
export function creates(tool: string): boolean {
  return wordsOf(tool).some((word) => CREATING.test(word));
}

/**
 * Which of these arguments name a tool's target: its paths; else the ids of what the tool is named for, as
 * `reservation_id` for `update_reservation`; else the first id.
 */
export function targetNames(tool: string, names: readonly string[]): string[] {
  const last = (name: string): string => name.replaceAll("[]", "").split(".").at(-1) ?? "";
  const paths = names.filter((name) => isPathFor(tool, last(name)));
  if (paths.length > 0) return paths;
  const ids = names.filter((name) => isIdName(last(name)) || /^names?$/.test(wordsOf(last(name)).at(-1) ?? ""));
  const nouns = wordsOf(tool).map((word) => word.replace(/s$/, ""));
  const own = ids.filter(
    (name) => wordsOf(name).length === 1 || (!name.includes(".") && nouns.includes(wordsOf(name)[0] ?? "")),
  );
  return own.length > 0 ? own : ids.toSorted().slice(0, 1);
}

/** Equal for two calls on one server that aim at the same thing. Undefined if a call names none. */
export function targetKeyOf({ server, tool = "", arguments: args }: Exchange): string | undefined {
  const [only, ...others] = Object.values(args);
  // The one item of a batch stands for the call.
  const fields =
    others.length === 0 && Array.isArray(only) && only.length === 1 && typeof only[0] === "object"
      ? { ...only[0] }
      : args;
  const values = targetNames(tool, Object.keys(fields)).flatMap((name) => {
    return Array.from(leavesOf((fields as typeof args)[name]), ([leaf]) =>
      isPath(name) ? normalPath(String(leaf)) : String(leaf),
    );
  });
  return values.length > 0 ? canonicalJson([server, ...values.sort()]) : undefined;
}
