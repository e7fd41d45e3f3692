import { expect } from "vitest";
import { distill } from "../../src/authoring/distill/distill.ts";
import { lintTask } from "../../src/authoring/lint/lint-task.ts";
import { check } from "../../src/scoring/check/check.ts";
import { parseTasks, taskYaml } from "../../src/scoring/task/task-text.ts";
import { madeUpLog } from "./made-up-log.ts";

/** A text among the steps is the final message. */
export const logOf = (steps) =>
  madeUpLog(
    steps.filter((step) => typeof step !== "string"),
    { answer: steps.find((step) => typeof step === "string") },
  );

/** A task as it is read back from its file, with what `distill` warned of. `lint` must find no error in it. */
export function distilled(prompt, logs, options = {}) {
  const warnings = [];
  const made = distill({ logs, prompt, warn: (text) => warnings.push(text), ...options });
  const [{ task }] = parseTasks("task.yaml", taskYaml(made));
  const findings = lintTask(task, { reference: logs[0], rules: options.rules });
  expect(findings.filter(({ level }) => level === "error")).toEqual([]);
  return { task, warnings, findings, verdict: (log) => check(log, task, { rules: options.rules }).verdict };
}

/** Distills a task from made-up steps, and gives the verdict of any other steps on it. */
export function scorer(prompt, steps, options = {}) {
  const { verdict } = distilled(prompt, [logOf(steps)], options);
  return (...run) => verdict(logOf(run));
}
