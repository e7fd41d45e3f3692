import { isSolved } from "./metrics.ts";
import { type AgentResults, statusesOf } from "./results.ts";
import { type Interval, pairedInterval, round, signTest } from "./statistics.ts";

/** Two agents on the tasks that both were given, by pass^k. */
export interface Comparison {
  baseline: string;
  agent: string;
  tasks: number;
  /** The smaller of the two; later attempts are left out. */
  k: number;
  /** Solved by the agent and failed by the baseline. */
  gained: string[];
  lost: string[];
  /** Solved by one, while the other has a gap, an error or a missing attempt and no failure. Left out of the test. */
  undecided: string[];
  /** (gained - lost) / tasks. */
  difference: number;
  difference_ci: Interval;
  /** McNemar's exact test, two-sided. */
  p_value: number;
}

export function compare(baseline: AgentResults, other: AgentResults): Comparison {
  const k = Math.min(baseline.k, other.k);
  const before = new Map(baseline.tasks.map((task) => [task.id, statusesOf(task).slice(0, k)]));
  const [gained, lost, undecided]: [string[], string[], string[]] = [[], [], []];
  let tasks = 0;
  for (const task of other.tasks) {
    const [was, is] = [before.get(task.id), statusesOf(task).slice(0, k)];
    if (!was) continue;
    tasks++;
    if (isSolved(was) === isSolved(is)) continue;
    (was.includes("fail") ? gained : is.includes("fail") ? lost : undecided).push(task.id);
  }
  return {
    baseline: baseline.agent,
    agent: other.agent,
    tasks,
    k,
    gained,
    lost,
    undecided,
    difference: tasks === 0 ? 0 : round((gained.length - lost.length) / tasks),
    difference_ci: pairedInterval(gained.length, lost.length, tasks),
    p_value: signTest(gained.length, lost.length),
  };
}
