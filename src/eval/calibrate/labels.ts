/** A person's own verdicts. docs/viewer.md describes the file. */
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { type Json, stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { readSavedText, readTable } from "../../base/table/read-table.ts";

/** What a label is about: a take, a task with the number of an attempt, or a task that has only one take. */
export interface Subject {
  task_id?: string;
  take?: string;
  attempt?: number;
  /** With `started_at`, this tells the very take, whatever it is called later and whatever else gets its name. */
  take_id?: number;
  started_at?: string;
}

export interface Label extends Subject {
  label: "pass" | "fail";
  line: number;
}

/** A label of null takes back the earlier one. */
export type LabelRow = Subject & { label: Label["label"] | null };

const COLUMNS = {
  required: [["label", "verdict", "passed", "pass", "correct"]],
  optional: [["task_id", "task"], ["take"], ["attempt"], ["take_id"], ["started_at"], ["format"]],
};
const FORMAT = 1;
const MOST_SHOWN = 8;

/** Where the viewer keeps the labels of a run or a log. */
export function labelsPathOf(runOrLog: string): string {
  const isFolder = statSync(runOrLog, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? join(runOrLog, "labels.jsonl") : `${runOrLog}.labels.jsonl`;
}

/** The file is replaced whole, so that a kill tears no line and one that an editor saved as UTF-16 stays readable. */
export function appendLabel(path: string, ...rows: LabelRow[]): void {
  const earlier = savedText(path);
  const lines = rows.map(
    ({ task_id, take, attempt, label, take_id, started_at }) =>
      `${stringifyJson({ format: FORMAT, task_id, take, attempt, label, take_id, started_at })}\n`,
  );
  writeAtomically(path, `${earlier}${earlier === "" || earlier.endsWith("\n") ? "" : "\n"}${lines.join("")}`);
}

/** The labels that stand: the last for each subject. None if there is no such file. */
export async function readLabels(path: string): Promise<Label[]> {
  const { labels, problems } = await salvageLabels(path);
  if (problems.length > 0) throw new RepriseError("bad-labels", problems.join("\n"));
  return labels;
}

/** The labels that can be read, in the order of their lines, and what is wrong with the other lines. */
export async function salvageLabels(path: string): Promise<{ labels: Label[]; problems: string[] }> {
  if (!statSync(path, { throwIfNoEntry: false })?.size) return { labels: [], problems: [] };
  const { rows, problems } = await readTable(path, COLUMNS);
  const labels = new Map<string, Label>();
  for (const { line, cells } of rows) {
    const [task_id, take, attempt, written] = [cells.task_id, cells.take, cells.attempt, cells.label].map(textOf);
    const [take_id, started_at] = [Number(textOf(cells.take_id)), instantOf(cells.started_at)];
    const pin = take_id > 0 && started_at !== undefined ? { take_id, started_at } : undefined;
    const label = labelOf(written ?? "");
    const key = stringifyJson([task_id, pin ?? take ?? Number(attempt)]);
    const refuse = (message: string): number => problems.push({ line, message });
    if (Number(textOf(cells.format)) > FORMAT)
      refuse("it has a newer format than this Reprise reads. Upgrade mcp-reprise.");
    else if (written === undefined) labels.delete(key);
    else if (!label) refuse(`the label must be pass or fail, but is "${written}".`);
    else if (task_id === undefined && take === undefined) refuse("it needs a take or a task_id.");
    else if (attempt !== undefined && !/^[1-9]\d*(?:\.0+)?$/.test(attempt))
      refuse(`the attempt must be a number from 1, but is "${attempt}".`);
    else labels.set(key, { task_id, take, attempt: attempt ? Number(attempt) : undefined, ...pin, label, line });
  }
  const lines = problems.sort((a, b) => a.line - b.line).map(({ line, message }) => `${path}:${line}: ${message}`);
  const more = lines.length > MOST_SHOWN ? [`and ${lines.length - MOST_SHOWN} more.`] : [];
  return {
    labels: [...labels.values()].sort((a, b) => a.line - b.line),
    problems: [...lines.slice(0, MOST_SHOWN), ...more],
  };
}

function savedText(path: string): string {
  return existsSync(path) ? readSavedText(path) : "";
}

function textOf(cell: Json | undefined): string | undefined {
  return String(cell ?? "").trim() || undefined;
}

/** A table's editor may respell a time. Only one with its offset is the same instant everywhere. */
function instantOf(cell: Json | undefined): string | undefined {
  const text = textOf(cell);
  const time = text !== undefined && /(?:Z|[+-]\d\d:?\d\d)$/.test(text) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(time) ? text : new Date(time).toISOString();
}

function labelOf(text: string): Label["label"] | undefined {
  if (/^(?:pass(?:ed)?|true|yes|y|1(?:\.0+)?)$/i.test(text)) return "pass";
  return /^(?:fail(?:ed)?|false|no|n|0(?:\.0+)?)$/i.test(text) ? "fail" : undefined;
}
