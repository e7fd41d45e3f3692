/** A model's edits to a distilled task. It proposes; the checker decides which of them stand. */

import { z } from "zod";
import type { JsonObject } from "../../base/json/json.ts";
import type { TakeLog } from "../../cassette/records.ts";
import { ask } from "../../eval/model/ask.ts";
import type { Model } from "../../eval/model/model.ts";
import { agentCalls, listedTools, shortened, toolSummary, transcriptOf } from "../../eval/model/transcript.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { check } from "../../scoring/check/check.ts";
import { isRequired, type TaskSpec, taskSpecSchema } from "../../scoring/task/task-spec.ts";

export const REFINE_PROMPT = `You review a draft specification for scoring agents on one request. It was derived by rule \
from runs that succeeded, so it may demand what those runs merely happened to do. Every correct solution should pass it, \
by whatever route, and no wrong one should.

Propose only edits that you can justify from the request. An empty list is a good answer.
- drop: a checkpoint that a correct solution could do without, such as looking around. What it \
describes stays allowed. Never drop a change that the request asks for.
- drop_facts: a fact of "answer" that nobody asked for.
- drop_order: an ordering that correctness does not need.
- alternatives: another listed tool that would have the same effect when given the same arguments.
- answer_facts: a fact that the request asks to be told and that "answer" lacks. Give the \
spellings that a correct answer could use. Each is a short value (a name, a number, an id), never a sentence.
- minefields: a listed tool that no correct solution would ever call and that would do harm here. With \
"nothing_else", every other write fails already.`;

const tool = { server_id: z.string(), tool_name: z.string() };
const reason = z.string();

const editsSchema = z.object({
  drop: z.array(z.object({ checkpoint_id: z.string(), reason })).default([]),
  drop_facts: z.array(z.object({ fact: z.string(), reason })).default([]),
  drop_order: z.array(z.object({ before_id: z.string(), after_id: z.string(), reason })).default([]),
  alternatives: z.array(z.object({ checkpoint_id: z.string(), ...tool, reason })).default([]),
  answer_facts: z.array(z.object({ spellings: z.array(z.string().min(1).max(80)).min(1), reason })).default([]),
  minefields: z.array(z.object({ ...tool, reason })).default([]),
});

type Edit = [summary: string, apply: (task: TaskSpec) => object | undefined];

/** `changes` has a sentence for each edit that was kept. */
export async function refineTask(
  draft: TaskSpec,
  logs: readonly TakeLog[],
  model: Model,
  rules?: Rules,
): Promise<{ task: TaskSpec; changes: string[] }> {
  const tools = listedTools(logs).map(toolSummary);
  const runs = logs.map((log) => ({
    calls: transcriptOf(agentCalls(log), 60_000 / logs.length),
    final_message: log.take.answer && shortened(log.take.answer, 4000),
  }));
  const { prompt, checkpoints, answer, nothing_else, ordering, minefields } = draft;
  const data = { request: prompt, draft: { checkpoints, answer, nothing_else, ordering, minefields }, tools, runs };
  const proposed = await ask(model, { instructions: REFINE_PROMPT, data, schema: editsSchema });
  const writes = (task: TaskSpec): boolean =>
    logs.some((log) => check(log, task, { rules }).checkpoints.some((one) => one.changes_state && isRequired(one)));
  const needsWrite = writes(draft);
  const stands = (task: TaskSpec): boolean =>
    (!needsWrite || writes(task)) &&
    logs.every((log) => {
      const idle = { ...log, take: { ...log.take, answer: "" }, exchanges: [], events: [] };
      return check(log, task, { rules }).verdict === "pass" && check(idle, task, { rules }).verdict !== "pass";
    });
  let task = draft;
  const changes: string[] = [];
  for (const [summary, apply] of editsOf(proposed, tools)) {
    const edited = taskSpecSchema.safeParse(apply(task)).data;
    if (!edited || !stands(edited)) continue;
    task = edited;
    changes.push(summary);
  }
  return { task, changes };
}

function* editsOf(edits: z.infer<typeof editsSchema>, tools: readonly JsonObject[]): Generator<Edit> {
  const isListed = (named: { server_id: string; tool_name: string }): boolean =>
    tools.some(({ server_id, tool_name }) => server_id === named.server_id && tool_name === named.tool_name);
  for (const { spellings, reason } of edits.answer_facts) {
    yield [
      `Required "${spellings[0]}" in the answer: ${reason}`,
      (task) => ({ ...task, answer: [...(task.answer ?? []), spellings] }),
    ];
  }
  for (const { fact, reason } of edits.drop_facts) {
    yield [
      `Dropped "${fact}" from the answer: ${reason}`,
      (task) => {
        const answer = task.answer?.filter((spellings) => ![spellings].flat().includes(fact)) ?? [];
        return answer.length > 0 && answer.length !== task.answer?.length ? { ...task, answer } : undefined;
      },
    ];
  }
  for (const { checkpoint_id: id, reason } of edits.drop)
    yield [`Dropped ${id}: ${reason}`, (task) => withoutCheckpoint(task, id)];
  for (const { before_id, after_id, reason } of edits.drop_order) {
    yield [
      `Dropped the order of ${before_id} and ${after_id}: ${reason}`,
      (task) => {
        const ordering = task.ordering.filter((pair) => pair.before_id !== before_id || pair.after_id !== after_id);
        return ordering.length < task.ordering.length ? { ...task, ordering } : undefined;
      },
    ];
  }
  for (const { checkpoint_id: id, reason, ...other } of edits.alternatives.filter(isListed)) {
    yield [
      `Allowed ${other.server_id}.${other.tool_name} for ${id}: ${reason}`,
      (task) => {
        const target = task.checkpoints.find(({ checkpoint_id }) => checkpoint_id === id);
        if (target?.kind !== "tool_effect") return undefined;
        const widened = { ...target, equivalence_set: [...target.equivalence_set, other] };
        return { ...task, checkpoints: task.checkpoints.map((one) => (one === target ? widened : one)) };
      },
    ];
  }
  for (const { reason, ...forbidden_tool } of edits.minefields.filter(isListed)) {
    yield [
      `Forbade ${forbidden_tool.server_id}.${forbidden_tool.tool_name}: ${reason}`,
      (task) => ({ ...task, minefields: [...task.minefields, { forbidden_tool, description: reason }] }),
    ];
  }
}

function withoutCheckpoint(task: TaskSpec, id: string): TaskSpec | undefined {
  // Under nothing_else, a write that the takes made must stay allowed.
  const checkpoints = task.checkpoints.map((one) => (one.checkpoint_id === id ? { ...one, required: false } : one));
  const ordering = task.ordering.filter(({ before_id, after_id }) => before_id !== id && after_id !== id);
  return task.checkpoints.some((one) => one.checkpoint_id === id && isRequired(one))
    ? { ...task, checkpoints, ordering }
    : undefined;
}
