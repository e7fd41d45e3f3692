/** What a report is made from: one agent's attempts, with its shards already merged. Pure, so that the page shares it. */
import type { Judgment } from "../run/judgment.ts";
import type { AttemptEnding } from "../run/run-format.ts";
import type { Status } from "./metrics.ts";

export interface AttemptResult {
  status: Status;
  /** The share of checkpoints met. Absent for an error, and for a task with only claims. */
  score?: number;
  /** The same over state-changing checkpoints, if the task has any. */
  stateScore?: number;
  failureModes?: string[];
  /** One sentence on why it did not pass. */
  reason?: string;
  /** How the agent ended, unless it finished by itself. */
  ended?: AttemptEnding;
  /** The verdict rests on a write that replay acknowledged without a recording. */
  assumed?: true;
  calls?: number;
  faithfulCalls?: number;
  /** How often it was run again because the cassette had grown. */
  reruns?: number;
  inputTokens?: number;
  outputTokens?: number;
  cost?: number;
  seconds?: number;
  judgments?: Judgment[];
  /** Only claims or an answer in prose were left to decide, so `status` is a model's. */
  judged?: true;
}

export interface TaskResults {
  id: string;
  prompt: string;
  category?: string;
  /** The number of calls that solving it takes. */
  chainLength?: number;
  servers: string[];
  /** Always k of them. */
  attempts: AttemptResult[];
}

export interface AgentResults {
  agent: string;
  k: number;
  /** Sorted by id. */
  tasks: TaskResults[];
  missingShards: number[];
  /** The servers that ran for real although the others were replayed. */
  local?: string[];
  /** What a reader must know before trusting the figures. */
  notices: string[];
}

export const NO_CATEGORY = "(none)";

export function statusesOf(task: TaskResults): Status[] {
  return task.attempts.map(({ status }) => status);
}

/** Local servers are judged by their changes and replayed ones by their writes, so such runs measure differently. */
export function localNotices({ local = [] }: AgentResults, other: string, theirs: readonly string[] = []): string[] {
  const [own, others] = [local, theirs].map((servers) => servers.join(", ") || "none");
  if (own === others) return [];
  return [`Its local servers (${own}) are not those of ${other} (${others}), so a difference may not be the agent's.`];
}

const WORST_FIRST: readonly Status[] = ["fail", "error", "missing", "inconclusive"];

/** The reason of its worst attempt. Undefined for a task that is solved. */
export function whyUnsolved({ attempts }: TaskResults): string | undefined {
  for (const worst of WORST_FIRST) {
    const found = attempts.filter(({ status }) => status === worst);
    if (found.length === 0) continue;
    const share = attempts.length > 1 ? ` in ${found.length} of ${attempts.length} attempts` : "";
    return `${worst}${share}. ${found[0]?.reason ?? ""}`.trimEnd();
  }
  return undefined;
}

/** The bands of DynamicMCPBench, so that figures compare with its own. */
export function chainBandOf({ chainLength }: Pick<TaskResults, "chainLength">): string {
  if (!chainLength) return "unknown";
  return chainLength <= 2 ? "1-2" : chainLength <= 4 ? "3-4" : "5+";
}

/** Numbers in a name count by value, so `task-2` precedes `task-10`. No locale changes the order. */
export function byText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  while (/\d/.test(a[at - 1] ?? "")) at--;
  const [first = 0, second = 0] = [a, b].map((text) => text.slice(at).search(/\D|$/));
  if (first > 0 && second > 0 && first !== second) return first - second;
  return a < b ? -1 : a > b ? 1 : 0;
}
