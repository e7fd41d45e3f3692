import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RunReader } from "../../../src/eval/run/run-reader.ts";
import { madeUpAttempt, madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";

test("the last result of an attempt stands, across chunks and with any text in its id", () => {
  const tasks = Array.from({ length: 600 }, (_, index) => ({ task_id: `é読🎉\u2028\n${index}` }));
  const reader = RunReader.open(madeUpRun(scratch(), { tasks }));
  const [first] = reader.tasks();
  const later = JSON.stringify(madeUpAttempt(first, 2, { verdict: "fail", added_later: true }));
  appendFileSync(join(reader.folder, "attempts.jsonl"), `${later}\n${later.slice(0, 40)}`);
  const attempts = [...reader.attempts()];
  expect(new Set(attempts.map(({ task_id }) => task_id))).toEqual(new Set(tasks.map(({ task_id }) => task_id)));
  expect([attempts.length, attempts.at(-1)]).toMatchObject([1800, { attempt: 2, verdict: "fail", added_later: true }]);
});

test("a checkout's CRLF and an editor's BOM change nothing", () => {
  const folder = madeUpRun(scratch(), { tasks: 2 });
  const read = () => [RunReader.open(folder)].map((run) => [run.manifest, [...run.tasks()], [...run.attempts()]]);
  const before = read();
  for (const path of ["run.json", "tasks.jsonl", "attempts.jsonl"].map((name) => join(folder, name)))
    writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  expect(read()).toEqual(before);
});

test("a folder that is no run, or a damaged one, is named with the cause", () => {
  expect(() => RunReader.open(scratch())).toThrow(/has no run.json/);
  const folder = madeUpRun(scratch(), { tasks: 1, result: (_, attempt) => (attempt === 2 ? { verdict: "good" } : {}) });
  expect(() => [...RunReader.open(folder).attempts()]).toThrow(/attempts.jsonl, line 2, is damaged \(verdict/);
});

test.each([
  ["cut short", (text) => text.slice(0, -20), 2],
  ["saved without its last newline", (text) => text.trimEnd(), 2],
  ["emptied", () => "", 0],
])("a list of tasks that was %s is refused, not read as a smaller run", (_, change, found) => {
  const folder = madeUpRun(scratch(), { tasks: 3 });
  const path = join(folder, "tasks.jsonl");
  writeFileSync(path, change(readFileSync(path, "utf8")));
  expect(() => [...RunReader.open(folder).tasks()]).toThrow(`whole lines for ${found} of its 3 tasks`);
});
