import { RepriseError } from "../base/reprise-error.ts";
import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { SUPPLEMENTS } from "../cassette/origin.ts";
import type { Take } from "../cassette/records.ts";
import { check } from "../scoring/check/check.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import { rulesOfTake } from "../suite/tasks/check-log.ts";

/** The take that a task replays from: the one it names, else the oldest that passed it, else the oldest. */
export function referenceTakeOf(cassette: CassetteReader, task: TaskSpec): Take | undefined {
  const { task_id, reference_take } = task;
  if (reference_take !== undefined) {
    const named = cassette.findTake(reference_take);
    if (named) return named;
    const message = `Task "${task_id}" has the reference_take "${reference_take}", which ${cassette.path} lacks. Correct the name, or remove it and record the task with --mode record.`;
    throw new RepriseError("take-missing", message);
  }
  const takes = cassette.findTakes({ taskId: task_id, exceptOrigins: SUPPLEMENTS });
  if (takes.length < 2) return takes[0];
  // Each is judged under its own rules, so that a change of config does not move a task to another take.
  const passes = (take: Take): boolean =>
    check(cassette.takeLog(take), task, { rules: rulesOfTake(take) }).verdict === "pass";
  return takes.find(passes) ?? takes[0];
}
