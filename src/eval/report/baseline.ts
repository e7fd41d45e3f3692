/** The gate for a suite that is not all green: which tasks were solved before, and are not now. Pure, so that the page shares it. */
import { EXIT, type ExitCode } from "../../base/reprise-error.ts";
import { isSolved } from "./metrics.ts";
import { type AgentResults, byText, statusesOf, type TaskResults, whyUnsolved } from "./results.ts";

export const OUTCOMES = ["solved", "failed", "undecided"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** By task id. */
export interface Baseline extends ReadonlyMap<string, Outcome> {
  /** The run's local servers. A saved file does not say. */
  local?: readonly string[];
}

export interface TaskNote {
  task_id: string;
  /** Why it is not solved. */
  reason?: string;
}

/** An entry of `baseline` in the JSON report. A task is in one list at most. */
export interface BaselineComparison {
  agent: string;
  /** Solved in the baseline, and an attempt fails now. */
  lost: TaskNote[];
  /** Solved in the baseline, and now inconclusive. */
  undecided: TaskNote[];
  /** Solved in the baseline, and now absent or short of an attempt. */
  not_run: TaskNote[];
  /** An attempt is an error, whatever the baseline says of the task. */
  errors: TaskNote[];
  /** Solved neither then nor now. */
  known: TaskNote[];
  /** Not in the baseline. Those without a reason are solved. */
  new: TaskNote[];
  gained: TaskNote[];
  /** How many are solved in both. */
  held: number;
}

export function outcomeOf(task: TaskResults): Outcome {
  const statuses = statusesOf(task);
  return isSolved(statuses) ? "solved" : statuses.includes("fail") ? "failed" : "undecided";
}

export function baselineOf({ tasks, local = [] }: AgentResults): Baseline {
  return Object.assign(new Map(tasks.map((task) => [task.id, outcomeOf(task)])), { local });
}

export function against(baseline: Baseline, { agent, tasks }: AgentResults): BaselineComparison {
  const lists = { lost: [], undecided: [], not_run: [], errors: [], known: [], new: [], gained: [] };
  const comparison: BaselineComparison = { agent, ...lists, held: 0 };
  for (const task of tasks) {
    const list = listFor(baseline.get(task.id), task);
    if (list) comparison[list].push({ task_id: task.id, reason: whyUnsolved(task) });
    else comparison.held++;
  }
  const present = new Set(tasks.map(({ id }) => id));
  for (const [task_id, outcome] of baseline) {
    if (outcome !== "solved" || present.has(task_id)) continue;
    comparison.not_run.push({ task_id, reason: "It is not in this run. If it is gone for good, save a new baseline." });
  }
  comparison.not_run.sort((a, b) => byText(a.task_id, b.task_id));
  return comparison;
}

export type TaskList = Exclude<keyof BaselineComparison, "agent" | "held">;

function listFor(was: Outcome | undefined, task: TaskResults): TaskList | undefined {
  const [is, statuses] = [outcomeOf(task), statusesOf(task)];
  if (was === "solved" && is === "failed") return "lost";
  if (statuses.includes("error")) return "errors";
  if (was === undefined) return "new";
  if (was !== "solved") return is === "solved" ? "gained" : "known";
  if (is === "solved") return undefined;
  return statuses.includes("missing") ? "not_run" : "undecided";
}

/** The exit code of `--fail-on-regression`. `errors` counts attempts, since a task that is lost may have had one too. */
export function regressionExit({ lost, undecided, not_run }: BaselineComparison, errors: number): ExitCode {
  if (errors > 0) return EXIT.setup;
  if (lost.length > 0) return EXIT.failed;
  return undecided.length + not_run.length > 0 ? EXIT.inconclusive : EXIT.done;
}
