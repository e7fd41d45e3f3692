import type { JsonObject } from "../../base/json/json.ts";
import type { TakeLog } from "../../cassette/records.ts";
import type { Claim, TaskSpec } from "../../scoring/task/task-spec.ts";
import { agentCalls, shortened, transcriptOf } from "../model/transcript.ts";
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
import {
  CLAIM_PROMPTS,
  DIAGNOSIS_PROMPT,
  diagnosisSchema,
  GRADE_SCORES,
  gradeSchema,
  OPINION_PROMPT,
  opinionSchema,
} from "./prompts.ts";

const MAX_ANSWER_CHARACTERS = 500_000;

interface Evidence {
  request: string;
  calls: JsonObject[];
  final_state: JsonObject[];
  answer: string;
}

/** Whether a model could add anything to the checker's verdict. */
export function needsJudging(attempt: Attempt, task: TaskSpec): boolean {
  if (attempt.verdict === "error") return false;
  return task.claims.length > 0 || attempt.verdict === "fail" || unmetEffects(attempt, task).length > 0;
}

export async function judgeAttempt(
  judge: CachedJudge,
  attempt: Attempt,
  task: TaskSpec,
  log: TakeLog,
): Promise<Judgment> {
  const evidence: Evidence = {
    request: task.prompt,
    calls: transcriptOf(agentCalls(log)),
    final_state: transcriptOf(log.exchanges.filter(({ probe, tool }) => probe && tool)),
    answer: shortened(log.take.answer?.trim() ?? "", MAX_ANSWER_CHARACTERS),
  };
  const { request, calls, answer } = evidence;
  const claims: JudgedClaim[] = [];
  for (const claim of task.claims) claims.push({ ...claim, ...(await grade(judge, claim, evidence)) });
  const opinions: SecondOpinion[] = [];
  for (const checkpoint of unmetEffects(attempt, task)) {
    const question = { instructions: OPINION_PROMPT, data: { request, checkpoint, calls }, schema: opinionSchema };
    const opinion = calls.length > 0 ? await judge.ask(question) : { met: false, reason: "The agent made no call." };
    opinions.push({ checkpoint_id: checkpoint.checkpoint_id, ...opinion });
  }
  const [coverage, accuracy, exec_accuracy] = ["answer", "calls", "state"].map((about) => {
    const scores = claims.filter((claim) => claim.about === about).map(({ score }) => score);
    return scores.length === 0 ? undefined : round(mean(scores), 3);
  });
  const cleared =
    (coverage ?? 1) >= PASS_COVERAGE && (accuracy ?? 1) > SUCCESS_ACCURACY && (exec_accuracy ?? 1) >= PASS_COVERAGE;
  const data = { request, calls, answer: shortened(answer, 20_000), shortfalls: shortfallsOf(attempt, claims) };
  const diagnosis =
    cleared && attempt.verdict !== "fail"
      ? undefined
      : await judge.ask({ instructions: DIAGNOSIS_PROMPT, data, schema: diagnosisSchema });
  return {
    format: JUDGMENTS_FORMAT,
    take: attempt.take,
    task_id: attempt.task_id,
    model: judge.model.id,
    verdict: verdictOf(attempt, task, cleared),
    claims,
    coverage,
    accuracy,
    exec_accuracy,
    failure_modes: diagnosis?.failures ?? [],
    second_opinions: opinions,
  };
}

/** A minefield, hit or unknown, is not the judge's to forgive, and a gap in the cassette is not the agent's failure. */
function verdictOf(attempt: Attempt, task: TaskSpec, cleared: boolean): Judgment["verdict"] {
  if (task.checkpoints.length > 0 || attempt.minefields.some(({ hit }) => hit !== false)) return undefined;
  return cleared ? "pass" : attempt.gaps.length === 0 ? "fail" : undefined;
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
    instructions: CLAIM_PROMPTS[about],
    data: { ...shown, claim },
    schema: gradeSchema,
  });
  return { score: GRADE_SCORES[graded.grade], reason: graded.reason };
}

function unmetEffects(attempt: Attempt, task: TaskSpec): TaskSpec["checkpoints"] {
  const unmet = new Set(attempt.checkpoints.filter(({ passed }) => passed === false).map(({ id }) => id));
  return task.checkpoints.filter(({ kind, checkpoint_id }) => kind === "tool_effect" && unmet.has(checkpoint_id));
}

function shortfallsOf({ checkpoints, minefields, ordering }: Attempt, claims: readonly JudgedClaim[]): string[] {
  return [
    ...claims.filter(({ score }) => score < 1).map(({ text, reason }) => `Claim "${text}": ${reason}`),
    ...checkpoints.filter(({ passed }) => passed === false).map(({ id, reason }) => `Checkpoint ${id}: ${reason}`),
    ...minefields.filter(({ hit }) => hit).map(({ id, seq }) => `Call ${seq} is forbidden by ${id}.`),
    ...ordering.filter(({ held }) => held === false).map(({ before, after }) => `${before} must precede ${after}.`),
  ];
}
