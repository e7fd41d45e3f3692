/** The report's figures. These shapes are `report --format json`, so their names are kept for good. */
import { against, type Baseline, type BaselineComparison } from "./baseline.ts";
import { type Comparison, compare } from "./compare.ts";
import { type JudgedFigures, judgedFigures, successRate } from "./judged-figures.ts";
import { isSolved, type Metrics, metricsOfRows, type Status } from "./metrics.ts";
import {
  type AgentResults,
  type AttemptResult,
  byText,
  chainBandOf,
  localNotices,
  NO_CATEGORY,
  statusesOf,
  type TaskResults,
} from "./results.ts";
import { mean, meanOrNull, round, sum } from "./statistics.ts";

export interface Group extends Metrics {
  name: string;
}

/** A figure is null where no attempt has it. */
export interface AgentSummary extends Metrics {
  agent: string;
  mean_score: number | null;
  sr_0_8: number | null;
  state_score: number | null;
  /** The share of answers to calls that were served faithfully. */
  faithful: number | null;
  calls: number;
  reruns: number;
  tokens: { input: number; output: number } | null;
  /** In US dollars, over the attempts that have one. */
  cost: { total: number; per_attempt: number } | null;
  /** Attempts that the checker left to a judge, whose verdict in these rates is a model's. */
  judged_verdicts: number;
  /** How many of `verdicts` rest on an assumed write, which the real server might have refused. */
  assumed: Record<"pass" | "fail" | "inconclusive", number>;
  /** What each judging model found. None of it enters the rates above. */
  judged: JudgedFigures[];
  by_category: Group[];
  by_chain_length: Group[];
  by_server: Group[];
  /** Of failed attempts only: an inconclusive one is not known to be the agent's doing. */
  by_failure_mode: { name: string; attempts: number }[];
  missing_shards: number[];
  notices: string[];
}

export interface Summary {
  format: 1;
  agents: AgentSummary[];
  solved_by_none: string[];
  solved_by_all: string[];
  /** Each agent against the first. */
  comparisons: Comparison[];
  /** Each agent against `--baseline`, if one was given. */
  baseline?: BaselineComparison[];
}

export interface SummaryOptions {
  /** A score of exactly 0.8 counts toward SR-0.8. */
  srInclusive?: boolean;
  baseline?: Baseline;
}

export function summarize(agents: readonly AgentResults[], options: SummaryOptions = {}): Summary {
  const [first, ...others] = agents;
  const { baseline } = options;
  const tasks = groupBy(
    agents.flatMap((agent) => agent.tasks),
    (task) => [task.id],
  );
  const whereAll = (test: (task: TaskResults) => boolean): string[] =>
    tasks.filter(([, tried]) => tried.length === agents.length && tried.every(test)).map(([id]) => id);
  const noticesOf = (agent: AgentResults): string[] => [
    ...agent.notices,
    ...localNotices(agent, first?.agent ?? "", first?.local),
    ...(baseline?.local ? localNotices(agent, "the baseline", baseline.local) : []),
  ];
  return {
    format: 1,
    agents: agents.map((agent) => summarizeAgent({ ...agent, notices: noticesOf(agent) }, options)),
    solved_by_none: whereAll(isUnsolved),
    solved_by_all: whereAll((task) => isSolved(statusesOf(task))),
    comparisons: first ? others.map((other) => compare(first, other)) : [],
    baseline: baseline && agents.map((agent) => against(baseline, agent)),
  };
}

/** Not solved, and not merely for an error or an attempt still to come. */
export function isUnsolved(task: TaskResults): boolean {
  return task.attempts.some(({ status }) => status === "fail" || status === "inconclusive");
}

/** Best first. */
export function ranked(agents: readonly AgentSummary[]): AgentSummary[] {
  return agents.toSorted((a, b) => b.pass_hat_k - a.pass_hat_k || b.pass_at_1 - a.pass_at_1);
}

function summarizeAgent(
  { agent, k, tasks, missingShards, notices }: AgentResults,
  { srInclusive }: SummaryOptions,
): AgentSummary {
  const attempts = tasks.flatMap((task) => task.attempts);
  const known = (pick: (attempt: AttemptResult) => number | undefined): number[] =>
    attempts.flatMap((attempt) => pick(attempt) ?? []);
  const groups = (namesOf: (task: TaskResults) => string[]): Group[] =>
    groupBy(tasks, namesOf).map(([name, members]) => ({ name, ...metricsOfRows(members.map(statusesOf), k) }));
  const scores = known((attempt) => attempt.score);
  const costs = known((attempt) => attempt.cost);
  const [input, output] = [known((attempt) => attempt.inputTokens), known((attempt) => attempt.outputTokens)];
  const calls = sum(known((attempt) => attempt.calls));
  const failed = attempts.filter(({ status }) => status === "fail");
  const assumed = (verdict: Status): number =>
    attempts.filter((attempt) => attempt.assumed && attempt.status === verdict).length;
  return {
    agent,
    ...metricsOfRows(tasks.map(statusesOf), k),
    mean_score: meanOrNull(scores),
    sr_0_8: successRate(scores, srInclusive),
    state_score: meanOrNull(known((attempt) => attempt.stateScore)),
    // Rounded down, so that 1 always means every answer.
    faithful: calls === 0 ? null : Math.floor((sum(known((attempt) => attempt.faithfulCalls)) * 1e4) / calls) / 1e4,
    calls,
    reruns: sum(known((attempt) => attempt.reruns)),
    tokens: input.length + output.length === 0 ? null : { input: sum(input), output: sum(output) },
    cost: costs.length === 0 ? null : { total: round(sum(costs), 6), per_attempt: round(mean(costs), 6) },
    judged_verdicts: attempts.filter(({ judged }) => judged).length,
    assumed: { pass: assumed("pass"), fail: assumed("fail"), inconclusive: assumed("inconclusive") },
    judged: judgedFigures(
      attempts.flatMap(({ judgments = [] }) => judgments),
      srInclusive,
    ),
    by_category: groups((task) => [task.category ?? NO_CATEGORY]),
    by_chain_length: groups((task) => [chainBandOf(task)]),
    by_server: groups((task) => task.servers),
    by_failure_mode: groupBy(failed, (attempt) => attempt.failureModes ?? [])
      .map(([name, members]) => ({ name, attempts: members.length }))
      .sort((a, b) => b.attempts - a.attempts),
    missing_shards: missingShards,
    notices,
  };
}

/** Sorted by name. An item with several names is in each of their groups. */
export function groupBy<Item>(items: readonly Item[], namesOf: (item: Item) => string[]): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const name of new Set(namesOf(item))) {
      const group = groups.get(name);
      if (group) group.push(item);
      else groups.set(name, [item]);
    }
  }
  return [...groups].sort(([a], [b]) => byText(a, b));
}
