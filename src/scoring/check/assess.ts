/** What a take shows about each checkpoint of a task, about its answer, and about all that it did besides. */

import type { Exchange } from "../../cassette/records.ts";
import { ANSWER_ID } from "../task/problems.ts";
import { isRequired, type TaskSpec } from "../task/task-spec.ts";
import { Wording } from "../task/wording.ts";
import { assessAnswer, pastedIn } from "./answer.ts";
import { type Assessment, END } from "./assessment.ts";
import { CallPool } from "./call-pool.ts";
import { Changes } from "./changes.ts";
import { extrasOf, lateWrites } from "./extras.ts";
import { MadeValues } from "./made-by.ts";
import { assessState } from "./state-condition.ts";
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
  if (task.answer && trace.fair) assessments.set(ANSWER_ID, assessAnswer(trace, task, message));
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
