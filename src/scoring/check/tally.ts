/** Shares the calls out among the `tool_effect` checkpoints: how often each is met, and which writes none accounts for. */

import { groupBy } from "../../base/group-by.ts";
import { asObject, canonicalJson } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { isGap } from "../../mcp/wire/served.ts";
import { assign } from "../task/assignment.ts";
import { describeCount } from "../task/describe-task.ts";
import { isRequired, rangeOf, type ToolEffect } from "../task/task-spec.ts";
import { type Assessment, nameOf } from "./assessment.ts";
import { type CallPool, namesIn } from "./call-pool.ts";
import { targetKeyOf } from "./call-target.ts";
import { callsAtPlace } from "./overwrites.ts";
import { counts, failureOf, overwrittenIn } from "./tool-effect.ts";
import { succeeded, wasRefused } from "./trace.ts";

export interface Tally {
  /** The writes that a checkpoint asks for, allows or has already been failed by, and those that changed nothing. */
  accounted: Set<Exchange>;
  /** The calls that met a checkpoint. */
  right: Exchange[];
}

/** Amends the assessments of these checkpoints. `writes` are all the agent's, in order. */
export function tally(
  pool: CallPool,
  checkpoints: readonly ToolEffect[],
  writes: readonly Exchange[],
  assessments: Map<string, Assessment>,
): Tally {
  const idle = idleWrites(pool, checkpoints, writes);
  const result: Tally = { accounted: new Set(idle), right: [] };
  // Checkpoints that name the same arguments of one tool want different writes. Others may be met by the same one.
  const groups = groupBy(checkpoints, (checkpoint) => {
    const [call] = pool.matches(checkpoint);
    if (!call || pool.trace.effectOfCall(call) === "read") return checkpoint;
    return pool
      .routesOf(checkpoint)
      .map((route) => `${pool.trace.keyOf(route.tool.server_id, route.tool.tool_name)} ${namesIn(route).sort()}`)
      .join();
  });
  for (const group of groups.values()) {
    const claimants = group.map((checkpoint) => {
      const overwritten = overwrittenIn(pool, checkpoint);
      const met = pool.matches(checkpoint).filter((call) => counts(checkpoint, call) && !overwritten.has(call));
      const { min, max } = checkpoint.count === undefined ? { min: 1, max: 1 } : rangeOf(checkpoint.count);
      const needed = met.filter((call) => !idle.has(call));
      for (const call of overwritten.keys()) result.accounted.add(call);
      return { candidates: needed.length >= min ? needed : met, min: isRequired(checkpoint) ? min : 0, max };
    });
    const shares = assign(claimants);
    const taken = new Set(shares.flat());
    for (const [index, checkpoint] of group.entries()) {
      const share = shares[index] ?? [];
      const assessment = assessments.get(checkpoint.checkpoint_id) as Assessment;
      const missed = pool.matches(checkpoint).filter((call) => isGap(call.served) && !counts(checkpoint, call));
      const left = (claimants[index]?.candidates ?? []).filter((call) => !taken.has(call));
      const excess = [...left, ...missedBeyond(pool, checkpoint, share, missed)].filter((call) => !idle.has(call));
      const beyond = checkpoint.count === undefined ? [] : excess;
      amend(assessment, checkpoint, share, beyond, missed);
      if (beyond.length > 0 && beyond.every((call) => !succeeded(call) && pool.trace.effectOfCall(call) === "read")) {
        assessment.attempt = { outcome: "missed", seq: missed[0]?.seq ?? 0 };
      }
      const lacking = share.length < (claimants[index]?.max ?? 0);
      for (const call of [...share, ...(isRequired(checkpoint) ? beyond : []), ...(lacking ? missed : [])])
        result.accounted.add(call);
      for (const call of share) result.right.push(call);
    }
  }
  return result;
}

/** The missed calls that would have gone past a count. One that was tried again until it worked is not among them. */
function missedBeyond(
  pool: CallPool,
  { count }: ToolEffect,
  share: readonly Exchange[],
  missed: readonly Exchange[],
): Exchange[] {
  const room = rangeOf(count).max - share.length;
  const last = share.reduce((latest, { seq }) => Math.max(latest, seq), 0);
  const [reads, writes] = [true, false].map((wanted) =>
    missed.filter((call) => (pool.trace.effectOfCall(call) === "read") === wanted),
  );
  return [...(reads ?? []).slice(room), ...(room === 0 ? (writes ?? []).filter(({ seq }) => seq > last) : [])];
}

function amend(
  assessment: Assessment,
  checkpoint: ToolEffect,
  share: Exchange[],
  beyond: Exchange[],
  missed: Exchange[],
): void {
  const { result } = assessment;
  const { count } = checkpoint;
  const total = share.length + beyond.length;
  const unmet = (reason: string, call: Exchange | undefined): void => {
    Object.assign(result, { passed: false, reason, seq: null }, call && { nearest: { seq: call.seq } });
  };
  const times = `It was met ${total === 1 ? "once" : `${total} times`}, and the task asks for ${describeCount(count)}.`;
  const [[excess], [miss]] = [beyond, missed];
  if (count !== undefined) result.count = total;
  if (excess) {
    unmet(`${times} ${nameOf(excess)} is one too many.`, excess);
    assessment.attempt = { outcome: "wrong", seq: excess.seq };
  } else if (share.length >= rangeOf(count).min) {
    if (share.length > 0) return;
    Object.assign(result, { passed: true, reason: times });
    delete result.nearest;
  } else if (miss) {
    unmet(`${nameOf(miss)} had the right arguments, but ${failureOf(miss)}`, miss);
    assessment.attempt = { outcome: "missed", seq: miss.seq };
  } else if (result.passed) {
    unmet(total > 0 ? times : `#${result.seq} fits, but another checkpoint needs that call too.`, share.at(-1));
  }
}

/** The writes that changed nothing for good: an idempotent repeat, and a draft that `final_for` saw replaced. */
function idleWrites(pool: CallPool, checkpoints: readonly ToolEffect[], writes: readonly Exchange[]): Set<Exchange> {
  const { trace } = pool;
  const idle = new Set<Exchange>();
  const lastAt = new Map<string, string>();
  for (const call of writes) {
    const tool = trace.keyOf(call.server, call.tool ?? "");
    const [place, request] = [targetKeyOf(call) ?? tool, `${tool} ${canonicalJson(trace.fullArguments(call))}`];
    const { idempotentHint } = asObject(trace.definitions.get(call.server)?.get(call.tool ?? "")?.annotations);
    if (idempotentHint === true && lastAt.get(place) === request) idle.add(call);
    else if (succeeded(call)) lastAt.set(place, request);
  }
  for (const checkpoint of checkpoints) {
    const last =
      checkpoint.final_for && pool.matches(checkpoint).findLast((call) => !wasRefused(call) && !idle.has(call));
    if (!last || !succeeded(last)) continue;
    for (const call of callsAtPlace(pool, last, checkpoint.final_for ?? [])) if (call.seq < last.seq) idle.add(call);
  }
  return idle;
}
