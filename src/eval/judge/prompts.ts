/** What the judge is asked. A change here changes every cache key, and so every judgment. */
import { z } from "zod";
import type { Claim } from "../../scoring/task/task-spec.ts";
import { FAILURE_FAMILIES, type JudgedFailureMode } from "../run/judgment.ts";

const GRADES = `Write your reason first, in a sentence or two, and then grade:
- fulfilled: all of the claim holds.
- partially_fulfilled: a substantial part holds, and nothing contradicts the rest.
- not_fulfilled: it is missing, contradicted, or offered as one of several guesses.`;

const CALLS = `"calls" is the proxy's log of what the agent really did, in order. A call whose status is not "success" had no effect.`;

export const CLAIM_PROMPTS: Readonly<Record<Claim["about"], string>> = {
  answer: `You grade whether an agent's final answer states one reference claim. Take the claim as true. Judge only what \
"answer" says: not its style or length, not your own knowledge, and not its opinion of itself.
Wording and format are free. A number matches within 5%, and a percentage within one point; 0.5 and 50% are the same. \
Names, ids and dates must denote the same thing.
${GRADES}`,
  calls: `You grade whether an agent took one step of a task. ${CALLS}
The step holds if successful calls do what "claim" describes, to the right target and with the right values. Another tool \
with the same effect counts. A step that was tried with a wrong detail is at best partial.
${GRADES}`,
  state: `You grade whether one outcome holds after an agent has worked on a request. ${CALLS} "final_state" holds what \
was read from the servers afterwards, if anything was.
If "claim" describes a change, it holds only if successful calls made it and no later call undid it; the agent's saying so \
in "answer" is no evidence. If it describes something to find out, it holds if "answer" states it.
${GRADES}`,
};

/** Added to a question whose data has `changes`. */
export const CHANGES_NOTE = `"changes" is how the agent's sandbox differs afterwards, as diffs. It is certain, and shows \
what the calls on local servers really did.`;

export const ANSWER_PROMPT = `You decide whether an agent's final "answer" to "request" comes to the conclusion that \
"facts" lists. Take the facts as true. Wording and language are free. Set "met" only if the answer commits to every fact: \
the opposite, a refusal, a doubt or several guesses are not enough. Write your reason first.`;

export const GRADE_SCORES = { fulfilled: 1, partially_fulfilled: 0.5, not_fulfilled: 0 } as const;

export const gradeSchema = z.object({
  reason: z.string(),
  grade: z.enum(["fulfilled", "partially_fulfilled", "not_fulfilled"]),
});

export const OPINION_PROMPT = `A rule-based checker found that an agent did not meet one checkpoint of a task. Such rules \
can be too narrow, so you give a second opinion. ${CALLS}
Set "met" only if successful calls achieved what the checkpoint is for, by another tool or with arguments that mean the \
same. A different target, a wrong value or an intention is not enough. Write your reason first, and name the calls by seq.`;

export const opinionSchema = z.object({ reason: z.string(), met: z.boolean() });

const MODES: Readonly<Record<JudgedFailureMode, string>> = {
  malformed_call: "the right tool, with arguments that were wrong or invalid",
  wrong_tool: "a tool that could not do the step, when one could",
  no_tool_use: "it answered without the calls that were needed",
  err_recovery: "after an error it repeated itself or gave up",
  task_misunderstanding: "it worked on something other than what was asked",
  faulty_synthesis: "it had the right data and combined it wrongly",
  response_misparsing: "it took the wrong row or field from a result",
  early_termination: "it stopped with steps still to do",
  hallucinated_fact: "it stated something that no result holds",
  logical_error: "its reasoning or arithmetic was wrong",
  constraint_violation: "it broke a condition of the request",
};

export const DIAGNOSIS_PROMPT = `An agent fell short on a task, in the ways listed under "shortfalls". Find out why. ${CALLS}
List the failures that the log shows, the root cause first: the earliest mistake without which the rest would not have \
followed. Each explanation points to a call or a statement. A call whose status is "not recorded" is a gap in the test \
set-up and no mistake of the agent's; if that explains everything, list nothing. The modes:
${Object.entries(MODES)
  .map(([mode, meaning]) => `- ${mode}: ${meaning}`)
  .join("\n")}`;

export const diagnosisSchema = z.object({
  failures: z.array(
    z.object({ explanation: z.string(), mode: z.enum(Object.keys(FAILURE_FAMILIES) as JudgedFailureMode[]) }),
  ),
});
