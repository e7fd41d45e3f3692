import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reasonOf } from "../../../src/eval/report/attempt-reason.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { verdictText } from "../../../src/scoring/check/verdict-text.ts";
import { RAW_SERVER, scratch } from "../../support/paths.ts";
import { NORTH, planned, READ, recordedSuite, run, salesSuite, TOTAL, writeTask } from "./sales-suite.ts";

test("--fresh deletes nothing in a folder that is no run", async () => {
  const out = scratch();
  writeFileSync(join(out, "run.json"), '{"mine": true}');
  await expect(run({ suite: "starter", agent: "reference", out, fresh: true })).rejects.toThrow(/run.json/);
  expect(readFileSync(join(out, "run.json"), "utf8")).toBe('{"mine": true}');
});

test.each([
  [
    "a live call that hangs is the server's fault",
    "get_never",
    { verdict: "error", error: expect.stringContaining('Server "raw" left') },
  ],
  ["an agent that dawdles after its calls has timed out", "echo", { verdict: "fail", ended: "timeout" }],
])("%s", async (_, tool, expected) => {
  const task = { ...NORTH, checkpoints: NORTH.checkpoints.slice(1) };
  const suite = salesSuite([task], { servers: { raw: { command: process.execPath, args: [RAW_SERVER] } } });
  const attempt = async ({ take, signal }) => {
    (await Caller.connect(take.dial("raw"))).callTool(tool, {}).catch(() => {});
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    return {};
  };
  const { attempts } = await run({
    suite,
    mode: "live",
    timeoutS: 1.5,
    agent: { name: "waiting", settings: {}, attempt },
  });
  expect(attempts).toMatchObject([expected]);
});

test("a wrong write that missed is named as such, unless a gap came before it", async () => {
  const suite = await recordedSuite();
  const write = { ...TOTAL.checkpoints[1], arg_predicate: { must_match: { content: { contains: "1750" } } } };
  writeTask(suite, { ...TOTAL, checkpoints: [write] });
  const wrong = ["fs__write_file", { path: "@/report.txt", content: "999" }];
  const plan = { "total#1": [READ, wrong], "total#2": [["fs__read_text_file", { path: "@/notes.txt" }], wrong] };
  const { attempts } = await run({ suite, agent: planned(plan), strict: true, k: 2 });
  const [plain, misled] = attempts.filter(({ task_id }) => task_id === "total");
  for (const textOf of [reasonOf, verdictText]) {
    expect(textOf(plain)).toMatch(/Write #\d+ is not what the task asks for.*"999"/s);
    expect(textOf(misled)).toContain("may not be at fault");
  }
});
