import { expect } from "vitest";
import { distill } from "../../src/authoring/distill/distill.ts";
import { lintTask } from "../../src/authoring/lint/lint-task.ts";
import { check } from "../../src/scoring/check/check.ts";
import { madeUpLog } from "./made-up-log.ts";

/** A text among the steps is the final message. */
export const logOf = (steps) =>
  madeUpLog(
    steps.filter((step) => typeof step !== "string"),
    { answer: steps.find((step) => typeof step === "string") },
  );

/** Distills a task, which must lint, and gives the verdict of any other steps on it. */
export function scorer(prompt, steps, evidence = []) {
  const reference = logOf(steps);
  const task = distill({ logs: [reference], prompt, evidence: evidence.map(logOf) });
  expect(lintTask(task, { reference })).toEqual([]);
  return (...run) => check(logOf(run), task).verdict;
}
