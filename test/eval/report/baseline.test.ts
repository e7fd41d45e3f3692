import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { render } from "../../../src/apps/cli/render-report.ts";
import { against, regressionExit } from "../../../src/eval/report/baseline.ts";
import { loadBaseline, saveBaseline } from "../../../src/eval/report/baseline-file.ts";
import { loadRun } from "../../../src/eval/report/load-run.ts";
import { openRuns } from "../../../src/eval/report/shards.ts";
import { summarize } from "../../../src/eval/report/summary.ts";
import { reprise } from "../../support/cli.ts";
import { madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";
import { runOf } from "./marked-run.ts";

const loaded = (folder) => loadRun(openRuns([folder])[0]);

function fileOf(content) {
  const path = join(scratch(), "baseline.txt");
  writeFileSync(path, content);
  return path;
}

test.each([
  ["nothing changed", ["pp", "pp", "pf"], 0],
  ["a known failure got worse, and a new task fails", ["pp", "pp", "ff", "ff"], 0],
  ["one task is gained and another lost", ["pf", "pp", "pp"], 1],
  ["one is lost and one undecided", ["pi", "fp", "pf"], 1],
  ["one is undecided", ["pp", "pi", "pf"], 3],
  ["one lacks an attempt", ["pp", "p-", "pf"], 3],
  ["one is absent", ["pp"], 3],
  ["only the known failure is absent", ["pp", "pp"], 0],
  ["the known failure has an error", ["pp", "pp", "ef"], 4],
  ["one is lost, with an error", ["fe", "pp", "pf"], 4],
])("the gate, when %s", async (_, rows, code) => {
  const baseline = await loadBaseline(runOf(["pp", "pp", "pf"]));
  const { agents, baseline: comparisons } = summarize([(await loaded(runOf(rows))).results], { baseline });
  expect(regressionExit(comparisons[0], agents[0].verdicts.error)).toBe(code);
});

test("text, Markdown and JUnit lead with what regressed and why", async () => {
  const baseline = await loadBaseline(fileOf("task-1: failed\ntask-2: solved\ntask-3: solved\ngone: solved"));
  const run = await loaded(
    runOf(["f", "p", "f", "f"], "a", { checkpoints: [{ id: "c", passed: false, reason: "No." }] }),
  );
  const as = (format) => render(format, [run], summarize([run.results], { baseline }));
  const lead = 'a against the baseline: 1 task regressed, 1 task not run\\s+Regressed: task-3: fail. Unmet "c": No.';
  expect(await as("text")).toMatch(new RegExp(`^${lead}`));
  expect(await as("md")).toMatch(new RegExp(`^### ${lead}`));
  expect(await as("text")).toContain("New, so they decide nothing (1 task): task-4 (not solved)");
  const cases = [...(await as("junit")).matchAll(/<testcase .*? name="(.*?)".*\n(?:.*<(\w+) message="([^:]*))?/g)];
  expect(cases.map((found) => found.slice(1).join(" ").trim())).toEqual([
    "task-3 failure Regressed",
    "gone error Not run",
    "task-1 skipped Not solved in the baseline either",
    "task-2",
    "task-4 skipped New",
  ]);
});

test("a saved baseline gives back any id, however an editor saves it", async () => {
  const ids = ["task-10", "task-2", "# a: b", '"q"\n\u2028\u001b', "__proto__", "<<<<<<< x", "日本"];
  const { results } = await loaded(madeUpRun(scratch(), { tasks: ids.map((task_id) => ({ task_id })) }));
  const path = join(scratch(), "baseline.json");
  saveBaseline(path, results);
  const text = readFileSync(path, "utf8");
  expect(text).toContain("\ntask-2: solved\ntask-10: solved\n");
  for (const saved of [text, Buffer.from(`\ufeff${text.replaceAll("\n", " \r\n\r\n")}`, "utf16le")])
    expect(against(await loadBaseline(fileOf(saved)), results)).toMatchObject({ held: ids.length, new: [] });
});

test.each([
  ["", /lists no task/],
  ["a: solved\n<<<<<<< HEAD\n", /:2: a merge conflict/],
  ["a: sloved", /Did you mean "solved"/],
  ["a: solved\na: failed", /listed twice/],
  ['{"format":1,"agents":[]}', /must be "TASK: OUTCOME"/],
  ["# Reprise baseline, format 2.\na: solved", /newer Reprise/],
])("the baseline %j is refused", async (text, message) => {
  await expect(loadBaseline(fileOf(text))).rejects.toThrow(message);
});

test("an unfinished run is no baseline", async () => {
  const [run, path] = [runOf(["pe"]), join(scratch(), "baseline.txt")];
  await expect(loadBaseline(run)).rejects.toThrow(/1 attempt with an error/);
  const { results } = await loaded(run);
  expect(() => saveBaseline(path, results)).toThrow(/was not saved/);
  expect(existsSync(path)).toBe(false);
});

test("report saves a baseline from shards, gates on it, and keeps it when the gate is red", async () => {
  const sharded = (...verdicts) => {
    const folder = scratch();
    for (const [index, verdict] of verdicts.entries()) {
      const manifest = { shard: { index: index + 1, count: 2 }, tasks: { count: 2, hash: "h" } };
      madeUpRun(join(folder, `${index}`), { tasks: [{ task_id: `t${index}` }], manifest, result: () => ({ verdict }) });
    }
    return folder;
  };
  const path = join(scratch(), "baseline.txt");
  const gate = (run, ...more) => reprise(["report", run, "--baseline", path, "--fail-on-regression", ...more]);
  const first = sharded("fail", "pass");
  expect(await gate(first)).toMatchObject({ code: 2, stderr: expect.stringContaining(`--save-baseline ${path}`) });
  expect((await reprise(["report", first, "--save-baseline", path])).code).toBe(0);
  const outcomes = await Promise.all([
    gate(first),
    gate(sharded("pass", "fail"), "--save-baseline", path),
    gate(sharded("fail")),
  ]);
  expect(outcomes.map(({ code }) => code)).toEqual([0, 1, 3]);
  expect(outcomes[0].stderr).toContain("did not affect the exit code");
  expect(readFileSync(path, "utf8")).toMatch(/\nt0: failed\nt1: solved\n$/);
});
