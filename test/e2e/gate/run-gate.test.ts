import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GOOD, READ, recordedSuite, salesSuite, scriptedAgent } from "../../eval/harness/sales-suite.ts";
import { reprise } from "../../support/cli.ts";
import { FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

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

test("capture --model, here a scripted one, keeps a secret of the prompt out of the suite", async () => {
  const fs = { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] };
  const suite = salesSuite([], { servers: { fs }, sandbox: { copy: "world", local: ["fs"] } });
  const model = await scriptedModel([
    { calls: [{ name: "fs__read_text_file", arguments: { path: "sales.csv" } }] },
    "ANSWER: 1200",
  ]);
  const agent = ["--model", "scripted", "--base-url", model.url];
  const prompt = `What did the north sell? My key is ${model.key}`;
  const captured = await reprise(["capture", suite, "--id", "north", "--prompt", prompt, ...agent], { env: model.env });
  const gated = await reprise(["run", suite, ...agent, "-k", "1", "--min-pass", "1", "--out", scratch()], {
    env: model.env,
  });
  await model.close();
  expect([captured, gated]).toMatchObject([
    { code: 0, stdout: expect.stringContaining('Answer with "1200"') },
    { code: 0 },
  ]);
  for (const file of ["tasks/north.yaml", "suite.cassette"])
    expect(readFileSync(join(suite, file), "latin1")).not.toContain(model.key);
});
