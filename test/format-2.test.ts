/**
 * Files of format version 2, which every later release must open. A scripted agent added eggs to a list on a local server
 * and filed an issue on a replayed one. In the run's second attempt it gave the issue another title, which was assumed.
 */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, reprise } from "./support/cli.ts";
import { ROOT, scratch } from "./support/paths.ts";

const cwd = scratch();
cpSync(join(ROOT, "test/fixtures/format-2"), cwd, { recursive: true });

async function lines(command) {
  const { code, stdout, stderr } = await reprise(command.split(" "), { cwd });
  expect(code, stderr).toBe(0);
  return command.endsWith("--json") ? jsonLines(stdout) : [];
}

const CHANGE = { take: "eggs#1", target: "file:todo.txt", op: "changed", before: "milk", after: "milk, eggs" };

test.each(["eggs.cassette", "eggs.pack"])("%s holds its take's changes", async (file) => {
  expect(await lines(`show ${file} --changes --json`)).toEqual([CHANGE]);
});

test("the run's log says how each answer was served, and the pack's task scores it", async () => {
  const calls = (await lines("show run --json")).filter(({ tool }) => tool);
  expect(calls.map(({ served }) => served)).toEqual(["live", "exact", "live", "assumed"]);
  await lines("unpack eggs.pack --out suite");
  const verdicts = await lines("check run/run.cassette --task suite --json");
  expect(verdicts.map(({ verdict, assumed }) => [verdict, assumed])).toEqual([
    ["pass", undefined],
    ["pass", true],
  ]);
});

test("the pack runs with no server, on its recorded changes", async () => {
  await lines("run eggs.pack --no-local --reference -k 1 --min-pass 1 --out again");
  expect(await lines("show again --changes --json")).toEqual([CHANGE]);
});
