/** What a take shows about each checkpoint of a task, about its answer, and about all that it did besides. */

import { leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { isPath } from "../../mcp/tools/meaning.ts";
import { isGap } from "../../mcp/wire/served.ts";
import { ANSWER_ID } from "../task/problems.ts";
import { isRequired, type TaskSpec } from "../task/task-spec.ts";
import { Wording } from "../task/wording.ts";
import { assessAnswer, pastedIn } from "./answer.ts";
import { type Assessment, END } from "./assessment.ts";
import { CallPool } from "./call-pool.ts";
import { Changes } from "./changes.ts";
import { exceptionsOf } from "./exceptions.ts";
import { extraChanges } from "./extra-changes.ts";
import { MadeValues } from "./made-by.ts";
import { assessState } from "./state-condition.ts";
import { extraWrites, spoilers, withoutAttempts, writesIn } from "./stray-writes.ts";
import { tally } from "./tally.ts";
import { assessEffect, counts } from "./tool-effect.ts";
import { succeeded, type Trace } from "./trace.ts";
import { assessValue, type ValueContext } from "./value-produced.ts";
import type { Extra } from "./verdict.ts";

export interface Findings {
  /** By id, in the task's order, with the answer last. */
  assessments: Map<string, Assessment>;
  /** Each with the moment by which it was done. */
  extras: { extra: Extra; seq: number }[];
}

/** `outcomes` says that the task is judged by the rules under "Outcomes" in docs/tasks.md. */
export function assess(trace: Trace, task: TaskSpec, message: string | undefined, outcomes: boolean): Findings {
  const effects = task.checkpoints.filter((checkpoint) => checkpoint.kind === "tool_effect");
  const wanted = task.checkpoints.filter((checkpoint) => checkpoint.kind === "change");
  let byId: Map<string, TaskSpec["checkpoints"][number]> | undefined;
  const made: MadeValues = new MadeValues(trace, task.prompt, (id) => {
    byId ??= new Map(task.checkpoints.map((checkpoint) => [checkpoint.checkpoint_id, checkpoint]));
    const maker = byId.get(id);
    if (maker?.kind !== "tool_effect") return maker?.kind === "change" ? (changes?.madeFor(maker) ?? []) : [];
    const calls = pool
      .routesOf(maker)
      .flatMap((route) =>
        pool.candidates(route).filter((call) => succeeded(call) && pool.namedMismatches(route, call).length === 0),
      );
    return calls.flatMap((call) => made.inAnswerTo(call));
  });
  const pool = new CallPool(trace, effects, made, outcomes);
  const changes = outcomes ? new Changes(trace, wanted, made) : undefined;
  const changed = changes?.assess();
  const context = valueContext(pool, task, message, outcomes);
  const assessments = new Map<string, Assessment>();
  for (const checkpoint of task.checkpoints) {
    const { kind, checkpoint_id: id } = checkpoint;
    if (kind === "tool_effect") assessments.set(id, assessEffect(pool, checkpoint));
    else if (kind === "value_produced") assessments.set(id, assessValue(context, checkpoint));
    else if (kind === "state_condition") assessments.set(id, assessState(trace, checkpoint));
    else assessments.set(id, changed?.get(id) ?? unknownToPaper(id));
  }
  const extras = changes ? extrasOf(pool, task, changes, assessments) : lateWrites(pool, task);
  for (const checkpoint of task.checkpoints) {
    if (!isRequired(checkpoint))
      Object.assign(assessments.get(checkpoint.checkpoint_id)?.result ?? {}, { required: false });
  }
  if (task.answer && trace.fair) assessments.set(ANSWER_ID, assessAnswer(trace, task.answer, task.prompt, message));
  return { assessments, extras: extras.map((extra) => ({ extra, seq: extra.seq ?? changes?.lastWrite?.seq ?? END })) };
}

function unknownToPaper(id: string): Assessment {
  const reason = "Under the paper's rules a change always fails.";
  return { result: { id, passed: false, reason, seq: null, changes_state: true }, next: () => undefined };
}

function valueContext(pool: CallPool, task: TaskSpec, message: string | undefined, outcomes: boolean): ValueContext {
  let required: Set<number> | undefined;
  const values = task.checkpoints.flatMap((one) =>
    one.kind === "value_produced" && one.scope !== "any_tool_result" ? [one.predicate.contains_all ?? []] : [],
  );
  const own =
    outcomes && message !== undefined && values.length > 0
      ? (pastedIn(pool.trace, message, values.flat())?.own ?? message)
      : message;
  return {
    trace: pool.trace,
    answer: own === undefined ? undefined : new Wording(own),
    meetsEffect(call) {
      required ??= new Set(rightCalls(pool, task).map(({ seq }) => seq));
      return required.has(call.seq);
    },
  };
}

function rightCalls(pool: CallPool, task: TaskSpec): Exchange[] {
  return task.checkpoints.flatMap((one) =>
    one.kind === "tool_effect" ? pool.matches(one).filter((call) => counts(one, call)) : [],
  );
}

/** All that a task without outcomes asks of other writes is that none spoils a right one unseen. */
function lateWrites(pool: CallPool, task: TaskSpec): Extra[] {
  if (!pool.trace.fair || !pool.trace.calls.some(({ served }) => isGap(served))) return [];
  const matching = new Set(task.checkpoints.flatMap((one) => (one.kind === "tool_effect" ? pool.matches(one) : [])));
  const writes = writesIn(pool);
  return spoilers(
    writes.filter((call) => !matching.has(call)),
    writes.filter((call) => matching.has(call) && succeeded(call)),
  );
}

function extrasOf(pool: CallPool, task: TaskSpec, changes: Changes, assessments: Map<string, Assessment>): Extra[] {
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
  // A file that was written by a call which is judged as a write is not judged again as a change.
  const judged = writes.filter((call) => isRemote(call) || except.hasCall(call)).concat(tallied.right);
  const paths = new Set(
    judged.flatMap((call) =>
      [...leavesOf(call.arguments)].flatMap(([leaf, name]) =>
        typeof leaf === "string" && isPath(name, leaf) ? `file:${normalPath(leaf)}` : [],
      ),
    ),
  );
  return [...extraChanges(changes, (target) => paths.has(target) || except.hasTarget(target)), ...extras];
}
