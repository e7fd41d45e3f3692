import { EXIT, type ExitCode } from "../../base/reprise-error.ts";

export const SCORINGS = ["fair", "paper"] as const;
export type Scoring = (typeof SCORINGS)[number];

export type VerdictName = "pass" | "fail" | "inconclusive" | "error";

export const EXIT_FOR: Readonly<Record<VerdictName, ExitCode>> = {
  pass: EXIT.done,
  fail: EXIT.failed,
  inconclusive: EXIT.inconclusive,
  error: EXIT.setup,
};

/** In the order in which a verdict lists them. */
export const FAILURE_MODES = [
  "minefield",
  "side_effect",
  "no_tool_use",
  "wrong_change",
  "wrong_answer",
  "wrong_count",
  "server_confusion",
  "argument_hallucination",
  "missing_prerequisite",
  "tool_blindness",
  "incomplete_aggregation",
  "order_violation",
  "malformed_call",
  "no_recovery",
] as const;
export type FailureMode = (typeof FAILURE_MODES)[number];

/** The most targets, and the most extras, that a verdict lists. */
export const MOST_LISTED = 20;

/** The call that came closest to meeting a checkpoint. The other fields are there if an argument was in the way. */
export type NearestCall = {
  seq: number;
  argument?: string;
  /** The condition in words, such as `contain "1750"`. */
  expected?: string;
  /** The call's value as JSON, shortened. Absent if the call left the argument out. */
  actual?: string;
};

export type CheckpointResult = {
  id: string;
  /** Null where it is unknown. */
  passed: boolean | null;
  reason: string;
  /** The exchange that met it. */
  seq: number | null;
  /** It asks for a write, or is a `state_condition`. */
  changes_state: boolean;
  nearest?: NearestCall;
  /** Present if it is evidence or optional, and so decides no verdict. */
  required?: false;
  /** For a `change`: the first 20 targets that met it, or the nearest one if none did. */
  targets?: string[];
  /** For a `change`, or with a `count`: how many changes or calls met it. */
  count?: number;
  /** For the task's `answer`. */
  answer?: AnswerResult;
};

export type AnswerResult = {
  /** What follows `ANSWER:`, shortened. Absent if the message was read as prose. */
  closing_line?: string;
  /** `held` is null where the text cannot settle it. */
  facts: { fact: string; held: boolean | null }[];
  /** Other answers that the closing line gives besides. */
  rivals: string[];
  /** The message mostly repeats the tools' results. */
  pasted?: true;
};

/** A write, or changes of one kind in one place, that no checkpoint accounts for. */
export type Extra = {
  /** True if it fails the run, and null if a gap or a missing rule leaves that open. */
  hit: true | null;
  reason: string;
  /** The call, for a write. */
  seq?: number;
  /** For changes: the first 20 of their targets, and how many there are. */
  targets?: string[];
  count?: number;
};

export type MinefieldResult = {
  id: string;
  /** Null if that depends on something unknown. */
  hit: boolean | null;
  seq: number | null;
  reason?: string;
};

export type OrderResult = {
  before: string;
  after: string;
  /** Null, under fair scoring, if one of the two was not met. */
  held: boolean | null;
  reason?: string;
};

/** A line of `check --json`. */
export type Verdict = {
  task_id: string;
  take: string;
  verdict: VerdictName;
  /** The take had no gap. */
  faithful: boolean;
  /** Present if it rests on a write that replay acknowledged, and that the real server might have refused. */
  assumed?: true;
  /** The share of required checkpoints met. */
  score: number;
  /** In the task's order, and then its `answer` under that id. */
  checkpoints: CheckpointResult[];
  minefields: MinefieldResult[];
  ordering: OrderResult[];
  /** Present if the task has `nothing_else`, or a write may have spoilt a checkpoint. */
  extras?: Extra[];
  /** Empty unless the verdict is `fail`. */
  failure_modes: FailureMode[];
  /** The `seq` of each gap. */
  gaps: number[];
  /** Why the verdict is `error` or `inconclusive`, or the first extra that made it `fail`. */
  reason?: string;
};
