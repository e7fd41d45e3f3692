import { RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import type { Scoring, VerdictName } from "../../scoring/check/verdict.ts";
import { shortcomings } from "../../scoring/check/verdict-text.ts";
import { chainLengthOf, defineTask, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { checkLog } from "../../suite/tasks/check-log.ts";
import { loadTasks } from "../../suite/tasks/load-tasks.ts";
import { isRun, RunReader } from "../run/run-reader.ts";

/** The checker's side of a comparison. */
export interface Scored {
  task_id: string;
  take: string;
  attempt?: number;
  chain_length: number;
  verdict: VerdictName;
  /** The first thing that kept it from passing. */
  reason?: string;
  /** The share of checkpoints met. */
  score?: number;
  /** The take was replayed from this task's reference. */
  from_reference?: true;
}

export interface ScoredOptions {
  /** A log needs this. For a run, it replaces the tasks as they were run. */
  task?: string;
  scoring?: Scoring;
}

/** A run's own verdicts, unless the options ask for others. */
export function* scoredIn(path: string, { task, scoring }: ScoredOptions): Generator<Scored> {
  const run = isRun(path) ? RunReader.open(path) : undefined;
  if (run && task === undefined && scoring === undefined) {
    for (const { task_id, take, attempt, chain_length, verdict, ...parts } of run.attempts()) {
      yield { task_id, take, attempt, chain_length, verdict, score: parts.score, reason: shortcomings(parts)[0]?.[2] };
    }
    return;
  }
  const tasks = task === undefined ? run && Array.from(run.tasks(), ({ spec }) => defineTask(spec)) : loadTasks(task);
  if (!tasks)
    throw new RepriseError(
      "usage",
      `${path} is not a run's folder. A log holds no verdicts, so give its tasks with --task.`,
    );
  yield* rescored(path, run, tasks, scoring);
}

function* rescored(path: string, run: RunReader | undefined, tasks: TaskSpec[], scoring?: Scoring): Generator<Scored> {
  const lengths = new Map(tasks.map((task) => [task.task_id, chainLengthOf(task)]));
  const references = new Map(tasks.map((task) => [task.task_id, task.reference_take]));
  const log = CassetteReader.open(run?.logPath ?? path);
  try {
    for (const attempt of run?.attempts() ?? [undefined]) {
      const take = attempt && log.findTake(attempt.take);
      for (const result of checkLog(log, tasks, { scoring, takes: attempt && (take ? [take] : []) })) {
        const { task_id, verdict, score } = result;
        const { from } = log.take(result.take).meta;
        const chain_length = attempt?.chain_length ?? lengths.get(task_id) ?? 1;
        yield {
          task_id,
          take: result.take,
          attempt: attempt?.attempt,
          chain_length,
          verdict,
          score,
          reason: shortcomings(result)[0]?.[2],
          from_reference: (from !== undefined && from === references.get(task_id)) || undefined,
        };
      }
    }
  } finally {
    log.close();
  }
}
