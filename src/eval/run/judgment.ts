/** What `judge` stores in a run. This file is pure, so that reports can share it. */

export const JUDGMENTS_FORMAT = 1;

/** MCP-Atlas passes an answer at this coverage or above. */
export const PASS_COVERAGE = 0.75;

/** MCP-Persona counts a task towards SR-0.8 if its step accuracy is strictly above this. */
export const SUCCESS_ACCURACY = 0.8;

/** MCP-Atlas's failure modes, each with its family. */
export const FAILURE_FAMILIES = {
  malformed_call: "tool_call",
  wrong_tool: "tool_call",
  no_tool_use: "tool_call",
  err_recovery: "tool_call",
  task_misunderstanding: "cognitive",
  faulty_synthesis: "cognitive",
  response_misparsing: "cognitive",
  early_termination: "cognitive",
  hallucinated_fact: "cognitive",
  logical_error: "cognitive",
  constraint_violation: "cognitive",
} as const;

export type JudgedFailureMode = keyof typeof FAILURE_FAMILIES;

export interface JudgedClaim {
  text: string;
  /** What it was held against, as in the TaskSpec. */
  about: "answer" | "calls" | "state";
  score: 0 | 0.5 | 1;
  reason: string;
}

export interface SecondOpinion {
  checkpoint_id: string;
  met: boolean;
  reason: string;
}

/** One line of `judgments.jsonl`: one model's view of one attempt. */
export interface Judgment {
  format: number;
  /** The attempt's take in `run.cassette`. */
  take: string;
  task_id: string;
  model: string;
  /** Only where the checker says `inconclusive` for want of a judge: a task with nothing but claims, or an open answer. */
  verdict?: "pass" | "fail";
  claims: JudgedClaim[];
  /** The mean scores of its claims about the `answer`, the `calls` and the `state`. Each is absent where it has none. */
  coverage?: number;
  accuracy?: number;
  exec_accuracy?: number;
  /** The root cause comes first. */
  failure_modes: { mode: JudgedFailureMode; explanation: string }[];
  /** On the writes and changes that the checker did not find, and on an open `answer`. */
  second_opinions: SecondOpinion[];
}
