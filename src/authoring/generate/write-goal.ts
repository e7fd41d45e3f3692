import { z } from "zod";
import { leavesOf } from "../../base/json/json.ts";
import type { TakeLog } from "../../cassette/records.ts";
import { ask } from "../../eval/model/ask.ts";
import type { Model } from "../../eval/model/model.ts";
import { agentCalls, answerText, hasFailed, toolSummary, transcriptOf } from "../../eval/model/transcript.ts";
import { wordOverlap } from "../../eval/model/word-overlap.ts";
import { searchFor, Wording } from "../../scoring/task/wording.ts";
import type { Sketch } from "./chains.ts";
import type { KnownTool } from "./known-tools.ts";

const DUPLICATE_OVERLAP = 0.85;
const SHOWN_GOALS = 40;

export const GOAL_PROMPT = `You write one request that a person might make of an assistant with access to some servers. It \
becomes a benchmark task, scored by what the assistant changes and by the facts in its reply.

"survey" shows what the servers really hold. "chain" suggests the tools that a solution uses; depart from it where the data \
does not bear it out. "kind" says what must make the task hard, and "near" is the tool that it refers to. Write as "persona" would.

The request must:
- be solvable with "tools" from what the survey shows, and have one correct outcome that can be checked: a specific fact to \
report, or a specific change. No opinions, summaries or open-ended writing, and nothing that depends on today's date.
- need the tools. It must not hold its own answer.
- say what is wanted, not how. It names no tool and lists no steps.
- invent no file, id, name or figure, except for something new that it asks to be created, whose exact name it gives.
- leave implicit what the assistant can discover. Describe a record as its owner would ("the latest invoice from the \
courier") instead of giving its id or path.
- if it spans servers, make one server's result necessary for the call to the other.
- differ in substance from "earlier_goals".
Write \${workdir} exactly so if you must name that folder.

In "relies_on", copy from the survey, letter for letter, the short values that the task depends on: names, ids, figures. In \
"left_implicit", list those of them that the assistant must discover. In "outcome", say what a correct solution reports or \
changes. If the data cannot support a task of this kind, set "goal" to null and say why in "outcome".`;

const goalSchema = z.object({
  relies_on: z.array(z.string().min(1)).default([]),
  left_implicit: z.array(z.string().min(1)).default([]),
  outcome: z.string(),
  goal: z.string().trim().min(1).nullable(),
});

export type WrittenGoal = z.infer<typeof goalSchema>;

export interface Commission extends Sketch {
  brief: string;
  persona: string;
  tools: readonly KnownTool[];
  survey: TakeLog;
  earlier: readonly string[];
}

/** A goal that is grounded in the survey, names no tool and keeps its implicit details to itself. */
export function writeGoal(model: Model, commission: Commission): Promise<WrittenGoal> {
  const { brief, persona, tools, chain, near, survey, earlier } = commission;
  const calls = agentCalls(survey).filter((call) => !hasFailed(call));
  const seen = calls.flatMap((call) => [
    answerText(call),
    ...Array.from(leavesOf(call.arguments), ([leaf]) => String(leaf)),
  ]);
  // What is the same for every goal comes first, where a provider can cache it.
  const data = {
    tools: tools.map(toolSummary),
    survey: transcriptOf(calls),
    earlier_goals: earlier.slice(-SHOWN_GOALS),
    kind: brief,
    persona,
    chain: chain.map(labelOf),
    near: near && labelOf(near),
  };
  const problemsOf = (written: WrittenGoal): string[] => problemsWith(written, tools, seen.join("\n").toLowerCase());
  return ask(model, { instructions: GOAL_PROMPT, data, schema: goalSchema, problemsOf, temperature: 0.9 });
}

export function labelOf({ server, tool }: KnownTool): string {
  return `${server}.${tool}`;
}

export function isDuplicate(goal: string, other: string): boolean {
  return wordOverlap(goal, other) >= DUPLICATE_OVERLAP;
}

function problemsWith(written: WrittenGoal, tools: readonly KnownTool[], seen: string): string[] {
  const { goal, relies_on, left_implicit } = written;
  if (goal === null) return [];
  const wording = new Wording(goal);
  // A name of one plain word, such as `search`, is just English.
  const named = tools.filter(({ tool }) => /[_-]|[a-z][A-Z]/.test(tool) && goal.includes(tool));
  return [
    ...(relies_on.length === 0 ? ['"relies_on" is empty, so the goal is not grounded in the survey.'] : []),
    ...relies_on
      .filter((value) => !seen.includes(value.toLowerCase()))
      .map((value) => `"${value}" is not in the survey.`),
    ...left_implicit.filter((value) => searchFor(value)(wording)).map((value) => `The goal gives away "${value}".`),
    ...named.map(({ tool }) => `The goal names the tool ${tool}.`),
  ];
}
