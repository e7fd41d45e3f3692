import type { TakeLog } from "../../cassette/records.ts";
import { shortcomings } from "../../scoring/check/verdict-text.ts";
import { ANSWER_ID } from "../../scoring/task/problems.ts";
import { type Claim, hasOnlyClaims, isRequired, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { shortened } from "../model/transcript.ts";
import { mean, round } from "../report/statistics.ts";
import {
  JUDGMENTS_FORMAT,
  type JudgedClaim,
  type Judgment,
  PASS_COVERAGE,
  type SecondOpinion,
  SUCCESS_ACCURACY,
} from "../run/judgment.ts";
import type { Attempt } from "../run/run-format.ts";
import type { CachedJudge } from "./cached-judge.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import {
  ANSWER_PROMPT,
  CHANGES_NOTE,
  CLAIM_PROMPTS,
  DIAGNOSIS_PROMPT,
  diagnosisSchema,
  GRADE_SCORES,
  gradeSchema,
  OPINION_PROMPT,
  opinionSchema,
} from "./prompts.ts";

/** Whether a model could add anything to the checker's verdict. */
export function needsJudging(attempt: Attempt, task: TaskSpec): boolean {
  if (attempt.verdict === "error") return false;
  return (
    task.claims.length > 0 ||
    attempt.verdict === "fail" ||
    unmetEffects(attempt, task).length > 0 ||
    hasOpenAnswer(attempt)
  );
}

export async function judgeAttempt(
  judge: CachedJudge,
  attempt: Attempt,
  task: TaskSpec,
  log: TakeLog,
): Promise<Judgment> {
  const evidence = evidenceOf(task.prompt, log);
  const { request, calls, answer, changes } = evidence;
  const claims: JudgedClaim[] = [];
  for (const claim of task.claims) claims.push({ ...claim, ...(await grade(judge, claim, evidence)) });
  const opinions: SecondOpinion[] = [];
  for (const checkpoint of unmetEffects(attempt, task)) {
    const data = { request, checkpoint, calls, ...(changes && { changes }) };
    const question = { instructions: instructionsFor(OPINION_PROMPT, data), data, schema: opinionSchema };
    const opinion = calls.length > 0 ? await judge.ask(question) : { met: false, reason: "The agent made no call." };
    opinions.push({ checkpoint_id: checkpoint.checkpoint_id, ...opinion });
  }
  const reading =
    hasOpenAnswer(attempt) && answer !== ""
      ? await judge.ask({
          instructions: ANSWER_PROMPT,
          data: { request, facts: task.answer, answer },
          schema: opinionSchema,
        })
      : undefined;
  if (reading) opinions.push({ checkpoint_id: ANSWER_ID, ...reading });
  const [coverage, accuracy, exec_accuracy] = ["answer", "calls", "state"].map((about) => {
    const scores = claims.filter((claim) => claim.about === about).map(({ score }) => score);
    return scores.length === 0 ? undefined : round(mean(scores), 3);
  });
  const cleared =
    (coverage ?? 1) >= PASS_COVERAGE && (accuracy ?? 1) > SUCCESS_ACCURACY && (exec_accuracy ?? 1) >= PASS_COVERAGE;
  const data = {
    request,
    calls,
    answer: shortened(answer, 20_000),
    shortfalls: shortfallsOf(attempt, claims),
    ...(changes && { changes }),
  };
  const diagnosis =
    cleared && attempt.verdict !== "fail"
      ? undefined
      : await judge.ask({ instructions: instructionsFor(DIAGNOSIS_PROMPT, data), data, schema: diagnosisSchema });
  return {
    format: JUDGMENTS_FORMAT,
    take: attempt.take,
    task_id: attempt.task_id,
    model: judge.model.id,
    verdict: verdictOf(attempt, task, cleared, reading?.met),
    claims,
    coverage,
    accuracy,
    exec_accuracy,
    failure_modes: diagnosis?.failures ?? [],
    second_opinions: opinions,
  };
}

/** Each kind of claim is shown only what can bear on it: an answer cannot talk a step into having happened. */
async function grade(
  judge: CachedJudge,
  { text: claim, about }: Claim,
  evidence: Evidence,
): Promise<Pick<JudgedClaim, "score" | "reason">> {
  const { request, calls, answer } = evidence;
  if (about === "answer" && answer === "") return { score: 0, reason: "The agent gave no answer." };
  if (about === "calls" && calls.length === 0) return { score: 0, reason: "The agent made no call." };
  const shown = { answer: { answer }, calls: { request, calls }, state: evidence }[about];
  const graded = await judge.ask({
    instructions: instructionsFor(CLAIM_PROMPTS[about], shown),
    data: { ...shown, claim },
    schema: gradeSchema,
  });
  return { score: GRADE_SCORES[graded.grade], reason: graded.reason };
}

function instructionsFor(prompt: string, data: object): string {
  return "changes" in data ? `${prompt}\n${CHANGES_NOTE}` : prompt;
}

/** The answer is in words that the checker cannot read, such as a yes or a no in prose. */
function hasOpenAnswer({ checkpoints }: Attempt): boolean {
  return checkpoints.some(({ answer, passed }) => answer !== undefined && passed === null);
}

/**
 * A judge decides only what the checker left to it. Nothing else is its to forgive, and a gap in the cassette is not the
 * agent's failure. `answered` is its reading of an open answer.
 */
function verdictOf(
  attempt: Attempt,
  task: TaskSpec,
  cleared: boolean,
  answered: boolean | undefined,
): Judgment["verdict"] {
  if (attempt.verdict !== "inconclusive" || (!hasOnlyClaims(task) && answered === undefined)) return undefined;
  const open = shortcomings(attempt).filter(([state, id]) => state !== "lacked" && id !== ANSWER_ID);
  if (open.length > 0) return undefined;
  return (answered ?? cleared) ? "pass" : attempt.gaps.length === 0 ? "fail" : undefined;
}

/** The writes and changes that are unmet, or that another tool or other code may have met. */
function unmetEffects(attempt: Attempt, task: TaskSpec): TaskSpec["checkpoints"] {
  const doubted = attempt.checkpoints.filter(({ passed, nearest }) => passed === false || (passed === null && nearest));
  const unmet = new Set(doubted.filter(isRequired).map(({ id }) => id));
  return task.checkpoints.filter(
    ({ kind, checkpoint_id }) => (kind === "tool_effect" || kind === "change") && unmet.has(checkpoint_id),
  );
}

function shortfallsOf(
  { checkpoints, minefields, ordering, extras = [] }: Attempt,
  claims: readonly JudgedClaim[],
): string[] {
  const unmet = checkpoints.filter(({ passed }) => passed === false).filter(isRequired);
  return [
    ...claims.filter(({ score }) => score < 1).map(({ text, reason }) => `Claim "${text}": ${reason}`),
    ...unmet.map(({ id, reason }) => `Checkpoint ${id}: ${reason}`),
    ...extras.filter(({ hit }) => hit).map(({ reason }) => reason),
    ...minefields.filter(({ hit }) => hit).map(({ id, seq }) => `Call ${seq} is forbidden by ${id}.`),
    ...ordering.filter(({ held }) => held === false).map(({ before, after }) => `${before} must precede ${after}.`),
  ];
}
