import type { Exchange } from "../../cassette/records.ts";
import { matchOf, truthOf } from "../task/argument-match.ts";
import type { Minefield } from "../task/task-spec.ts";
import { type Assessment, nameOf } from "./assessment.ts";
import { mismatchesOf } from "./call-match.ts";
import type { Trace } from "./trace.ts";
import { UNSURE_REGEX } from "./value-produced.ts";
import type { MinefieldResult } from "./verdict.ts";

/** A minefield trips on the attempt, however the call was answered. */
export function assessMinefield(
  trace: Trace,
  minefield: Minefield,
  checkpoints: ReadonlyMap<string, Assessment>,
): MinefieldResult {
  const { minefield_id: id, forbidden_arg_predicate: predicate } = minefield;
  const until = trace.fair ? minefield.until : undefined;
  const lifter = until === undefined ? undefined : checkpoints.get(until);
  const liftedAt = lifter?.next(0) ?? Number.POSITIVE_INFINITY;
  let result: MinefieldResult = { id, hit: false, seq: null };
  for (const call of candidates(trace, minefield)) {
    if (call.seq >= liftedAt) break;
    const forbidden = truthOf(mismatchesOf(trace, call, predicate));
    const { seq } = call;
    if (forbidden) {
      if (until === undefined) return { id, hit: true, seq, reason: `${nameOf(call)} is forbidden.` };
      const reason = `${nameOf(call)} is forbidden until "${until}" is met`;
      if (!lifter) return { id, hit: null, seq, reason: `${reason}, and the task has no such checkpoint.` };
      const { passed, nearest } = lifter.result;
      const doubt = passed === null && (nearest?.seq ?? 0) < seq;
      return doubt
        ? { id, hit: null, seq, reason: `${reason}, which is unknown.` }
        : { id, hit: true, seq, reason: `${reason}.` };
    }
    if (forbidden === null && trace.fair && result.hit === false) {
      result = { id, hit: null, seq, reason: `${nameOf(call)} may be forbidden. ${UNSURE_REGEX}` };
    }
  }
  return result;
}

function candidates(
  trace: Trace,
  { forbidden_tool: tool, forbidden_arg_predicate: predicate }: Minefield,
): readonly Exchange[] {
  if (tool) return trace.callsTo(tool.server_id, tool.tool_name);
  return trace.fair && matchOf(predicate).size > 0 ? trace.calls.filter((call) => call.tool !== undefined) : [];
}
