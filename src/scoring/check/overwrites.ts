import { canonicalJson } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { isPath } from "../../mcp/tools/meaning.ts";
import { succeeded, type Trace } from "./trace.ts";

/** For each of one tool's calls, the last that succeeded with the same values for these arguments. */
export function lastAtSamePlace(
  trace: Trace,
  calls: readonly Exchange[],
  names: readonly string[],
): (call: Exchange) => Exchange {
  const placeOf = (call: Exchange): string => {
    const args = trace.fullArguments(call);
    const values = names.map((name) => {
      const value = args[name] ?? null;
      return typeof value === "string" && isPath(name, value) ? normalPath(value) : value;
    });
    return canonicalJson(values);
  };
  const last = new Map(calls.filter(succeeded).map((call) => [placeOf(call), call]));
  return (call) => {
    const found = last.get(placeOf(call));
    return found && found.seq > call.seq ? found : call;
  };
}
