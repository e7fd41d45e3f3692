/** Tasks name their reference take, so a take of a suite cannot be renamed or dropped behind their backs. */

import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { decodeExactly, encodingOf } from "../../base/document/text.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { groupBy } from "../../base/group-by.ts";
import { stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { parseTasks, type WrittenTask } from "../../scoring/task/task-text.ts";
import { suitePaths } from "../../suite/config/suite-paths.ts";
import { readTasks } from "../../suite/tasks/load-tasks.ts";

/** The field's value on its line: quoted either way, or plain. */
const VALUE = /(\breference_take["']?\s*:\s*)("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^\s,}](?:[^\s,}]| +[^\s,}#])*)/g;

/** None, unless the cassette is a suite's own. */
export function tasksReferringTo(cassette: string, take: string): WrittenTask[] {
  const real = realpathSync(cassette);
  const paths = suitePaths(dirname(cassette));
  if (!existsSync(paths.tasks) || !existsSync(paths.cassette) || realpathSync(paths.cassette) !== real) return [];
  return readTasks(paths.tasks).filter(({ task }) => task.reference_take === take);
}

/** Changes that one value in each task's file, and no other byte. It writes all the files or none. */
export function renameReferences(tasks: readonly WrittenTask[], name: string): void {
  const edits = Array.from(
    groupBy(tasks, ({ entry }) => entry.file),
    ([file, own]) => {
      const before = readBytes(file);
      return { file, before, after: renamedIn(file, before, own, name) };
    },
  );
  const written: typeof edits = [];
  try {
    for (const edit of edits) {
      writeAtomically(edit.file, edit.after);
      written.push(edit);
    }
  } catch (error) {
    for (const { file, before } of written) writeAtomically(file, before);
    throw error;
  }
}

function renamedIn(file: string, before: Buffer, tasks: readonly WrittenTask[], name: string): Buffer {
  const numbers = new Set(tasks.map(({ entry }) => entry.lineOf(["reference_take"])));
  const old = tasks[0]?.task.reference_take ?? "";
  const spellings = [old, JSON.stringify(old), `'${old.replaceAll("'", "''")}'`];
  const rename = (whole: string, key: string, value: string): string =>
    spellings.includes(value) ? key + JSON.stringify(name) : whole;
  const lines = decodeExactly(file, before).split(/(?<=\n|\r(?![\r\n]))/);
  const text = lines.map((line, index) => (numbers.has(index + 1) ? line.replace(VALUE, rename) : line)).join("");
  const encoding = encodingOf(before);
  const after = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
  if (encoding === "utf-16be") after.swap16();
  const wanted = parseTasks(file, before).map(({ task }) =>
    task.reference_take === old ? { ...task, reference_take: name } : task,
  );
  if (stringifyJson(parseTasks(file, after).map(({ task }) => task)) === stringifyJson(wanted)) return after;
  const cure = 'Write it on one line, as reference_take: "NAME", and try again';
  throw new RepriseError("task-invalid", `Nothing was renamed: ${file} spells its reference_take unusually. ${cure}.`);
}
