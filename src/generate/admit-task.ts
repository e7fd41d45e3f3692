import { readCassette } from "../cassette/cassette-reader.ts";
import { type CassetteWriter, writeCassette } from "../cassette/cassette-writer.ts";
import { copyTake } from "../cassette/copy.ts";
import type { Take } from "../cassette/records.ts";
import { lintTask } from "../lint/lint-task.ts";
import { widen } from "../live/widen.ts";
import { freeName } from "../stage/loaded-stage.ts";
import { rulesOf } from "../suite/config.ts";
import { gateFor } from "../suite/config-gate.ts";
import type { Suite } from "../suite/suite.ts";
import type { TaskSpec } from "../task/task-spec.ts";
import { saveTask } from "../task-files/save-task.ts";
import type { Field } from "./explore.ts";

/**
 * Adds a task to the suite with its takes, widened, unless `lint` finds an error in it: then it resolves to that error.
 * Admit one task at a time, since `widen` relies on the takes that the cassette holds.
 */
export async function admitTask(
  { paths, config }: Suite,
  { log, signal }: Field,
  draft: TaskSpec,
  routes: readonly Take[],
  budget: number,
): Promise<string | undefined> {
  const { task_id: taskId } = draft;
  const editing = <Result>(action: (cassette: CassetteWriter) => Result): Result =>
    writeCassette(paths.cassette, action, gateFor(config));
  const withdraw = (cassette: CassetteWriter): void =>
    cassette.dropTakes([...cassette.takes()].filter((take) => take.taskId === taskId && take.meta.explorer));
  const takes = editing((cassette) => {
    // A command that was killed here may have left them.
    withdraw(cassette);
    return routes.map((take) => copyTake(log, take, cassette, { name: freeName(cassette, taskId), taskId }).name);
  });
  const task = { ...draft, reference_take: takes[0] };
  if (budget > 0) await widen({ cassette: paths.cassette, config, tasks: [task], takes, budget, near: true, signal });
  signal.throwIfAborted();
  const findings = readCassette(paths.cassette, (cassette) => lintTask(task, { cassette, rules: rulesOf(config) }));
  const error = findings.find(({ level }) => level === "error");
  if (error) editing(withdraw);
  else saveTask(paths.tasks, task);
  return error?.message;
}
