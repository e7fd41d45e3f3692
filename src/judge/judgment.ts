/** What `judge` stores in a run, and the figures that follow from it. This file is pure, so that reports can share it. */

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
  /** Only for a task that has nothing but claims, whose own verdict is `inconclusive`. */
  verdict?: "pass" | "fail";
  claims: JudgedClaim[];
  /** The mean scores of its claims about the `answer`, the `calls` and the `state`. Each is absent where it has none. */
  coverage?: number;
  accuracy?: number;
  exec_accuracy?: number;
  /** The root cause comes first. */
  failure_modes: { mode: JudgedFailureMode; explanation: string }[];
  /** On the `tool_effect` checkpoints that the checker found unmet. */
  second_opinions: SecondOpinion[];
}

/** Rates are fractions, and absent where no attempt has what they need. */
export interface JudgedFigures {
  model: string;
  attempts: number;
  mean_coverage?: number;
  /** The share of attempts with a coverage of 0.75 or more. */
  pass_rate?: number;
  acc?: number;
  sr_08?: number;
  exec_acc?: number;
  /** How many attempts have each mode as their root cause. */
  failure_modes: Partial<Record<JudgedFailureMode, number>>;
  /** Unmet checkpoints that it looked at, and how many of them it holds to be met. */
  second_opinions: { asked: number; met: number };
}

export function meanOf(values: readonly number[]): number | undefined {
  return values.length === 0 ? undefined : values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** One entry for each judging model. */
export function judgedFigures(judgments: Iterable<Judgment>): JudgedFigures[] {
  const byModel = new Map<string, Judgment[]>();
  for (const judgment of judgments)
    if (!byModel.get(judgment.model)?.push(judgment)) byModel.set(judgment.model, [judgment]);
  return [...byModel].map(([model, own]) => {
    const coverages = own.flatMap(({ coverage }) => coverage ?? []);
    const accuracies = own.flatMap(({ accuracy }) => accuracy ?? []);
    const opinions = own.flatMap((judgment) => judgment.second_opinions);
    const causes: JudgedFigures["failure_modes"] = {};
    for (const { mode } of own.flatMap((judgment) => judgment.failure_modes[0] ?? []))
      causes[mode] = (causes[mode] ?? 0) + 1;
    return {
      model,
      attempts: own.length,
      mean_coverage: meanOf(coverages),
      pass_rate: meanOf(coverages.map((coverage) => Number(coverage >= PASS_COVERAGE))),
      acc: meanOf(accuracies),
      sr_08: meanOf(accuracies.map((accuracy) => Number(accuracy > SUCCESS_ACCURACY))),
      exec_acc: meanOf(own.flatMap((judgment) => judgment.exec_accuracy ?? [])),
      failure_modes: causes,
      second_opinions: { asked: opinions.length, met: opinions.filter(({ met }) => met).length },
    };
  });
}
