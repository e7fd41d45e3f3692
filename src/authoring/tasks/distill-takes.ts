import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import type { Take, TakeLog } from "../../cassette/records.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { isMiss } from "../../mcp/wire/served.ts";
import { nameOf } from "../../scoring/check/assessment.ts";
import { check } from "../../scoring/check/check.ts";
import { shortcomings } from "../../scoring/check/verdict-text.ts";
import { closingLine } from "../../scoring/task/closing-line.ts";
import { describeFact } from "../../scoring/task/describe-pattern.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { rulesOf, writtenRules } from "../../suite/config/config-rules.ts";
import type { Suite } from "../../suite/suite.ts";
import { agentTakes, rulesOfTake } from "../../suite/tasks/check-log.ts";
import { distill } from "../distill/distill.ts";
import { lintTask } from "../lint/lint-task.ts";
import { answerFor } from "../lint/trial.ts";
import { freeId, redactedCopies, takesAfterAdding } from "./add-task.ts";

const MAX_WARNINGS = 20;

export interface DistillRequest {
  prompt: string;
  /** Names; the first is the reference. The default is the newest take in which an agent made a call. */
  takes?: readonly string[];
  /** The reference's final message. */
  answer?: string;
  /** The facts of the answer, in place of those that the reference gives. */
  expect?: readonly string[];
  id?: string;
  /** The suite that the task is meant for. */
  suite?: Suite;
  refine?(task: TaskSpec, logs: TakeLog[], rules: Rules): Promise<TaskSpec>;
}

/** Distills takes of a cassette and lints the result. It writes nothing. */
export async function distillTakes(
  cassette: CassetteReader,
  { prompt, takes: names = [], answer, expect = [], id, suite, refine }: DistillRequest,
): Promise<{ task: TaskSpec; takes: Take[]; warnings: string[] }> {
  const [first = newestTake(cassette), ...rest] = [...new Set(names)].map((name) => cassette.take(name));
  // The reference must pass, so with no message of its own it closes with the expected facts.
  const closing = expect.length > 0 ? `ANSWER: ${expect.join("; ")}` : undefined;
  const takes = [{ ...first, answer: answer ?? first.answer ?? closing }, ...rest];
  const logs = takes.map((take) => cassette.takeLog(take));
  const rules = suite && writtenRules(suite.config) ? rulesOf(suite.config) : rulesOfTake(first);
  function* evidence(): Generator<TakeLog> {
    for (const other of suite ? takesAfterAdding(suite, cassette, takes) : cassette.takes()) {
      if (!takes.some((take) => take.id === other.id)) yield cassette.takeLog(other);
    }
  }
  const warnings = new Set<string>();
  let task = distill({
    logs,
    prompt,
    taskId: id,
    rules,
    expect,
    evidence: evidence(),
    warn: (text) => warnings.add(text),
  });
  for (const take of [...takes, ...logs.map((log) => log.take)]) take.answer = answerFor(task, take.answer);
  if (suite) task.task_id = freeId(suite, task.task_id, id !== undefined);
  if (refine) task = await refine(task, logs, rules);
  const findings = lintTask(task, { cassette, rules, reference: logs[0] });
  const errors = findings.filter(({ level }) => level === "error").map(({ message }) => message);
  for (const log of logs.slice(1)) {
    // A take with no final message says nothing against the answer.
    const verdict = check(log, task, { rules, answer: log.take.answer ?? takes[0]?.answer });
    const reasons = shortcomings(verdict).map(([, name, reason]) => `${name}: ${reason}`);
    if (verdict.verdict !== "pass")
      errors.push(`The take "${log.take.name}" gets ${verdict.verdict}. ${reasons.join(" ")}`);
  }
  if (errors.length > 0) {
    const cure =
      expect.length > 0
        ? ["Each --expect must be a fact of the final message, and its closing line may give no other."]
        : [];
    const message = ["The distilled task would not score fairly, so it was not written.", ...errors, ...cure].join(
      "\n",
    );
    throw new RepriseError("distill-failed", message, EXIT.failed);
  }
  const miss = logs
    .flatMap(({ exchanges }) => exchanges)
    .find(({ method, served, probe }) => isMiss(served) && isCall(method) && !probe);
  const others = [
    ...findings.filter(({ code }) => code !== "any-answer").map(({ message }) => message),
    ...(miss ? [`${nameOf(miss)} had no recorded answer, so the task cannot require it. Distill a live take.`] : []),
    ...(expect.length > 0 ? [] : aboutAnswer(task, answer ?? first.answer)),
    ...(suite ? redactedCopies(suite, cassette, takes) : []).map(({ name }) => {
      return `The suite holds the take "${name}" only as it was redacted, so the original is added beside it. Run "reprise redact" again before you share the suite.`;
    }),
  ];
  return { task, takes, warnings: [...capped([...warnings]), ...others] };
}

function aboutAnswer({ answer, dynamism, prompt }: TaskSpec, message: string | undefined): string[] {
  const isProse = message !== undefined && closingLine(message) === undefined;
  if (answer) {
    const facts = answer.map(describeFact).join(", ");
    return isProse
      ? [
          `The final message has no closing line, so these facts were taken from its prose: ${facts}. If that is wrong, give each fact with --expect.`,
        ]
      : [];
  }
  if (dynamism === "stateful_write") {
    const mayAsk = isProse || (message === undefined && /[?？]/.test(prompt));
    return mayAsk
      ? [
          "The task does not check the final message. If the prompt asks for an answer too, give its facts with --expect.",
        ]
      : [];
  }
  const cure =
    message === undefined
      ? "Give the agent's final message with --answer, or its facts"
      : "No fact was found in it; give each";
  return [`The task does not check the final message. ${cure} with --expect.`];
}

function capped(warnings: readonly string[]): readonly string[] {
  const more = warnings.length - MAX_WARNINGS;
  return more > 0 ? [...warnings.slice(0, MAX_WARNINGS), `There are ${more} more such warnings.`] : warnings;
}

function newestTake(cassette: CassetteReader): Take {
  for (const take of [...agentTakes(cassette)].reverse()) {
    for (const { method, probe } of cassette.exchanges(take)) if (isCall(method) && !probe) return take;
  }
  throw new RepriseError("nothing-to-distill", `No agent made a call in ${cassette.path}. Record one first.`);
}
