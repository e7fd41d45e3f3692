/** Sorts what is wrong with a take into the agent's faults and what a gap excuses. */

import type { Exchange } from "../../cassette/records.ts";
import { isRequired, type TaskSpec } from "../task/task-spec.ts";
import { pastedIn } from "./answer.ts";
import type { Findings } from "./assess.ts";
import { type Assessment, nameOf } from "./assessment.ts";
import { Excuses } from "./excuses.ts";
import type { Trace } from "./trace.ts";
import { type Extra, MOST_LISTED, type OrderResult } from "./verdict.ts";

export interface Weighing {
  /** Something is wrong that no gap excuses. */
  faults: boolean;
  /** A gap that excuses something. */
  excuse: Exchange | undefined;
  /** Those that fail the take come first. */
  extras: Extra[];
}

/** `message` is given for a task that judges outcomes. In any other, each gap excuses everything. */
export function weigh(
  trace: Trace,
  task: TaskSpec,
  findings: Findings,
  ordering: readonly OrderResult[],
  gaps: readonly Exchange[],
  message: string | undefined,
): Weighing {
  const { assessments } = findings;
  const unmet = [...assessments].filter(([, { result }]) => isRequired(result) && result.passed === false);
  const broken = bindingOrders(ordering, assessments).filter(({ held }) => held === false);
  const isClean = unmet.length + broken.length + findings.extras.length === 0;
  // No gap makes an agent paste its sources in place of doing the work.
  const pasted = (): boolean =>
    message !== undefined && pastedIn(trace, message, task.answer?.flat() ?? [])?.own === "";
  const excusing = isClean || gaps.length === 0 || pasted() ? [] : gaps;
  const excuses =
    message === undefined || excusing.length === 0 ? undefined : new Excuses(trace, task, assessments, gaps);
  const extras = findings.extras.map(({ extra, seq }): Extra => {
    const gap = extra.hit ? excuses?.forExtra(seq) : undefined;
    return gap
      ? {
          ...extra,
          hit: null,
          reason: `${extra.reason} But ${nameOf(gap)} had got no faithful answer, so it may have lacked the evidence.`,
        }
      : extra;
  });
  const found = [
    ...unmet.map(([id, { attempt }]) =>
      excuses ? excuses.forCheckpoint(id) : attempt?.outcome === "missed" ? gaps[0] : excusing[0],
    ),
    ...broken.map(({ after }) => (excuses ? excuses.forOrder(after) : excusing[0])),
  ];
  return {
    faults: found.includes(undefined) || extras.some(({ hit }) => hit),
    excuse: found.find((gap) => gap !== undefined),
    extras: extras.sort((a, b) => Number(b.hit) - Number(a.hit)).slice(0, MOST_LISTED),
  };
}

/** An order with evidence at one end only says what a step needs to know, and binds nobody. */
export function bindingOrders(
  ordering: readonly OrderResult[],
  assessments: ReadonlyMap<string, Assessment>,
): OrderResult[] {
  const skipped = (id: string): boolean => {
    const assessment = assessments.get(id);
    if (!assessment) return false;
    // Evidence decides nothing, and what was rightly never done has no moment.
    return !isRequired(assessment.result) || (assessment.result.passed === true && assessment.result.count === 0);
  };
  return ordering.filter(({ before, after }) => !skipped(before) && !skipped(after));
}
