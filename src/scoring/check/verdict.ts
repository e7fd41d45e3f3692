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
  "no_tool_use",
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
  /** The share of checkpoints met. */
  score: number;
  checkpoints: CheckpointResult[];
  minefields: MinefieldResult[];
  ordering: OrderResult[];
  /** Empty unless the verdict is `fail`. */
  failure_modes: FailureMode[];
  /** The `seq` of each gap. */
  gaps: number[];
  /** Why the verdict is `error` or `inconclusive`. */
  reason?: string;
};
