import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { dialStdio } from "../../../src/mcp/transport/stdio-upstream.ts";
import { BARE_ENV, jsonLines, reprise } from "../../support/cli.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { BIN, FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const [cwd, data] = [scratch(), scratch()];
const run = (...args) => reprise(args, { cwd });
const PROMPT = "Add up the north region in sales.csv, write the total to report.txt and tell me the figure.";
const DISTILL = ["distill", "own.cassette", "--prompt", PROMPT, "--answer", "answer.txt", "--expect", "1750"];

async function agent(args, total) {
  const caller = await Caller.connect(
    dialStdio({ command: process.execPath, args: [BIN, ...args], env: BARE_ENV, cwd }),
  );
  await caller.list("tools/list");
  await caller.callTool("read_text_file", { path: join(data, "sales.csv") });
  if (total) await caller.callTool("write_file", { path: join(data, "report.txt"), content: total });
  await caller.close();
}

beforeAll(async () => {
  writeFileSync(join(data, "sales.csv"), "region,amount\nnorth,1200\nsouth,310\nnorth,550\n");
  writeFileSync(join(cwd, "answer.txt"), "The total is 1,750.\r\n");
  await agent(
    ["record", "own.cassette", "--server", "fs", "--", process.execPath, FILESYSTEM_SERVER, data],
    "North: 1750",
  );
  await agent(["replay", "own.cassette", "--log", "run.cassette", "--take", "good"], "1750.00");
  await agent(["replay", "own.cassette", "--log", "run.cassette", "--take", "careless"]);
  await run(...DISTILL, "--id", "north", "--out", "north.yaml");
});

it("makes a suite that lints from a recording, with no file edited by hand", async () => {
  expect((await run("init", "suite", "--cassette", "own.cassette")).code).toBe(0);
  expect((await run(...DISTILL, "--suite", "suite")).code).toBe(0);
  expect(await run("lint", "suite")).toMatchObject({ code: 0, stdout: "1 task, 0 errors, 0 warnings\n" });

  const file = join("suite/tasks", readdirSync(join(cwd, "suite/tasks"))[0]);
  writeFileSync(
    join(cwd, file),
    readFileSync(join(cwd, file), "utf8").replace("tool_name: write_file", "tool_name: write_files"),
  );
  const { code, stdout } = await run("lint", "suite");
  expect(code).toBe(1);
  expect(stdout).toMatch(/^suite.tasks.+\.yaml:\d+: error: .*Did you mean "write_file"\? \[unknown-tool\]/);
});

it("adds a task with its take to a suite that lacks it, and overwrites nothing", async () => {
  expect((await run(...DISTILL, "--suite", "fresh", "--id", "north")).code).toBe(0);
  const [again, over, checked] = await Promise.all([
    run(...DISTILL, "--suite", "fresh", "--id", "north"),
    run(...DISTILL, "--out", "north.yaml"),
    run("check", "fresh/suite.cassette", "--task", "fresh"),
  ]);
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('already has a task "north"') });
  expect(over).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
  expect(checked.code).toBe(0);
});

it("checks each take, with the same bytes every time and the worst exit code", async () => {
  const check = (...more) => run("check", "run.cassette", "--task", "north.yaml", ...more);
  const [first, second, unanswered, careless] = await Promise.all([
    check("--json", "--answer", "answer.txt"),
    check("--json", "--answer", "answer.txt"),
    check("--take", "good"),
    check("--take", "careless"),
  ]);
  expect(jsonLines(first.stdout).map(({ take, verdict }) => `${take} ${verdict}`)).toEqual([
    "good pass",
    "careless fail",
  ]);
  expect([first.code, second.stdout]).toEqual([1, first.stdout]);
  expect(unanswered).toMatchObject({ code: 3, stdout: expect.stringContaining("Give it with --answer") });
  expect(careless.stdout).toMatch(/unmet +write +No call was made to fs\.write_file/);
});

it("lets a scripted model refine the draft", async () => {
  const minefields = [{ server_id: "fs", tool_name: "create_directory", reason: "No folder is asked for." }];
  const model = await scriptedModel([{ json: { minefields } }]);
  const flags = ["--model", "scripted", "--base-url", model.url];
  const refined = await reprise([...DISTILL, ...flags], { cwd, env: model.env }).finally(() => model.close());
  expect(refined).toMatchObject({ code: 0, stdout: expect.stringContaining("tool_name: create_directory") });
});

it("calibrates on a log", async () => {
  writeFileSync(join(cwd, "labels.csv"), "take,label\ngood,pass\ncareless,fail\n");
  const { code, stdout } = await run("calibrate", "run.cassette", "--labels", "labels.csv", "--task", "north.yaml");
  expect(code).toBe(0);
  expect(stdout).toMatch(/you: pass +0 +0 +1\nyou: fail +0 +1 +0\n[\s\S]*north +good +pass +inconclusive/);
});

it("points out a process per call, a take of another task, and a bad task file", async () => {
  writeCassette(join(cwd, "pieces.cassette"), (cassette) => {
    madeUpTake(cassette, { name: "other", taskId: "south" }).call("read", {}, "x");
    for (let piece = 0; piece < 3; piece++) madeUpTake(cassette).call("read", {}, "x");
  });
  writeFileSync(join(cwd, "bad.yaml"), "task_id: a\nprompt: b\ncheckpionts: []\n");
  const [pieces, other, bad] = await Promise.all([
    run("check", "pieces.cassette", "--task", "north.yaml", "--json"),
    run("check", "pieces.cassette", "--task", "north.yaml", "--take", "other"),
    run("check", "pieces.cassette", "--task", "bad.yaml"),
  ]);
  expect(pieces.stderr).toContain("a process per call");
  expect(jsonLines(pieces.stdout)).toHaveLength(3);
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining('opened for the task "south"') });
  expect(bad).toMatchObject({ code: 2, stderr: expect.stringMatching(/bad\.yaml:3: checkpionts: .*"checkpoints"/) });
});

it("warns that a take in which a call missed may make too easy a task", async () => {
  const args = [BIN, "replay", "own.cassette", "--log", "gap.cassette"];
  const caller = await Caller.connect(dialStdio({ command: process.execPath, args, env: BARE_ENV, cwd }));
  await caller.callTool("read_text_file", { path: join(data, "sales.csv") });
  await caller.callTool("read_text_file", { path: join(data, "other.txt") });
  await caller.close();
  const { stderr } = await run("distill", "gap.cassette", "--prompt", PROMPT, "--answer", "answer.txt");
  expect(stderr).toMatch(/fs\.read_text_file had no recorded answer, so the task cannot require it/);
});
