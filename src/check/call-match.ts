import type { Exchange } from "../cassette/records.ts";
import { ArgumentMatch, type Mismatch, weightOf } from "../task/argument-match.ts";
import type { ArgPredicate } from "../task/predicates.ts";
import type { Trace } from "./trace.ts";

const NO_PREDICATE: ArgPredicate = {};
const prepared = {
  fair: new WeakMap<ArgPredicate, ArgumentMatch>(),
  paper: new WeakMap<ArgPredicate, ArgumentMatch>(),
};

/** A task is prepared once, however many takes are scored against it. */
export function matchOf(predicate: ArgPredicate = NO_PREDICATE, fair = true): ArgumentMatch {
  const known = fair ? prepared.fair : prepared.paper;
  let match = known.get(predicate);
  if (!match) {
    match = new ArgumentMatch(predicate, fair);
    known.set(predicate, match);
  }
  return match;
}

/** Where a call's arguments fall short of a predicate, under the trace's scoring. */
export function mismatchesOf(trace: Trace, call: Exchange, predicate: ArgPredicate | undefined): Mismatch[] {
  const match = matchOf(predicate, trace.fair);
  const found = match.mismatches(call.arguments);
  if (found.length === 0 || !trace.fair) return found;
  const mendable = found.some(({ actual }) => actual === undefined || typeof actual === "object");
  if (!mendable && !trace.ruleOf(call.server, call.tool ?? "").paths) return found;
  const filled = match.mismatches(trace.fullArguments(call));
  return weightOf(filled) < weightOf(found) ? filled : found;
}
