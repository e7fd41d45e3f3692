import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lintSuite } from "../../src/authoring/lint/lint-suite.ts";
import { simulateSuite } from "../../src/authoring/simulate/simulate-suite.ts";
import { chainLengthOf, serversOf } from "../../src/scoring/task/task-spec.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { loadTasks } from "../../src/suite/tasks/load-tasks.ts";
import { reprise, shownCalls } from "../support/cli.ts";
import { ROOT, scratch } from "../support/paths.ts";
import { play } from "./play.ts";
import { routesOf, STARTER } from "./recording.ts";
import { ROUTES } from "./routes.js";
import { tourOf } from "./tour.ts";

const tasks = loadTasks(STARTER);

/** With an empty PATH, no server, hook or git could start. */
async function run(...flags) {
  const out = join(scratch(), "run");
  const ran = await reprise(["run", "starter", "--out", out, ...flags], { env: { PATH: "" } });
  expect(ran.code, ran.stderr).toBe(0);
  const report = JSON.parse((await reprise(["report", out, "--format", "json"])).stdout);
  return { out, report, figures: report.agents[0] };
}

test("it has two tasks in each of 15 categories, on four servers, with short and long chains, a third writing", () => {
  const sizes = [...new Set(tasks.map(({ category }) => category))].map(
    (name) => tasks.filter(({ category }) => category === name).length,
  );
  expect(sizes).toEqual(Array(15).fill(2));
  expect(new Set(tasks.flatMap(serversOf))).toEqual(new Set(["docs", "archive", "memory", "git"]));
  const lengths = tasks.map(chainLengthOf);
  expect(lengths).toEqual(tasks.map(({ task_id }) => ROUTES[task_id].reference.calls.length));
  expect([Math.min(...lengths), Math.max(...lengths)]).toEqual([1, 9]);
  expect(tasks.filter(({ tags }) => tags.includes("write")).length).toBeGreaterThanOrEqual(tasks.length / 3);
});

test("it is under 5 MB and names no folder of the machine that recorded it", () => {
  const files = readdirSync(STARTER, { recursive: true })
    .map((name) => join(STARTER, name))
    .filter((path) => statSync(path).isFile());
  expect(files.reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThan(5_000_000);
  const local = /\/(?:home|Users|root|tmp|var\/folders)\/|node_modules|reprise-sandboxes/;
  expect(files.filter((path) => local.test(readFileSync(path, "latin1")))).toEqual([]);
});

test("lint finds nothing", async () => {
  expect((await lintSuite(STARTER)).findings).toEqual([]);
});

test("in replay each right route passes and each slip fails, on faithful answers", async () => {
  const stage = await openStage({ source: STARTER, mode: "replay" });
  try {
    for (const { task_id: taskId } of tasks) {
      for (const { name, route, deserves } of routesOf(taskId)) {
        const verdict = await play(await stage.openTake({ taskId }), route);
        expect(verdict, name).toMatchObject({ verdict: deserves, faithful: true });
      }
    }
  } finally {
    await stage.close();
  }
});

test("the reference has pass^3 = 1 offline with every answer faithful, and two runs give the same report", async () => {
  const [first, second] = [await run("--reference"), await run("--reference")];
  expect(first.figures).toMatchObject({ tasks: 30, k: 3, pass_hat_k: 1 });
  const served = new Set((await shownCalls(first.out)).map(({ served }) => served));
  expect(served).toEqual(new Set(["exact", "fault"]));
  expect(second.report).toEqual(first.report);
});

test.each([
  ["whose calls are all served", []],
  [
    "some of whose calls miss",
    [{ server: "docs", tool: "search_files", args: { path: ".", pattern: "*.{odd,glob}" } }],
  ],
])("an agent that pastes every file, %s, passes no task and fails at least 27", async (_, first) => {
  const reads = tourOf(join(STARTER, "world")).calls.filter(({ tool }) => tool === "read_text_file");
  const route = {
    calls: [...first, ...reads, { server: "memory", tool: "read_graph", args: {} }],
    answer: (texts) => texts.join("\n"),
  };
  const stage = await openStage({ source: STARTER, mode: "replay" });
  const verdicts = [];
  try {
    for (const { task_id: taskId } of tasks)
      verdicts.push((await play(await stage.openTake({ taskId }), route)).verdict);
  } finally {
    await stage.close();
  }
  expect(verdicts).not.toContain("pass");
  expect(verdicts.filter((verdict) => verdict === "fail").length).toBeGreaterThanOrEqual(27);
});

test("an idle agent fails every task", async () => {
  const { figures } = await run("--agent", "/bin/sh -c :", "-k", "1");
  expect(figures).toMatchObject({ tasks: 30, pass_at_k: 0, pass_hat_k_upper: 0 });
});

test.each([
  ["hasty", "0.5, 0.5"],
  ["careless", "1, 0.5"],
])("the scripted %s agent has pass@3 and pass^3 of %s on two tasks", async (flaw, expected) => {
  const agent = `"${process.execPath}" "${join(ROOT, "test/starter/scripted-agent.js")}" ${flaw}`;
  const { figures } = await run("--agent", agent, "--task", "lead-time", "--task", "north-total");
  expect(`${figures.pass_at_k}, ${figures.pass_hat_k}`).toBe(expected);
});

test("its simulator ships with what is measured on today's cassette", async () => {
  const shipped = JSON.parse(readFileSync(join(STARTER, "simulators/memory.fidelity.json"), "utf8"));
  const measured = [];
  for await (const one of simulateSuite(STARTER, { threshold: 0.9, repairs: 0, save: false })) measured.push(one);
  expect(measured).toEqual([["memory", { fidelity: shipped }]]);
});

test("a file written in other words, by the relative path that the prompt gives, passes", async () => {
  const stage = await openStage({ source: STARTER, mode: "replay" });
  const calls = [
    { server: "docs", tool: "read_text_file", args: { path: "sales/2026-q3.csv" } },
    { server: "docs", tool: "write_file", args: { path: "reports/north-q3.txt", content: "North: 12655 EUR" } },
  ];
  const take = await stage.openTake({ taskId: "north-total" });
  const verdict = await play(take, { calls, answer: "Done." }).finally(() => stage.close());
  expect(verdict.verdict).toBe("pass");
});
