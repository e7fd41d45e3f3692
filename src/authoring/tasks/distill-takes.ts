import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import type { Take, TakeLog } from "../../cassette/records.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { isMiss } from "../../mcp/wire/served.ts";
import { nameOf } from "../../scoring/check/assessment.ts";
import { Trace } from "../../scoring/check/trace.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { rulesOf, writtenRules } from "../../suite/config/config-rules.ts";
import type { Suite } from "../../suite/suite.ts";
import { agentTakes, rulesOfTake } from "../../suite/tasks/check-log.ts";
import { distill } from "../distill/distill.ts";
import { Sources } from "../distill/sources.ts";
import { standInWarnings } from "../distill/stand-ins.ts";
import { asksForAnswer } from "../distill/words.ts";
import { lintTask } from "../lint/lint-task.ts";
import { freeId, takesAfterAdding } from "./add-task.ts";

export interface DistillRequest {
  prompt: string;
  /** Names; the first is the reference. The default is the newest take in which an agent made a call. */
  takes?: readonly string[];
  /** The reference's final message. */
  answer?: string;
  id?: string;
  /** The suite that the task is meant for. */
  suite?: Suite;
  refine?(task: TaskSpec, logs: TakeLog[], rules: Rules): Promise<TaskSpec>;
}

/** Distills takes of a cassette and lints the result. It writes nothing. */
export async function distillTakes(
  cassette: CassetteReader,
  { prompt, takes: names = [], answer, id, suite, refine }: DistillRequest,
): Promise<{ task: TaskSpec; takes: Take[]; warnings: string[] }> {
  const [first = newestTake(cassette), ...rest] = [...new Set(names)].map((name) => cassette.take(name));
  const takes = [{ ...first, answer: answer ?? first.answer }, ...rest];
  const logs = takes.map((take) => cassette.takeLog(take));
  const rules = suite && writtenRules(suite.config) ? rulesOf(suite.config) : rulesOfTake(first);
  function* evidence(): Generator<TakeLog> {
    for (const other of suite ? takesAfterAdding(suite, cassette, takes) : cassette.takes()) {
      if (!takes.some((take) => take.id === other.id)) yield cassette.takeLog(other);
    }
  }
  let task = distill({ logs, prompt, taskId: id, rules, evidence: evidence() });
  if (suite) task.task_id = freeId(suite, task.task_id, id !== undefined);
  if (refine) task = await refine(task, logs, rules);
  const findings = lintTask(task, { cassette, rules, reference: logs[0] });
  const errors = findings.filter(({ level }) => level === "error").map(({ message }) => message);
  if (errors.length > 0) {
    throw new RepriseError(
      "distill-failed",
      `The distilled task would not score fairly, so it was not written.\n${errors.join("\n")}`,
      EXIT.failed,
    );
  }
  const warnings = findings.map(({ message }) => message);
  const miss = logs
    .flatMap(({ exchanges }) => exchanges)
    .find(({ method, served, probe }) => isMiss(served) && isCall(method) && !probe);
  if (miss)
    warnings.push(`${nameOf(miss)} had no recorded answer, so the task cannot require it. Distill a live take.`);
  for (const log of logs.slice(0, 1))
    warnings.push(...standInWarnings(task, new Sources(new Trace(log, rules), prompt)));
  const changes = task.dynamism === "stateful_write";
  const checksAnswer = task.checkpoints.some(
    (checkpoint) => "scope" in checkpoint && checkpoint.scope === "final_assistant_message",
  );
  if (!checksAnswer && (!changes || asksForAnswer(prompt))) {
    const cure =
      takes[0]?.answer === undefined
        ? "Give the agent's final message with --answer"
        : "No fact was found in it; add a checkpoint by hand";
    warnings.push(`The task does not check the final message. ${cure}.`);
  }
  return { task, takes, warnings };
}

function newestTake(cassette: CassetteReader): Take {
  for (const take of [...agentTakes(cassette)].reverse()) {
    for (const { method, probe } of cassette.exchanges(take)) if (isCall(method) && !probe) return take;
  }
  throw new RepriseError("nothing-to-distill", `No agent made a call in ${cassette.path}. Record one first.`);
}
