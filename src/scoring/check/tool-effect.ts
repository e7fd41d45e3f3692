import { asObject, asString, stringifyJson } from "../../base/json/json.ts";
import type { Rank } from "../../base/rank.ts";
import { compareRanks } from "../../base/rank.ts";
import type { Exchange } from "../../cassette/records.ts";
import { textOf } from "../../mcp/wire/protocol.ts";
import { isMiss } from "../../mcp/wire/served.ts";
import { distanceOf, type Mismatch, truthOf } from "../task/argument-match.ts";
import type { ArgPredicate } from "../task/predicates.ts";
import type { Alternative, ToolEffect } from "../task/task-spec.ts";
import { type Assessment, firstAfter, nameOf, shortened } from "./assessment.ts";
import { mismatchesOf } from "./call-match.ts";
import { lastAtSamePlace } from "./overwrites.ts";
import { succeeded, type Trace } from "./trace.ts";
import type { CheckpointResult } from "./verdict.ts";

export function predicateOf(checkpoint: ToolEffect, alternative: Alternative, fair = true): ArgPredicate | undefined {
  return (fair ? alternative.arg_predicate : undefined) ?? checkpoint.arg_predicate;
}

export function meets(trace: Trace, checkpoint: ToolEffect, call: Exchange): boolean {
  if (call.tool === undefined) return false;
  const key = trace.keyOf(call.server, call.tool);
  return checkpoint.equivalence_set.some((alternative) => {
    return (
      trace.keyOf(alternative.server_id, alternative.tool_name) === key && fits(trace, checkpoint, alternative, call)
    );
  });
}

function fits(trace: Trace, checkpoint: ToolEffect, alternative: Alternative, call: Exchange): boolean {
  if (checkpoint.must_succeed && !succeeded(call)) return false;
  return mismatchesOf(trace, call, predicateOf(checkpoint, alternative, trace.fair)).length === 0;
}

/** Each matching call that `final_for` discounts, with the call that replaced what it wrote. */
function overwrittenIn(trace: Trace, checkpoint: ToolEffect): Map<Exchange, Exchange> {
  const overwritten = new Map<Exchange, Exchange>();
  const { final_for, equivalence_set } = checkpoint;
  if (!final_for || !trace.fair) return overwritten;
  for (const alternative of equivalence_set) {
    const calls = trace.callsTo(alternative.server_id, alternative.tool_name);
    const lastOf = lastAtSamePlace(trace, calls, final_for);
    for (const call of calls) {
      const last = lastOf(call);
      if (last !== call && fits(trace, checkpoint, alternative, call) && !meets(trace, checkpoint, last))
        overwritten.set(call, last);
    }
  }
  return overwritten;
}

export function assessEffect(trace: Trace, checkpoint: ToolEffect): Assessment {
  const { checkpoint_id: id, equivalence_set: alternatives } = checkpoint;
  const overwritten = overwrittenIn(trace, checkpoint);
  const callAfter = (seq: number): Exchange | undefined => {
    let first: Exchange | undefined;
    for (const alternative of alternatives) {
      const calls = trace.callsTo(alternative.server_id, alternative.tool_name);
      const call = firstAfter(calls, seq, (one) => fits(trace, checkpoint, alternative, one) && !overwritten.has(one));
      if (call && call.seq < (first?.seq ?? Number.POSITIVE_INFINITY)) first = call;
    }
    return first;
  };
  const changes_state = alternatives.some((alternative) => {
    const args = predicateOf(checkpoint, alternative)?.must_include;
    return trace.effectOf(alternative.server_id, alternative.tool_name, args) === "write";
  });
  const call = callAfter(0);
  const { passed, reason, nearest } = call
    ? { passed: true, reason: `Met by ${nameOf(call)}.`, nearest: undefined }
    : whyUnmet(trace, checkpoint, overwritten);
  return {
    result: { id, passed, reason, seq: call?.seq ?? null, changes_state, ...(nearest && { nearest }) },
    next: (seq) => (call && call.seq <= seq ? callAfter(seq) : call)?.seq,
  };
}

/** A successful call of an accepted tool's name, on a server that is not accepted. */
export function onWrongServer(trace: Trace, { equivalence_set: alternatives }: ToolEffect): Exchange | undefined {
  return trace.calls.find((call) => {
    const named = alternatives.filter(({ tool_name }) => tool_name === call.tool);
    return named.length > 0 && succeeded(call) && named.every(({ server_id }) => server_id !== call.server);
  });
}

function whyUnmet(
  trace: Trace,
  checkpoint: ToolEffect,
  overwritten: Map<Exchange, Exchange>,
): Pick<CheckpointResult, "passed" | "reason" | "nearest"> {
  for (const [call, last] of overwritten) {
    const reason = `${nameOf(call)} had the right arguments, but ${nameOf(last)} overwrote what it wrote.`;
    return { passed: false, reason, nearest: { seq: last.seq } };
  }
  let best: { call: Exchange; mismatches: Mismatch[]; failed: boolean; rank: Rank } | undefined;
  for (const alternative of checkpoint.equivalence_set) {
    for (const call of trace.callsTo(alternative.server_id, alternative.tool_name)) {
      const mismatches = mismatchesOf(trace, call, predicateOf(checkpoint, alternative, trace.fair));
      // A call that may meet the checkpoint comes before one that certainly failed.
      const failed = checkpoint.must_succeed && !succeeded(call);
      const [certain, any] = distanceOf(mismatches);
      const rank = [certain, Number(failed), any];
      if (!best || compareRanks(rank, best.rank) <= 0) best = { call, mismatches, failed, rank };
    }
  }
  if (!best) {
    const tools = [
      ...new Set(checkpoint.equivalence_set.map(({ server_id, tool_name }) => `${server_id}.${tool_name}`)),
    ];
    const reason = `No call was made to ${tools.join(" or ")}.`;
    const other = onWrongServer(trace, checkpoint);
    if (!other) return { passed: false, reason };
    return { passed: false, reason: `${reason} ${nameOf(other)} is on another server.`, nearest: { seq: other.seq } };
  }
  const { call, mismatches, failed } = best;
  const mismatch = mismatches.find(({ unsure }) => !unsure) ?? mismatches[0];
  if (!mismatch) {
    return {
      passed: false,
      reason: `${nameOf(call)} had the right arguments, but ${failureOf(call)}`,
      nearest: { seq: call.seq },
    };
  }
  const { argument, expected } = mismatch;
  const actual = mismatch.actual === undefined ? undefined : shortened(stringifyJson(mismatch.actual));
  const nearest = { seq: call.seq, argument, expected, ...(actual !== undefined && { actual }) };
  const found = mismatch.unsure
    ? "that regex is invalid or takes too many steps"
    : actual === undefined
      ? "it was left out"
      : `it was ${actual}`;
  const reason = `In the nearest call, ${nameOf(call)}, ${argument} had to ${expected}, but ${found}.`;
  return { passed: truthOf(mismatches) === null && !failed && trace.fair ? null : false, reason, nearest };
}

/** Completes "the call ...". */
export function failureOf({ served, answerId, error, result, cancelled }: Exchange): string {
  if (isMiss(served)) return 'has no recorded answer. "reprise widen --misses" can record one.';
  if (answerId === undefined) return cancelled ? "was cancelled." : "was never answered.";
  const text = asString(asObject(error).message) ?? textOf(result);
  return text === "" ? "did not succeed." : `failed: ${JSON.stringify(shortened(text))}.`;
}
