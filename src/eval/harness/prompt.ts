import { shuffled } from "../../base/seeded.ts";
import { CLOSING_LINE_REQUEST } from "../../scoring/task/closing-line.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";

export interface Padding {
  /** How many distractor paragraphs to add. The default is all of the task's own. */
  paragraphs?: number;
  /** Other tasks' distractors, used once the task's own run out. */
  spare?: readonly string[];
  seed?: string;
}

/** A task's date, its context with the distractors mixed in, its prompt, and the request for a closing line. `${workdir}` is left in. */
export function promptOf(task: TaskSpec, { paragraphs, spare = [], seed = "0" }: Padding = {}): string {
  const { necessary = [], distractors = [] } = task.context ?? {};
  const mixed = (texts: readonly string[], step: string): string[] =>
    shuffled([...new Set(texts)], `${seed} ${task.task_id} ${step}`, (text) => text);
  const wanted = paragraphs ?? distractors.length;
  const own = mixed(distractors, "own").slice(0, wanted);
  const unused = own.length < wanted ? spare.filter((text) => !own.includes(text) && !necessary.includes(text)) : [];
  const padding = [...own, ...mixed(unused, "spare")].slice(0, wanted);
  // Needed paragraphs may depend on each other, so they keep their order among the places that they are dealt.
  const needed = necessary.values();
  const context = mixed([...necessary, ...padding], "order").map((text) =>
    padding.includes(text) ? text : needed.next().value,
  );
  const date = task.now === undefined ? [] : [`Today's date is ${task.now}.`];
  return [...date, ...context, task.answer ? withClosingLine(task.prompt) : task.prompt].join("\n\n");
}

export function withClosingLine(prompt: string): string {
  return `${prompt}\n\n${CLOSING_LINE_REQUEST}`;
}
