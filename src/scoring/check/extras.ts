/** What a take did besides what its checkpoints ask for. */

import { leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { isPath } from "../../mcp/tools/meaning.ts";

import type { TaskSpec } from "../task/task-spec.ts";
import type { Assessment } from "./assessment.ts";
import type { CallPool } from "./call-pool.ts";
import type { Changes } from "./changes.ts";
import { exceptionsOf } from "./exceptions.ts";
import { extraChanges } from "./extra-changes.ts";
import { extraWrites, isUnrecorded, spoilers, withoutAttempts, writesIn } from "./stray-writes.ts";
import { tally } from "./tally.ts";
import { succeeded } from "./trace.ts";
import type { Extra } from "./verdict.ts";

/** All that a task without outcomes asks of other writes is that none spoils a right one unseen. */
export function lateWrites(pool: CallPool, task: TaskSpec): Extra[] {
  if (
    !pool.trace.fair ||
    !pool.trace.calls.some((call) => isUnrecorded(call) && pool.trace.effectOfCall(call) !== "read")
  )
    return [];
  const matching = new Set(task.checkpoints.flatMap((one) => (one.kind === "tool_effect" ? pool.matches(one) : [])));
  const writes = writesIn(pool);
  return spoilers(
    writes.filter((call) => !matching.has(call)),
    writes.filter((call) => matching.has(call) && succeeded(call)),
  );
}

/** Counts the calls for each `tool_effect`, and amends its assessment. Gives what is left over. */
export function extrasOf(
  pool: CallPool,
  task: TaskSpec,
  changes: Changes,
  assessments: Map<string, Assessment>,
): Extra[] {
  const effects = task.checkpoints.filter((checkpoint) => checkpoint.kind === "tool_effect");
  const writes = writesIn(pool);
  const tallied = tally(pool, effects, writes, assessments);
  const strays = withoutAttempts(
    pool,
    effects,
    writes.filter((call) => !tallied.accounted.has(call)),
    assessments,
  );
  if (!task.nothing_else)
    return spoilers(
      strays,
      writes.filter((call) => tallied.accounted.has(call) && succeeded(call)),
    );
  const except = exceptionsOf(task, pool.trace);
  const isRemote = ({ server }: Exchange): boolean => !changes.servers.includes(server);
  const extras = extraWrites(
    pool,
    strays.filter((call) => isRemote(call) && !except.hasCall(call)),
    tallied,
  );
  if (changes.servers.length === 0) {
    if (!task.checkpoints.some(({ kind }) => kind === "change")) return extras;
    const cure =
      "It may be what made a required change. Name its server in sandbox.local, so that it is judged by that.";
    const named = new Set(effects.flatMap(({ equivalence_set }) => equivalence_set.map(({ server_id }) => server_id)));
    const open = new Set(strays.filter(({ server }) => !named.has(server)).map(({ seq }) => seq));
    return extras.map((extra) =>
      open.has(extra.seq ?? 0) ? { ...extra, hit: null, reason: `${extra.reason} ${cure}` } : extra,
    );
  }
  const isJudged = judgedAsWrites(task, writes, (call) => isRemote(call) || except.hasCall(call), tallied.right);
  return [...extraChanges(changes, (target) => isJudged(target) || except.hasTarget(target)), ...extras];
}

/** The changes that are not judged again, since the writes that made them are `apart` or met a checkpoint. */
function judgedAsWrites(
  task: TaskSpec,
  writes: readonly Exchange[],
  isApart: (call: Exchange) => boolean,
  right: readonly Exchange[],
): (target: string) => boolean {
  const met = new Set(right);
  const [judged, others] = [true, false].map((wanted) =>
    writes.filter((call) => (met.has(call) || isApart(call)) === wanted),
  );
  const [named, touched] = [judged, others].map((calls = []) => {
    const leaves = calls.flatMap((call) => [...leavesOf(call.arguments)]);
    return new Set(
      leaves.flatMap(([leaf, name]) =>
        typeof leaf === "string" && isPath(name, leaf) ? `file:${normalPath(leaf)}` : [],
      ),
    );
  });
  // No argument names a record or a commit by its target, so those are let through only if there was no other write.
  const wroteOnlyRight =
    others?.length === 0 &&
    judged?.some((call) => !isApart(call)) &&
    !task.checkpoints.some(({ kind }) => kind === "change");
  return (target) =>
    Boolean((named?.has(target) && !touched?.has(target)) || (wroteOnlyRight && /^(?:record|git):/.test(target)));
}
