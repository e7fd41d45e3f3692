import { join } from "node:path";
import { lockFile } from "../../base/files/lock-file.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { hasCode, messageOf, RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { defineTask, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { inParallel } from "../model/in-parallel.ts";
import type { Model } from "../model/model.ts";
import type { Judgment } from "../run/judgment.ts";
import { judgmentsPath, readJudgments } from "../run/read-judgments.ts";
import type { Attempt } from "../run/run-format.ts";
import { RunReader } from "../run/run-reader.ts";
import { CachedJudge } from "./cached-judge.ts";
import { judgeAttempt, needsJudging } from "./judge-attempt.ts";

export interface JudgeOptions {
  jobs: number;
  onProgress?(done: number, total: number): void;
}

export interface Judged {
  judgments: Judgment[];
  /** Attempts on which the model gave nothing usable. They have no judgment, which is not a score of 0. */
  failures: { take: string; cause: string }[];
}

/** Judges a run's attempts and stores the judgments in it, beside those of other models. It changes nothing else. */
export async function judgeRun(folder: string, model: Model, options: JudgeOptions): Promise<Judged> {
  const run = RunReader.open(folder);
  const busy = new RepriseError("run-locked", `Another judge is at work on ${folder}. Wait for it.`);
  const unlock = lockFile(join(folder, "judge.lock"), busy);
  return judgeAll(run, model, options).finally(unlock);
}

async function judgeAll(run: RunReader, model: Model, { jobs, onProgress }: JudgeOptions): Promise<Judged> {
  const { folder } = run;
  // The judge must know what the agent was told, which includes the task's context and date.
  const tasks = new Map(
    Array.from(run.tasks(), ({ task_id, spec, prompt }) => [task_id, { ...defineTask(spec), prompt }]),
  );
  const wanted: [Attempt, TaskSpec][] = [];
  for (const attempt of run.attempts()) {
    const task = tasks.get(attempt.task_id);
    if (task && needsJudging(attempt, task)) wanted.push([attempt, task]);
  }
  // Read now, so that a damaged file is found before anything is spent.
  readJudgments(folder);
  const judge = new CachedJudge(model, folder);
  const judged = new Map<string, Judgment>();
  const failures: Judged["failures"] = [];
  const log = CassetteReader.open(run.logPath);
  const inOrder = (): Judgment[] => wanted.flatMap(([{ take }]) => judged.get(take) ?? []);
  try {
    await inParallel(wanted, jobs, async ([attempt, task]) => {
      try {
        judged.set(attempt.take, await judgeAttempt(judge, attempt, task, log.takeLog(log.take(attempt.take))));
      } catch (error) {
        if (!hasCode(error, "model-failed", "model-reply")) throw error;
        failures.push({ take: attempt.take, cause: messageOf(error) });
      }
      onProgress?.(judged.size + failures.length, wanted.length);
    });
  } finally {
    log.close();
    const standing = new Set(wanted.map(([{ take }]) => take));
    const kept = readJudgments(folder).filter(
      ({ take, model: id }) => standing.has(take) && !(id === model.id && judged.has(take)),
    );
    const lines = [...kept, ...inOrder()].map((judgment) => `${JSON.stringify(judgment)}\n`);
    writeAtomically(judgmentsPath(folder), lines.join(""));
  }
  return { judgments: inOrder(), failures };
}
