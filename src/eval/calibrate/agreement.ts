import type { VerdictName } from "../../scoring/check/verdict.ts";

/** The checker's verdicts on the attempts that have each label. */
export type Matrix = Record<"pass" | "fail", Record<Exclude<VerdictName, "error">, number>>;

export interface Agreement {
  attempts: number;
  matrix: Matrix;
  /** Null where there is nothing to divide by, here and below. */
  agreement: number | null;
  kappa: number | null;
  ac1: number | null;
}

export function emptyMatrix(): Matrix {
  return { pass: { pass: 0, fail: 0, inconclusive: 0 }, fail: { pass: 0, fail: 0, inconclusive: 0 } };
}

/** Cohen's kappa and Gwet's AC1. An inconclusive verdict counts as not passed, as it does in headline rates. */
export function agreementOf(matrix: Matrix): Agreement {
  const { pass, fail } = matrix;
  const labelledPass = pass.pass + pass.fail + pass.inconclusive;
  const attempts = labelledPass + fail.pass + fail.fail + fail.inconclusive;
  if (attempts === 0) return { attempts, matrix, agreement: null, kappa: null, ac1: null };
  const agreement = (pass.pass + fail.fail + fail.inconclusive) / attempts;
  const [byLabel, byChecker] = [labelledPass / attempts, (pass.pass + fail.pass) / attempts];
  const mean = (byLabel + byChecker) / 2;
  const beyond = (chance: number): number | null => (chance === 1 ? null : (agreement - chance) / (1 - chance));
  const kappa = beyond(byLabel * byChecker + (1 - byLabel) * (1 - byChecker));
  return { attempts, matrix, agreement, kappa, ac1: beyond(2 * mean * (1 - mean)) };
}
