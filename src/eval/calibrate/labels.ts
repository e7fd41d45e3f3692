/** A person's own verdicts. docs/tasks.md describes the file. */
import { appendFileSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileError } from "../../base/files/file-error.ts";
import { readBytesIfPresent } from "../../base/files/read-bytes.ts";
import { type Json, stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { readTable } from "../../base/table/read-table.ts";

/** It names a take, or a task with the number of an attempt, or a task that has only one take. */
export interface Label {
  task_id?: string;
  take?: string;
  attempt?: number;
  label: "pass" | "fail";
  line: number;
}

const COLUMNS = {
  required: [["label", "verdict", "passed", "pass", "correct"]],
  optional: [["task_id", "task"], ["take"], ["attempt"], ["format"]],
};
const FORMAT = 1;
const MOST_SHOWN = 8;

/** Where the viewer keeps the labels of a run or a log. */
export function labelsPathOf(runOrLog: string): string {
  const isFolder = statSync(runOrLog, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? join(runOrLog, "labels.jsonl") : `${runOrLog}.labels.jsonl`;
}

/** A label of null takes back the earlier one. */
export function appendLabel(
  path: string,
  label: { task_id: string; take: string; label: Label["label"] | null },
): void {
  const last = readBytesIfPresent(path)?.at(-1);
  const line = stringifyJson({ format: FORMAT, task_id: label.task_id, take: label.take, label: label.label });
  try {
    appendFileSync(path, `${last === undefined || last === 0x0a ? "" : "\n"}${line}\n`);
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** The labels that stand: the last for each attempt. None if there is no such file. */
export async function readLabels(path: string): Promise<Label[]> {
  if (!existsSync(path)) return [];
  const { rows, problems } = await readTable(path, COLUMNS);
  const labels = new Map<string, Label>();
  for (const { line, cells } of rows) {
    const [task_id, take, attempt, written] = [cells.task_id, cells.take, cells.attempt, cells.label].map(textOf);
    const label = labelOf(written ?? "");
    const key = stringifyJson([task_id, take ?? Number(attempt)]);
    const refuse = (message: string): number => problems.push({ line, message });
    if (Number(textOf(cells.format)) > FORMAT)
      refuse("it has a newer format than this Reprise reads. Upgrade mcp-reprise.");
    else if (written === undefined) labels.delete(key);
    else if (!label) refuse(`the label must be pass or fail, but is "${written}".`);
    else if (task_id === undefined && take === undefined) refuse("it needs a take or a task_id.");
    else if (attempt !== undefined && !/^[1-9]\d*(?:\.0+)?$/.test(attempt))
      refuse(`the attempt must be a number from 1, but is "${attempt}".`);
    else labels.set(key, { task_id, take, attempt: attempt === undefined ? undefined : Number(attempt), label, line });
  }
  if (problems.length === 0) return [...labels.values()];
  const lines = problems.sort((a, b) => a.line - b.line).map(({ line, message }) => `${path}:${line}: ${message}`);
  const more = lines.length > MOST_SHOWN ? [`and ${lines.length - MOST_SHOWN} more.`] : [];
  throw new RepriseError("bad-labels", [...lines.slice(0, MOST_SHOWN), ...more].join("\n"));
}

function textOf(cell: Json | undefined): string | undefined {
  return String(cell ?? "").trim() || undefined;
}

function labelOf(text: string): Label["label"] | undefined {
  if (/^(?:pass(?:ed)?|true|yes|y|1(?:\.0+)?)$/i.test(text)) return "pass";
  return /^(?:fail(?:ed)?|false|no|n|0(?:\.0+)?)$/i.test(text) ? "fail" : undefined;
}
