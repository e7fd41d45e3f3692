import { RepriseError } from "../../base/reprise-error.ts";
import { clusteredWilson, type Interval, mean, round, sum, variance, wilson } from "./statistics.ts";

/** How an attempt ended: its verdict, or `missing` if it was planned and has none. */
export const STATUSES = ["pass", "fail", "inconclusive", "error", "missing"] as const;
export type Status = (typeof STATUSES)[number];

/** A line of `check --json` is one. */
export interface ScoredAttempt {
  task_id: string;
  /** From 1. Without it, a task's attempts are numbered in the order given. */
  attempt?: number;
  verdict: Exclude<Status, "missing">;
}

/**
 * Only `pass` counts toward a rate. An upper bound also counts what says nothing against the agent: `inconclusive`,
 * `error` and missing attempts. Each `_ci` is a 95% interval.
 */
export interface Metrics {
  tasks: number;
  k: number;
  /** The mean of the k rounds' pass rates, also called avg@k. */
  pass_at_1: number;
  /** The population deviation of those k rates. */
  pass_at_1_std: number;
  pass_at_1_ci: Interval;
  pass_at_1_upper: number;
  /** The share of tasks passed at least once. */
  pass_at_k: number;
  pass_at_k_ci: Interval;
  pass_at_k_upper: number;
  /** The share of tasks passed all k times. */
  pass_hat_k: number;
  pass_hat_k_ci: Interval;
  pass_hat_k_upper: number;
  verdicts: Record<Status, number>;
}

/**
 * The metrics of one agent. `plan` says which tasks and how many attempts there should be, so that absent ones count
 * as missing. Of two records of one attempt, the later one counts.
 */
export function metrics(
  attempts: Iterable<ScoredAttempt>,
  plan: { tasks?: Iterable<string>; k?: number } = {},
): Metrics {
  const rows = new Map<string, Status[]>([...(plan.tasks ?? [])].map((task) => [task, []]));
  let longest = 1;
  for (const { task_id, attempt, verdict } of attempts) {
    if (!plan.tasks && !rows.has(task_id)) rows.set(task_id, []);
    const row = rows.get(task_id);
    if (!row) continue;
    if (!STATUSES.includes(verdict) || (attempt !== undefined && !(Number.isInteger(attempt) && attempt >= 1))) {
      const found = `verdict ${JSON.stringify(verdict)} and attempt ${attempt}`;
      throw new RepriseError("attempt-invalid", `Metrics need a verdict and attempts from 1; ${task_id} has ${found}.`);
    }
    row[(attempt ?? row.length + 1) - 1] = verdict;
    longest = Math.max(longest, row.length);
  }
  const k = plan.k ?? longest;
  const filled = [...rows.values()].map((row) => Array.from({ length: k }, (_, index) => row[index] ?? "missing"));
  return metricsOfRows(filled, k);
}

/** `rows` holds k statuses for each task. */
export function metricsOfRows(rows: readonly (readonly Status[])[], k: number): Metrics {
  const share = (count: number): number => (rows.length === 0 ? 0 : count / rows.length);
  const shareOf = (test: (row: readonly Status[]) => boolean): number => share(rows.filter(test).length);
  const verdicts = { pass: 0, fail: 0, inconclusive: 0, error: 0, missing: 0 };
  for (const row of rows) for (const status of row) verdicts[status]++;
  const rounds = Array.from({ length: k }, (_, index) => shareOf((row) => row[index] === "pass"));
  const [once, always] = [shareOf((row) => row.includes("pass")), shareOf(isSolved)];
  return {
    tasks: rows.length,
    k,
    pass_at_1: round(mean(rounds)),
    pass_at_1_std: round(Math.sqrt(variance(rounds))),
    pass_at_1_ci: clusteredWilson(
      rows.map((row) => row.filter((status) => status === "pass").length / k),
      k,
    ),
    pass_at_1_upper: round(share(sum(Object.values(verdicts)) - verdicts.fail) / k),
    pass_at_k: round(once),
    pass_at_k_ci: wilson(once, rows.length),
    pass_at_k_upper: round(shareOf((row) => row.some((status) => status !== "fail"))),
    pass_hat_k: round(always),
    pass_hat_k_ci: wilson(always, rows.length),
    pass_hat_k_upper: round(shareOf((row) => !row.includes("fail"))),
    verdicts,
  };
}

/** A task is solved when every attempt passes. */
export function isSolved(row: readonly Status[]): boolean {
  return row.every((status) => status === "pass");
}
