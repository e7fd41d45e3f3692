import { Document, isCollection, isScalar, type Scalar, type ScalarTag, visit } from "yaml";
import { parseEntries } from "../../base/document/document.ts";
import { describeAt, type Entry, errorAt } from "../../base/document/entry.ts";
import { decodeText } from "../../base/document/text.ts";
import { validate } from "../../base/document/validate.ts";
import { ExactNumber } from "../../base/json/exact-number.ts";
import { type TaskSpec, taskSpecSchema } from "./task-spec.ts";

export interface WrittenTask {
  task: TaskSpec;
  /** Where each of its fields stands. */
  entry: Entry;
}

export function parseTasks(file: string, input: string | Uint8Array): WrittenTask[] {
  return parseEntries(file, input).map((entry) => {
    const task = validate(entry, taskSpecSchema);
    if (task.answer && /\.ya?ml$/i.test(file))
      refuseSplitNumber(entry, task.answer.length, () => decodeText(file, input));
    return { task, entry };
  });
}

/** YAML reads `[12,655]` as two numbers. */
function refuseSplitNumber(entry: Entry, facts: number, text: () => string): void {
  for (let at = 1; at < facts; at++) {
    const joined = [at - 1, at].map((index) => entry.sourceOf(["answer", index])).join();
    if (/^\D?\d{1,3},\d{3}(?!\d)/.test(joined) && text().includes(joined))
      throw errorAt(
        entry,
        ["answer"],
        `${joined} may be one number or two. Put it in quotes, or a space after the comma.`,
      );
  }
}

export function requireDistinctIds(tasks: readonly WrittenTask[]): void {
  const seen = new Map<string, Entry>();
  for (const { task, entry } of tasks) {
    const first = seen.get(task.task_id);
    if (first) {
      const problem = `"${task.task_id}" is used twice. ${describeAt(first, ["task_id"], "the first use.")}`;
      throw errorAt(entry, ["task_id"], problem);
    }
    seen.set(task.task_id, entry);
  }
}

const FLOW_WIDTH = 88;

const EXACT_NUMBER: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (text) => new ExactNumber(text),
  stringify: ({ value }: Scalar) => String(value),
};

/** A task as short YAML, without what the loader fills in. */
export function taskYaml(task: TaskSpec): string {
  const checkpoints = task.checkpoints.map((checkpoint) => ({
    ...checkpoint,
    ...(checkpoint.kind === "tool_effect" && checkpoint.must_succeed ? { must_succeed: undefined } : {}),
    ...(checkpoint.kind === "value_produced" && checkpoint.scope === "any_tool_result" ? { scope: undefined } : {}),
  }));
  const claims = task.claims.map((claim) => (claim.about === "answer" ? claim.text : claim));
  const fields = Object.entries({ ...task, checkpoints, claims }).filter(
    ([, value]) => !Array.isArray(value) || value.length > 0 || value === task.enabled_tools,
  );
  const document = new Document(Object.fromEntries(fields), {
    aliasDuplicateObjects: false,
    customTags: (tags) => [EXACT_NUMBER, ...tags],
  });
  visit(document, (key, node, path) => {
    if (isCollection(node) && path.length > 1) {
      const text = JSON.stringify(node);
      node.flow = text.length <= FLOW_WIDTH && !text.includes("\\n");
    }
    // Older YAML readers take these for booleans and dates.
    if (
      isScalar(node) &&
      key !== "key" &&
      /^(?:y|n|yes|no|on|off|\d[\d:_-]+)$/i.test(typeof node.value === "string" ? node.value : "")
    ) {
      node.type = "QUOTE_DOUBLE";
    }
  });
  return document.toString({ lineWidth: 120 });
}

/** A file name for a task that is safe on every system. Distinct ids may share one. */
export function taskFileName(id: string): string {
  return `${
    id
      .replace(/[^\p{L}\p{N}_-]+/gu, "-")
      .replace(/^-+|-+$/g, "")
      .slice(0, 60) || "task"
  }.yaml`;
}
