import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { reprise } from "../../support/cli.ts";
import { RAW_SERVER, scratch } from "../../support/paths.ts";
import { GOOD, NORTH, READ, recordedSuite, run, salesSuite, scriptedAgent } from "./sales-suite.ts";

test("a changed agent is warned of when nothing runs, and caught by --fresh and the baseline", async () => {
  const [suite, out, baseline] = [await recordedSuite(), scratch(), join(scratch(), "baseline.txt")];
  const agent = scriptedAgent({ ...GOOD, total: [READ] });
  const gate = (...flags) => reprise(["run", suite, "--agent", agent, "-k", "1", "--out", out, ...flags]);
  const gated = ["--baseline", baseline, "--fail-on-regression"];
  expect(await gate(...gated)).toMatchObject({ code: 2, stderr: expect.stringContaining("--save-baseline") });
  expect(existsSync(join(out, "run.json"))).toBe(false);
  const first = await gate("--fresh", "--save-baseline", baseline);
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining("did not affect the exit code") });

  writeFileSync(/"([^"]*plan.json)"/.exec(agent)[1], JSON.stringify({ ...GOOD, north: [READ, { say: "550" }] }));
  writeFileSync(join(out, "notes.txt"), "mine");
  expect(await gate(...gated)).toMatchObject({ code: 0, stderr: expect.stringMatching(/Nothing ran.*--fresh/) });
  expect(await gate("--seed", "1")).toMatchObject({ code: 2, stderr: expect.stringContaining("Add --fresh") });
  const fresh = await gate(...gated, "--fresh", "--seed", "1");
  expect(fresh).toMatchObject({ code: 1, stdout: expect.stringMatching(/^.*1 task regressed\n +Regressed: north/) });
  expect(readFileSync(join(out, "notes.txt"), "utf8")).toBe("mine");
  expect((await gate(...gated, "--fresh", "--shard", "2/2")).code).toBe(0);
  expect((await gate(...gated, "--fresh", "--task", "total")).code).toBe(3);
});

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
