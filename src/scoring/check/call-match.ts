import type { Exchange } from "../../cassette/records.ts";
import { isNearer, type Mismatch, matchOf } from "../task/argument-match.ts";
import type { MadeTest } from "../task/conditions.ts";
import type { ArgPredicate } from "../task/predicates.ts";
import type { Trace } from "./trace.ts";

/** Where a call's arguments fall short of a predicate, under the trace's scoring. */
export function mismatchesOf(
  trace: Trace,
  call: Exchange,
  predicate: ArgPredicate | undefined,
  made?: MadeTest,
): Mismatch[] {
  const match = matchOf(predicate, trace.fair);
  const found = match.mismatches(call.arguments, made);
  if (found.length === 0 || !trace.fair) return found;
  // Only a missing argument can take a default, and only a rule can make two paths equal.
  const mayTakeDefault = found.some(({ actual }) => actual === undefined || typeof actual === "object");
  if (!mayTakeDefault && !trace.ruleOf(call.server, call.tool ?? "").paths) return found;
  const filled = match.mismatches(trace.fullArguments(call), made);
  return isNearer(filled, found) ? filled : found;
}
