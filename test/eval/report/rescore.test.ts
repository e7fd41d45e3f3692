import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { reviewTask } from "../../../src/suite/reviews.ts";
import { reprise } from "../../support/cli.ts";
import { GOOD, NORTH, planned, READ, recordedSuite, run, writeTask } from "../harness/sales-suite.ts";

const agentOf = async (...args) =>
  JSON.parse((await reprise(["report", ...args, "--format", "json"])).stdout).agents[0];

it("scores a run again by its edited tasks, and leaves the run as it was", async () => {
  const suite = await recordedSuite();
  const { out } = await run({ suite, agent: planned({ ...GOOD, north: [READ, { say: "1.2k" }] }) });
  const stored = readFileSync(join(out, "attempts.jsonl"));
  const before = await agentOf(out);
  expect(before.pass_hat_k).toBe(0.5);
  expect(await agentOf(out, "--rescore")).toEqual(before);

  const said = { ...NORTH.checkpoints[1], predicate: { contains_any: ["1200", "1.2k"] } };
  writeTask(suite, { ...NORTH, prompt: "Another question.", checkpoints: [NORTH.checkpoints[0], said] });
  rmSync(join(suite, "tasks/total.json"));
  expect(await agentOf(out, "--rescore")).toMatchObject({
    tasks: 2,
    pass_hat_k: 1,
    notices: [expect.stringMatching(/"north" has another prompt/), expect.stringMatching(/"total" is no longer/)],
  });

  reviewTask(suite, "total", "rejected");
  renameSync(suite, `${suite}-moved`);
  expect(await reprise(["report", out, "--rescore"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--suite"),
  });
  expect(await agentOf(out, "--rescore", "--suite", `${suite}-moved`)).toMatchObject({ tasks: 1, pass_hat_k: 1 });
  expect(readFileSync(join(out, "attempts.jsonl"))).toEqual(stored);
});

it("gives the same report for real shards as for the whole run", async () => {
  const options = { suite: await recordedSuite(), agent: planned({ ...GOOD, "north#2": [] }), k: 2 };
  const shards = [];
  for (const index of [1, 2, 3]) shards.push((await run({ ...options, shard: { index, count: 3 } })).out);
  const whole = await reprise(["report", (await run(options)).out]);
  expect(whole.stdout).toMatch(/planned +2 +2 +50.0%/);
  expect(await reprise(["report", ...shards])).toEqual(whole);
});

it("does not count a judge's verdict on claims that have since been edited", async () => {
  const suite = await recordedSuite();
  const claiming = (claim) => writeTask(suite, { ...NORTH, checkpoints: [], ordering: [], claims: [claim] });
  claiming("The north sold 1200.");
  const { out } = await run({ suite, agent: planned(GOOD) });
  const judgment = { format: 1, take: "north#1", task_id: "north", model: "m", verdict: "pass", coverage: 1 };
  const empty = { claims: [], failure_modes: [], second_opinions: [] };
  writeFileSync(join(out, "judgments.jsonl"), `${JSON.stringify({ ...judgment, ...empty })}\n`);
  expect(await agentOf(out, "--rescore")).toMatchObject({ pass_hat_k: 1, judged_verdicts: 1 });
  claiming("The north sold 9999.");
  expect(await agentOf(out, "--rescore")).toMatchObject({
    verdicts: { pass: 1, inconclusive: 1 },
    judged: [],
    notices: [expect.stringContaining("edited after it was judged")],
  });
});
