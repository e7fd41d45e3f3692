import { EXIT, type ExitCode, RepriseError, worstExit } from "../../base/reprise-error.ts";
import { type Baseline, outcomeOf, regressionExit } from "../../eval/report/baseline.ts";
import { loadBaseline, saveBaseline } from "../../eval/report/baseline-file.ts";
import { counted } from "../../eval/report/figures.ts";
import { refuseToReplaceData } from "../../eval/report/out-file.ts";
import type { AgentResults } from "../../eval/report/results.ts";
import type { AgentSummary, Summary } from "../../eval/report/summary.ts";
import { baselineSection } from "../../eval/report/task-sections.ts";
import { warn } from "../terminal/terminal.ts";
import type { GateFlags } from "./gate-options.ts";

/** Refuses mistaken flags and reads the baseline, before any time is spent on a run. */
export async function prepareGate(flags: GateFlags): Promise<Baseline | undefined> {
  const { minPass = 0, baseline, failOnRegression } = flags;
  if (!(minPass >= 0 && minPass <= 1))
    throw new RepriseError("usage", `--min-pass needs a rate from 0 to 1, such as 0.9, not ${minPass}.`);
  if (failOnRegression && baseline === undefined) {
    const cure = "Make one with: reprise report RUN --save-baseline FILE";
    throw new RepriseError("usage", `--fail-on-regression needs --baseline FILE. ${cure}`);
  }
  if (flags.saveBaseline !== undefined) refuseToReplaceData("--save-baseline", flags.saveBaseline);
  return baseline === undefined ? undefined : loadBaseline(baseline);
}

/** Says on stderr what made it other than 0. */
export function gateExit({ agents, baseline = [] }: Summary, { minPass, failOnRegression }: GateFlags): ExitCode {
  const regressions = (failOnRegression ? baseline : []).map((comparison, index) => {
    const code = regressionExit(comparison, agents[index]?.verdicts.error ?? 0);
    if (code !== EXIT.done) warn(baselineSection(comparison).title);
    return code;
  });
  return worstExit([...regressions, ...agents.map((agent) => thresholdExit(agent, minPass))]);
}

function thresholdExit({ agent, k, pass_hat_k, verdicts, missing_shards }: AgentSummary, minPass?: number): ExitCode {
  if (minPass !== undefined && verdicts.error + verdicts.missing > 0) return EXIT.setup;
  if (missing_shards.length > 0) return EXIT.inconclusive;
  if (minPass === undefined || pass_hat_k >= minPass) return EXIT.done;
  warn(`${agent}: pass^${k} is ${pass_hat_k}, below --min-pass ${minPass}.`);
  return EXIT.failed;
}

/** For an exit code of 0, which a reader would take to mean that everything passed. */
export function unheededFailures(
  { tasks }: AgentResults,
  { minPass, failOnRegression }: GateFlags,
): string | undefined {
  const unsolved = tasks.filter((task) => outcomeOf(task) !== "solved").length;
  if (unsolved === 0) return undefined;
  const why = failOnRegression
    ? "none of them is solved in the baseline"
    : minPass === undefined
      ? "for that, give --min-pass RATE, or --baseline FILE with --fail-on-regression"
      : `--min-pass ${minPass} is met`;
  return `Not solved: ${unsolved} of ${counted(tasks.length, "task")}. That did not affect the exit code: ${why}.`;
}

/** A red gate saves nothing, or the next run would take the regression for the norm. */
export function saveIfAsked(results: AgentResults, flags: GateFlags, code: ExitCode): void {
  const path = flags.saveBaseline;
  if (path === undefined) return;
  if (flags.failOnRegression && code !== EXIT.done) warn(`${path} was not saved, since the gate is red.`);
  else {
    saveBaseline(path, results);
    warn(`Saved the outcomes of ${counted(results.tasks.length, "task")} to ${path}.`);
  }
}
