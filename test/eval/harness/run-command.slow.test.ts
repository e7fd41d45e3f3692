import { join } from "node:path";
import { expect, test } from "vitest";
import { runOptionsOf } from "../../../src/apps/cli/run-flags.ts";
import { reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { contents, recordedSuite, run } from "./sales-suite.ts";

const reportOf = async (...runs) => JSON.parse((await reprise(["report", ...runs, "--format", "json"])).stdout).agents;
const untimed = (agents) =>
  JSON.parse(JSON.stringify(agents, (key, value) => (/duration|_ms$|seconds/.test(key) ? undefined : value)));

test("the starter suite's reference passes faithfully, an idle agent never does, and shards add up to the whole", async () => {
  const [whole, shards] = [join(scratch(), "whole"), scratch()];
  const { code, stdout } = await reprise(["run", "starter", "--reference", "--min-pass", "1", "--out", whole]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("reference")]);
  expect(
    contents(whole).attempts.filter(({ calls, faithful_calls }) => calls === 0 || calls !== faithful_calls),
  ).toEqual([]);
  const sharded = ["run", "starter", "--reference", "--shard", "auto/2", "--out", join(shards, "part-{shard}")];
  for (const index of ["0", "1"]) await reprise(sharded, { env: { JOB_COMPLETION_INDEX: index } });
  const report = await reportOf(whole);
  expect(report).toMatchObject([{ k: 3, pass_hat_k: 1 }]);
  expect(untimed(await reportOf(join(shards, "part-1"), join(shards, "part-2")))).toEqual(untimed(report));

  const idle = await run({
    suite: "starter",
    agent: { name: "idle", settings: {}, attempt: async () => ({ answer: "" }) },
  });
  expect(new Set(Object.values(idle.verdicts))).toEqual(new Set(["fail"]));
});

test("--model runs the built-in agent, here on a scripted model, and counts its tokens", async () => {
  const model = await scriptedModel([
    { calls: [{ name: "fs__read_text_file", arguments: { path: "/sandbox/sales.csv" } }] },
    "1200",
  ]);
  const out = join(scratch(), "run");
  const flags = ["--model", "scripted", "--base-url", model.url, "--price", "1,10", "--task", "north", "-k", "1"];
  const { code, stderr } = await reprise(["run", await recordedSuite(), ...flags, "--out", out], { env: model.env });
  await model.close();
  expect(code, stderr).toBe(0);
  expect(contents(out).attempts).toMatchObject([
    { verdict: "pass", turns: 2, tokens: { input: 200, output: 20 }, cost: expect.closeTo(0.0004, 6) },
  ]);
});

test.each([
  [{ reference: undefined }, /exactly one of/],
  [{ agent: "a" }, /exactly one of/],
  [{ k: 0 }, /-k needs a whole number from 1/],
  [{ jobs: 1.5 }, /--jobs needs a whole number/],
  [{ timeout: 0 }, /--timeout needs seconds/],
  [{ shard: "1/2", saveBaseline: "b" }, /only some tasks/],
  [{ strategy: "random" }, /need --pool target/],
  [{ baseUrl: "http://127.0.0.1" }, /need --model/],
  [{ rest: ["node", "agent.js"] }, /one quoted value/],
])("the flags %o are refused", async (flags, message) => {
  const valid = {
    suite: "starter",
    out: "out",
    reference: true,
    mode: "replay",
    k: 3,
    timeout: 60,
    pool: "full",
    seed: "0",
    rest: [],
  };
  await expect(runOptionsOf({ ...valid, ...flags }, {})).rejects.toThrow(message);
});

test.each([
  ["starter", "record", /cannot change/],
  ["no-such-suite", "record", /no-such-suite does not exist/],
])("running %s in %s is refused", async (suite, mode, message) => {
  await expect(run({ suite, mode, agent: "reference" })).rejects.toThrow(message);
});
