/** What the page may ask, and the answers. A server answers from disk; an HTML report, from the snapshot inside it. */

import type { TaskList, TaskNote } from "../../../eval/report/baseline.ts";
import type { Status } from "../../../eval/report/metrics.ts";
import type { AttemptResult } from "../../../eval/report/results.ts";
import type { AgentSummary } from "../../../eval/report/summary.ts";
import type { Served } from "../../../mcp/wire/served.ts";
import type { NearestCall } from "../../../scoring/check/verdict.ts";
import type { Decision } from "../../../suite/reviews.ts";
import type { Outcome, ServerUse } from "./outcome.ts";

/** A question's terms are those of a URL's query, so every view has an address. */
export type Params = Record<string, string | undefined>;

export interface Answers {
  overview: Overview;
  grid: GridPage;
  neighbours: Neighbours;
  attempt: AttemptView;
  takes: Page<TakeRow>;
  take: TakeView;
  calls: Page<CallRow>;
  tools: ToolRow[];
  exchange: ExchangeView;
  reviews: Page<ReviewRow> & Record<Decision, number>;
  review: ReviewView;
  live: LiveView;
}

export type Question = keyof Answers;
export type Answerer = { [Name in Question]: (params: Params) => Answers[Name] | Promise<Answers[Name]> };

/** The only two things that the page changes. */
export type Action = "label" | "decide";

export const PAGE_SIZE = 200;

export interface Page<Row> {
  total: number;
  rows: Row[];
}

export function pageOf<Row>(rows: readonly Row[], { offset }: Params): Page<Row> {
  const start = Math.max(0, Number(offset) || 0);
  return { total: rows.length, rows: rows.slice(start, start + PAGE_SIZE) };
}

export interface Overview {
  agents: AgentSummary[];
  comparisons: { baseline: string; agent: string; conclusion: string; flipped: number }[];
  /** Each agent against `--baseline`, if one was given. */
  regressions?: Regressions[];
  solvedByNone: number;
  solvedByAll: number;
  cassettes: Named[];
  suites: Named[];
  /** What could not be read, or what a file leaves out. */
  notices: string[];
  /** The folders in which no run has started yet. */
  awaited: string[];
}

export interface Regressions {
  agent: string;
  /** How many tasks are solved both in the baseline and now. */
  held: number;
  /** Each has its first tasks only. `attempt` is the one that says most, if the task was run. */
  lists: Record<TaskList, Page<TaskNote & { attempt?: number }>>;
}

export interface Named {
  id: string;
  name: string;
}

export interface GridRow {
  task: string;
  prompt: string;
  category?: string;
  /** For each agent shown, its attempts. One that the filters pass over has `matches` false. */
  cells: { status: Status; matches: boolean }[][];
}

export interface GridPage extends Page<GridRow> {
  agents: { agent: string; k: number }[];
  conclusion?: string;
}

export type AttemptPlace = { of: string; task: string; attempt: string };

export interface Neighbours {
  previous?: AttemptPlace;
  next?: AttemptPlace;
}

export interface CallRow {
  cassette: string;
  id: number;
  /** The stored id of its last round's answer. */
  answer?: number;
  /** 0 where it is listed apart from its take. */
  seq: number;
  take: string;
  server: string;
  /** The tool, or else the method. */
  name: string;
  /** Its arguments, shortened. */
  summary: string;
  served: Served | "failed" | "cancelled" | "unanswered";
  /** The answer was an error. */
  refused: boolean;
  probe: boolean;
  milliseconds?: number;
  /** In a search, the text around the first hit, if the summary does not show it. */
  hit?: string;
}

/** Text that may be cut: then `size` is more than its length. */
export interface Excerpt {
  text: string;
  size: number;
}

export interface DiffLine {
  side: "recorded" | "asked" | "both";
  text: string;
}

export interface ExchangeView {
  call: CallRow;
  /** JSON, as text so that no number is rounded on the way. Cut text is for reading, not for parsing. */
  arguments: Excerpt;
  answer?: Excerpt;
  /** The images of an answer that is cut, as `data:` URLs. */
  pictures?: string[];
  why?: string;
  nearest?: { take: string; diff: DiffLine[] };
  /** The likeliest first. Each is a list of steps: sentences, and commands that start with `reprise`. */
  cures: string[][];
}

/** A checkpoint, a minefield or an order. */
export interface Demand {
  /** `evidence` is a checkpoint that decides nothing. */
  kind: "checkpoint" | "evidence" | "minefield" | "order";
  id: string;
  description?: string;
  /** What the task asks, in words. */
  rule: string;
  held: boolean | null;
  reason?: string;
  seq?: number;
  nearest?: NearestCall;
}

/** One take, held against one task. */
export interface Trace {
  task: string;
  category?: string;
  prompt: string;
  answer?: Excerpt;
  demands: Demand[];
  claims: string[];
  /** The take's calls and the reference's, with calls of the same tool side by side. */
  steps: { call?: CallRow; reference?: CallRow }[];
  /** The call that best explains the verdict, as `SEQ`, or `ref-SEQ` for one that only the reference made. */
  culprit?: string;
  /** Absent if there is no take to judge. */
  outcome?: Outcome;
  servers: ServerUse[];
  notices: string[];
}

export type Blame = "agent" | "wrong-write" | "task" | "cassette" | "set-up";

export interface AttemptView {
  agent: string;
  attempt: number;
  result: AttemptResult;
  /** All attempts at this task, by every agent. */
  others: { agent: string; statuses: Status[] }[];
  blame?: Blame;
  /** What to do about it. */
  advice?: string;
  /** Absent in a file that had no room for it. */
  trace?: Trace;
  log?: { cassette: string; take: string };
  /** The verdict that someone says it should have. */
  label?: "pass" | "fail";
  /** The lines of the labels file that cannot be read. */
  labelProblems?: string[];
}

export interface TakeRow {
  name: string;
  origin: string;
  world: string;
  task?: string;
  startedAt: number;
  status: "live" | "ended" | "incomplete";
  servers: string[];
}

export interface TakeView extends TakeRow {
  answer?: Excerpt;
  failures: string[];
  /** Whether someone says that its agent did the task; null if nobody has. Absent where it cannot be labelled. */
  label?: "pass" | "fail" | null;
  labelProblems?: string[];
  /** For a take that has no task: the task of its label, and those of the suites in view. */
  labelTask?: string;
  tasks?: string[];
}

export interface ToolRow {
  server: string;
  tool: string;
  effect: string;
  by: string;
  description: string;
  calls: number;
}

export interface ReviewRow {
  task: string;
  prompt: string;
  decision?: Decision;
}

export interface ReviewView {
  trace: Trace;
  /** Of the reference take, if there is one. */
  verdict?: Status;
  decision?: Decision;
  /** False for a pack, where a decision would be lost. */
  writable: boolean;
  /** What the task demands, in the words of `capture`. */
  demands: string[];
  yaml: string;
  previous?: string;
  next?: string;
}

/** The newest calls and verdicts, newest first. */
export interface LiveView {
  /** The agents whose runs have a process at work. */
  running: string[];
  calls: CallRow[];
  verdicts: (AttemptPlace & { status: Status })[];
}
