import { type JudgedFailureMode, type Judgment, PASS_COVERAGE, SUCCESS_ACCURACY } from "../run/judgment.ts";
import { meanOrNull, round } from "./statistics.ts";

/** Rates are fractions, and null where no attempt has what they need. */
export interface JudgedFigures {
  model: string;
  attempts: number;
  mean_coverage: number | null;
  /** The share of attempts with a coverage of 0.75 or more. */
  pass_rate: number | null;
  acc: number | null;
  sr_0_8: number | null;
  exec_acc: number | null;
  /** How many attempts have each mode as their root cause. */
  failure_modes: Partial<Record<JudgedFailureMode, number>>;
  /** Unmet checkpoints that it looked at, and how many of them it holds to be met. */
  second_opinions: { asked: number; met: number };
}

/** SR-0.8: the share of scores above 0.8, or with `inclusive` at it too. */
export function successRate(scores: readonly number[], inclusive = false): number | null {
  const clears = (score: number): boolean => score > SUCCESS_ACCURACY || (inclusive && score === SUCCESS_ACCURACY);
  return meanOrNull(scores.map((score) => Number(clears(round(score)))));
}

/** One entry for each judging model. */
export function judgedFigures(judgments: Iterable<Judgment>, srInclusive?: boolean): JudgedFigures[] {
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
      mean_coverage: meanOrNull(coverages),
      pass_rate: meanOrNull(coverages.map((coverage) => Number(coverage >= PASS_COVERAGE))),
      acc: meanOrNull(accuracies),
      sr_0_8: successRate(accuracies, srInclusive),
      exec_acc: meanOrNull(own.flatMap((judgment) => judgment.exec_accuracy ?? [])),
      failure_modes: causes,
      second_opinions: { asked: opinions.length, met: opinions.filter(({ met }) => met).length },
    };
  });
}
