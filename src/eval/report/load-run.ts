import { groupBy } from "../../base/group-by.ts";
import { asArray } from "../../base/json/json.ts";
import { isRequired } from "../../scoring/task/task-spec.ts";
import type { Judgment } from "../run/judgment.ts";
import { readJudgments } from "../run/read-judgments.ts";
import { type Attempt, attemptKey, type RunTask } from "../run/run-format.ts";
import type { RunReader } from "../run/run-reader.ts";
import { attemptNotices } from "./attempt-notices.ts";
import { reasonOf } from "./attempt-reason.ts";
import { type AgentResults, type AttemptResult, byText, type TaskResults } from "./results.ts";
import { missingShardsOf, shardNotices, type WholeRun } from "./shards.ts";
import { mean, round } from "./statistics.ts";

/** A folder's tasks and results, as stored or as scored again. */
export interface RunContents {
  tasks: RunTask[];
  attempts: Iterable<Attempt>;
  notices?: string[];
  /** The tasks whose demands are no longer those that a judge saw. */
  edited?: ReadonlySet<string>;
}

export interface LoadedTask {
  reader: RunReader;
  task: RunTask;
}

export interface LoadedRun {
  parts: RunReader[];
  results: AgentResults;
  tasks: Map<string, LoadedTask>;
  /** By `attemptKey`. Empty unless asked for, since only the page needs whole records. */
  attempts: Map<string, Attempt>;
}

export interface LoadOptions {
  read?(reader: RunReader): RunContents | Promise<RunContents>;
  keepAttempts?: boolean;
}

const MISSING: AttemptResult = { status: "missing" };

export async function loadRun(run: WholeRun, { read = stored, keepAttempts }: LoadOptions = {}): Promise<LoadedRun> {
  const { k, settings } = run.parts[0].manifest;
  const tasks = new Map<string, LoadedTask & { results: TaskResults }>();
  const attempts = new Map<string, Attempt>();
  const notices = new Set<string>();
  for (const reader of run.parts) {
    const contents = await read(reader);
    const standing = readJudgments(reader.folder).filter(({ task_id }) => {
      const stale = contents.edited?.has(task_id);
      if (stale) notices.add(`Task "${task_id}" was edited after it was judged, so its judgments are left out.`);
      return !stale;
    });
    const judgments = groupBy(standing, ({ take }) => take);
    for (const task of contents.tasks) tasks.set(task.task_id, { reader, task, results: unattempted(task, k) });
    for (const attempt of contents.attempts) {
      const planned = tasks.get(attempt.task_id);
      if (planned?.reader !== reader || attempt.attempt > k) continue;
      planned.results.attempts[attempt.attempt - 1] = resultOf(attempt, planned.task, judgments.get(attempt.take));
      if (keepAttempts) attempts.set(attemptKey(attempt), attempt);
    }
    for (const notice of contents.notices ?? []) notices.add(notice);
  }
  const sorted = [...tasks.values()].map(({ results }) => results).sort((a, b) => byText(a.id, b.id));
  const results = {
    agent: run.agent,
    k,
    tasks: sorted,
    missingShards: missingShardsOf(run),
    local: asArray(settings.local).map(String),
    notices: [...shardNotices(run, tasks.size), ...attemptNotices(sorted), ...[...notices].sort(byText)],
  };
  return { parts: run.parts, results, tasks, attempts };
}

function stored(reader: RunReader): RunContents {
  return { tasks: [...reader.tasks()], attempts: reader.attempts() };
}

function unattempted({ task_id, prompt, category, chain_length, servers }: RunTask, k: number): TaskResults {
  return { id: task_id, prompt, category, chainLength: chain_length, servers, attempts: Array(k).fill(MISSING) };
}

function resultOf(attempt: Attempt, task: RunTask, judgments: Judgment[] | undefined): AttemptResult {
  const { verdict, checkpoints } = attempt;
  const scored = verdict !== "error" && checkpoints.length > 0;
  const changing = checkpoints.filter(isRequired).filter(({ id }) => task.state_checkpoints.includes(id));

  const judged = verdict === "inconclusive" ? judgments?.findLast((judgment) => judgment.verdict)?.verdict : undefined;
  return {
    status: judged ?? verdict,
    score: scored ? attempt.score : undefined,
    stateScore: scored && changing.length > 0 ? round(mean(changing.map(({ passed }) => Number(passed)))) : undefined,
    failureModes: attempt.failure_modes,
    reason:
      judged === "fail"
        ? "A model judged that its answer or too many of its claims do not hold."
        : judged
          ? undefined
          : reasonOf(attempt),
    ended: attempt.ended === "finished" ? undefined : attempt.ended,
    assumed: attempt.assumed === true || undefined,
    calls: attempt.calls,
    faithfulCalls: attempt.faithful_calls,
    reruns: attempt.reruns,
    inputTokens: attempt.tokens?.input,
    outputTokens: attempt.tokens?.output,
    cost: attempt.cost,
    seconds: round(attempt.duration_ms / 1000, 3),
    judgments,
    judged: judged && true,
  };
}
