import { asObject, asString, stringifyJson } from "../../base/json/json.ts";
import { compareRanks, type Rank } from "../../base/rank.ts";
import type { Exchange } from "../../cassette/records.ts";
import { textOf } from "../../mcp/wire/protocol.ts";
import { isMiss } from "../../mcp/wire/served.ts";
import { distanceOf, type Mismatch, truthOf } from "../task/argument-match.ts";
import { aroundDifference, shortened } from "../task/quoting.ts";
import type { ToolEffect } from "../task/task-spec.ts";
import { type Assessment, firstAfter, nameOf } from "./assessment.ts";
import type { CallPool } from "./call-pool.ts";
import { callsAtPlace } from "./overwrites.ts";
import { succeeded, type Trace } from "./trace.ts";
import type { CheckpointResult } from "./verdict.ts";

/** Whether a call with the right arguments was answered as the checkpoint needs. */
export function counts({ must_succeed }: ToolEffect, call: Exchange): boolean {
  return !must_succeed || succeeded(call);
}

/** Each matching call that `final_for` discounts, with the call that replaced what it wrote. */
export function overwrittenIn(pool: CallPool, checkpoint: ToolEffect): Map<Exchange, Exchange> {
  const overwritten = new Map<Exchange, Exchange>();
  if (!checkpoint.final_for || !pool.trace.fair) return overwritten;
  const matches = new Set(pool.matches(checkpoint));
  for (const call of matches) {
    const last = callsAtPlace(pool, call, checkpoint.final_for).findLast(succeeded);
    if (last && last.seq > call.seq && counts(checkpoint, call) && !matches.has(last)) overwritten.set(call, last);
  }
  return overwritten;
}

/** Whether some call meets a checkpoint. How many do is for `tally.ts`. */
export function assessEffect(pool: CallPool, checkpoint: ToolEffect): Assessment {
  const routes = pool.routesOf(checkpoint);
  const overwritten = overwrittenIn(pool, checkpoint);
  const callAfter = (seq: number): Exchange | undefined => {
    let first: Exchange | undefined;
    for (const route of routes) {
      const call = firstAfter(pool.candidates(route), seq, (one) => {
        return counts(checkpoint, one) && !overwritten.has(one) && pool.mismatches(route, one).length === 0;
      });
      if (call && call.seq < (first?.seq ?? Number.POSITIVE_INFINITY)) first = call;
    }
    return first;
  };
  const changes_state = routes.some(({ tool, predicate }) => {
    return pool.trace.effectOf(tool.server_id, tool.tool_name, predicate?.must_include) === "write";
  });
  const call = callAfter(0);
  const { passed, reason, nearest } = call
    ? { passed: true, reason: `Met by ${nameOf(call)}.`, nearest: undefined }
    : whyUnmet(pool, checkpoint, overwritten);
  return {
    result: {
      id: checkpoint.checkpoint_id,
      passed,
      reason,
      seq: call?.seq ?? null,
      changes_state,
      ...(nearest && { nearest }),
    },
    next: (seq) => (call && call.seq <= seq ? callAfter(seq) : call)?.seq,
  };
}

/** A successful call of an accepted tool's name, on a server that is not accepted. */
export function onWrongServer(trace: Trace, { equivalence_set: alternatives }: ToolEffect): Exchange | undefined {
  const found = alternatives.flatMap(({ tool_name }) => {
    const others = trace.serversCalledWith(tool_name).filter((server) => {
      return !alternatives.some((tool) => tool.tool_name === tool_name && tool.server_id === server);
    });
    return others.flatMap(
      (server) => trace.callsTo(server, tool_name).find((call) => call.tool === tool_name && succeeded(call)) ?? [],
    );
  });
  return found.sort((a, b) => a.seq - b.seq)[0];
}

function whyUnmet(
  pool: CallPool,
  checkpoint: ToolEffect,
  overwritten: Map<Exchange, Exchange>,
): Pick<CheckpointResult, "passed" | "reason" | "nearest"> {
  const { trace } = pool;
  for (const [call, last] of overwritten) {
    const reason = `${nameOf(call)} had the right arguments, but ${nameOf(last)} overwrote what it wrote.`;
    return { passed: false, reason, nearest: { seq: last.seq } };
  }
  let best: { call: Exchange; mismatches: Mismatch[]; failed: boolean; rank: Rank } | undefined;
  for (const route of pool.routesOf(checkpoint)) {
    for (const call of pool.near(route)) {
      const mismatches = pool.mismatches(route, call);
      // A call that may meet the checkpoint comes before one that certainly failed.
      const failed = !counts(checkpoint, call);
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
  const { argument } = mismatch;
  const [expected, shown] = aroundDifference(mismatch.expected, stringifyJson(mismatch.actual));
  const actual = mismatch.actual === undefined ? undefined : shown;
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
