import { RepriseError } from "../../../base/reprise-error.ts";
import type { AttemptResult } from "../../../eval/report/results.ts";
import type { Attempt, RunTask } from "../../../eval/run/run-format.ts";
import { wrongWriteText } from "../../../scoring/check/verdict-text.ts";
import { isRequired, taskSpecSchema } from "../../../scoring/task/task-spec.ts";
import type { AttemptView, Trace } from "../api/api.ts";
import type { AttemptDetail } from "../api/snapshot.ts";
import type { Outcomes } from "./demands.ts";
import { traceOf } from "./trace.ts";
import type { ViewedCassette } from "./viewed-cassette.ts";
import { type Reference, referenceOf } from "./viewed-suite.ts";

interface Parts {
  attempt: Attempt;
  result: AttemptResult;
  task: RunTask;
  log: ViewedCassette;
  /** The suite's cassette, if it can still be found. */
  recording: ViewedCassette | undefined;
}

export function attemptDetail({ attempt, result, task, log, recording }: Parts): AttemptDetail {
  const { data: spec } = taskSpecSchema.safeParse(task.spec);
  if (!spec) {
    const message = `The run's copy of task "${task.task_id}" is damaged, or comes from a newer Reprise.`;
    throw new RepriseError("run-damaged", message);
  }
  const take = log.read((reader) => {
    const found = reader.findTake(attempt.take);
    return found && { cassette: log.id, log: reader.takeLog(found) };
  });
  const reference = recording && referenceOf(recording, spec);
  // A record is a line of `check --json`, which the run's format types more loosely.
  const trace = traceOf({ ...spec, prompt: task.prompt }, attempt as unknown as Outcomes, take, reference);
  if (!take && attempt.verdict !== "error")
    trace.notices.push("The run's log lacks this attempt, so its calls cannot be shown.");
  if (!recording)
    trace.notices.push("The suite is not where the run left it, so there is no reference. Name its path too.");
  return {
    ...blameOf(attempt, result, trace, reference),
    trace,
    log: take && { cassette: log.id, take: attempt.take },
  };
}

function blameOf(
  attempt: Attempt,
  { status, judged }: AttemptResult,
  trace: Trace,
  reference?: Reference,
): Pick<AttemptView, "blame" | "advice"> {
  if (status === "pass") return {};
  if (status === "error") return { blame: "set-up", advice: 'The same "reprise run" command retries it.' };
  const unmet = new Set(
    attempt.checkpoints.filter((one) => one.passed === false && isRequired(one)).map(({ id }) => id),
  );
  const shared = reference?.verdict.checkpoints.find(({ id, passed }) => passed === false && unmet.has(id));
  if (shared && ![...attempt.minefields, ...(attempt.extras ?? [])].some(({ hit }) => hit)) {
    return {
      blame: "task",
      advice: `The task's own reference does not meet "${shared.id}" either. Try "reprise lint".`,
    };
  }
  if (status === "fail") return judged ? {} : { blame: "agent" };
  const gap = trace.steps.find(
    ({ call }) => call && `${call.seq}` === trace.culprit && attempt.gaps.includes(call.seq),
  );
  if (!gap?.call) return {};
  const { seq } = gap.call;
  const advice = wrongWriteText(attempt, seq);
  return advice ? { blame: "wrong-write", advice } : { blame: "cassette", advice: `Call #${seq} shows the cure.` };
}
