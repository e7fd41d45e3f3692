import { groupBy } from "../../base/group-by.ts";
import { canonicalJson } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { isPath } from "../../mcp/tools/meaning.ts";
import type { CallPool } from "./call-pool.ts";

const grouped = new WeakMap<readonly Exchange[], Map<string, Map<string, Exchange[]>>>();

/** In order, the calls of a call's tool that have its values for these arguments. */
export function callsAtPlace(pool: CallPool, call: Exchange, names: readonly string[]): readonly Exchange[] {
  const placeOf = (one: Exchange): string => {
    const args = pool.trace.fullArguments(one);
    const values = names.map((name) => {
      const value = args[name] ?? null;
      return typeof value === "string" && isPath(name, value) ? normalPath(value) : value;
    });
    return canonicalJson(values);
  };
  const calls = pool.callsTo(call.server, call.tool ?? "");
  const byNames = grouped.get(calls) ?? new Map<string, Map<string, Exchange[]>>();
  const places = byNames.get(names.join()) ?? groupBy(calls, placeOf);
  grouped.set(calls, byNames.set(names.join(), places));
  return places.get(placeOf(call)) ?? [];
}
