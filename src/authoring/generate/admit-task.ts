import { readCassette } from "../../cassette/cassette-reader.ts";
import { type CassetteWriter, writeCassette } from "../../cassette/cassette-writer.ts";
import { copyTake } from "../../cassette/copy.ts";
import type { Take } from "../../cassette/records.ts";
import { widen } from "../../live/widen.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { freeName } from "../../stage/loaded-stage.ts";
import { rulesOf } from "../../suite/config/config.ts";
import { gateFor } from "../../suite/config/config-gate.ts";
import type { Suite } from "../../suite/suite.ts";
import { saveTask } from "../../suite/tasks/save-task.ts";
import { lintTask } from "../lint/lint-task.ts";
import type { Field } from "./explore.ts";

/**
 * Adds the first draft in which `lint` finds no error to the suite, with its takes, widened. Else resolves to the error.
 * Admit one task at a time, since `widen` relies on the takes that the cassette holds.
 */
export async function admitTask(
  { paths, config }: Suite,
  { log, signal }: Field,
  drafts: readonly [TaskSpec, ...TaskSpec[]],
  routes: readonly Take[],
  budget: number,
): Promise<string | undefined> {
  const [{ task_id: taskId }] = drafts;
  const editing = <Result>(action: (cassette: CassetteWriter) => Result): Result =>
    writeCassette(paths.cassette, action, gateFor(config));
  const withdraw = (cassette: CassetteWriter): void =>
    cassette.dropTakes([...cassette.takes()].filter((take) => take.taskId === taskId && take.meta.explorer));
  const takes = editing((cassette) => {
    // A command that was killed here may have left them.
    withdraw(cassette);
    return routes.map((take) => copyTake(log, take, cassette, { name: freeName(cassette, taskId), taskId }).name);
  });
  const tasks = drafts.map((draft) => ({ ...draft, reference_take: takes[0] }));
  if (budget > 0)
    await widen({ cassette: paths.cassette, config, tasks, takes, budget, near: true, skipLocal: true, signal });
  signal.throwIfAborted();
  const errors = readCassette(paths.cassette, (cassette) =>
    tasks.map((task) => lintTask(task, { cassette, rules: rulesOf(config) }).find(({ level }) => level === "error")),
  );
  const sound = tasks[errors.indexOf(undefined)];
  if (sound) saveTask(paths.tasks, sound);
  else editing(withdraw);
  return sound ? undefined : errors.at(-1)?.message;
}
