import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { lintSuite } from "../../../src/authoring/lint/lint-suite.ts";
import { addTask, suiteToExtend } from "../../../src/authoring/tasks/add-task.ts";
import { distillTakes } from "../../../src/authoring/tasks/distill-takes.ts";
import { CassetteReader } from "../../../src/cassette/cassette-reader.ts";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { reprise } from "../../support/cli.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { scratch } from "../../support/paths.ts";

const PROMPT = "Whom do I write to about the lease?";

function recorded(answer?: string) {
  const cwd = scratch();
  writeCassette(join(cwd, "a.cassette"), (cassette) => {
    madeUpTake(cassette, { name: "ref" }).call("read", { path: "lease.txt" }, "Rent: 2250\nContact: ida.berg@quay.org");
    cassette.updateTake(cassette.take("ref"), { answer });
  });
  return cwd;
}

async function distillIn(cwd, request) {
  const [cassette, suite] = [CassetteReader.open(join(cwd, "a.cassette")), await suiteToExtend(join(cwd, "suite"))];
  try {
    const { task, takes, warnings } = await distillTakes(cassette, { prompt: PROMPT, suite, ...request });
    addTask(suite, task, cassette, takes);
    return { task, warnings };
  } finally {
    cassette.close();
  }
}

it("prints the facts that it took from prose, and names --expect", async () => {
  const { warnings } = await distillIn(recorded("Write to ida.berg@quay.org about the 2250."), {});
  expect(warnings).toEqual([expect.stringMatching(/"ida.berg@quay.org", "2250".*--expect/)]);
});

it("takes --expect with no final message, and dates the task by the user's own day", async () => {
  const cwd = recorded();
  const days = [];
  for (const TZ of ["Etc/GMT-14", "Etc/GMT+12"]) {
    const args = [
      "distill",
      "a.cassette",
      "--prompt",
      PROMPT,
      "--expect",
      "ida.berg@quay.org",
      "--out",
      `${days.length}.json`,
    ];
    expect((await reprise(args, { cwd, env: { TZ } })).code).toBe(0);
    const task = JSON.parse(readFileSync(join(cwd, `${days.length}.json`), "utf8"));
    expect(task.answer).toEqual(["ida.berg@quay.org"]);
    days.push(task.now);
  }
  expect(days[0] > days[1]).toBe(true);
});

it("refuses a fact that the reference does not give", async () => {
  await expect(distillIn(recorded("ANSWER: 2250"), { expect: ["2520"] })).rejects.toThrow(
    /lacks "2520"[\s\S]*--expect/,
  );
});

it("adds the original beside a take that was redacted since, and says so", async () => {
  const cwd = recorded();
  await distillIn(cwd, { id: "rent" });
  writeFileSync(join(cwd, "suite/reprise.yaml"), "name: leases\n");
  const redacted = await reprise(["redact", "suite", "--personal"], { cwd });
  expect(redacted.code, redacted.stderr).toBe(0);
  const { warnings } = await distillIn(cwd, { id: "contact", expect: ["ida.berg@quay.org"] });
  expect(warnings).toEqual([expect.stringContaining('Run "reprise redact" again')]);
  expect((await lintSuite(join(cwd, "suite"))).findings).toEqual([]);
});
