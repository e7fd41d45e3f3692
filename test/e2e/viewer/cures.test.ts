// A cure is followed here just as the page prints it.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import {
  GOOD,
  planned,
  READ,
  recordedSuite,
  run,
  scriptedAgent,
  TOTAL,
  writeTask,
} from "../../eval/harness/sales-suite.ts";
import { BARE_ENV, reprise } from "../../support/cli.ts";
import { BIN, scratch } from "../../support/paths.ts";
import { pages, shows } from "./pages.ts";

const { served, servedIn, open } = pages();
const CURE = '[aria-label="Cure"]';

it("cures a gap in a run on a pack, by way of a copy", async () => {
  const cwd = scratch();
  await reprise(["pack", await recordedSuite(), "--out", "the sales.pack"], { cwd });
  const agent = scriptedAgent({ north: [["fs__read_text_file", { path: "@/sales.csv", tail: 5 }], { say: "1200" }] });
  const runOn = (suite) =>
    reprise(
      ["run", suite, "--task", "north", "--agent", agent, "--name", "mine", "-k", "1", "--strict", "--out", "run"],
      { cwd },
    );
  await runOn("the sales.pack");
  const { page } = await open(`${await servedIn(cwd, "run")}#/attempt?of=mine&task=north&attempt=1`);
  await shows(page, ".cause", "a gap in the cassette");
  await shows(page, CURE, "reprise unpack");
  const cure = page.locator(CURE).first();
  for (const command of await cure.locator("code").allTextContents()) {
    const script = `reprise() { "${process.execPath}" "${BIN}" "$@"; }; ${command}`;
    await promisify(execFile)("sh", ["-c", script], { cwd, env: BARE_ENV });
  }
  const [, copy] = /again, with (\S+) as its suite/.exec(await cure.textContent());
  expect(await runOn(copy)).toMatchObject({ code: 0 });
  await shows(page, ".badge.large", "pass");
});

it("says to start over after a cure that edits the config", async () => {
  const [suite, out] = [await recordedSuite(), join(scratch(), "run")];
  const agent = scriptedAgent({ north: [[READ[0], { ...READ[1], request_id: "7f3a" }], { say: "1200" }] });
  const args = [
    "run",
    suite,
    "--task",
    "north",
    "--agent",
    agent,
    "--name",
    "mine",
    "-k",
    "1",
    "--strict",
    "--out",
    out,
  ];
  await reprise(args);
  const { page } = await open(`${await served(out)}#/attempt?of=mine&task=north&attempt=1`);
  const cure = await page.locator(CURE, { hasText: "under tools:" }).first().textContent();
  const [, tool, rule] = /under tools: in \S+, "(.+?)": \{ ignore: (\[.*?\]) \}/.exec(cure);
  const config = join(suite, "reprise.yaml");
  const tools = { [tool]: { ignore: JSON.parse(rule) } };
  writeFileSync(config, JSON.stringify({ ...JSON.parse(readFileSync(config, "utf8")), tools }));
  expect(await reprise([...args, /again, and add (--\w+)/.exec(cure)[1]])).toMatchObject({ code: 0 });
  await shows(page, ".badge.large", "pass");
});

it.each([
  [{ nothing_else: true }, "Cause: the agent"],
  [{}, "Cause: probably the agent"],
])("blames the agent for a plainly wrong write that missed, in a task with %j", async (more, cause) => {
  const suite = await recordedSuite();
  const write = { ...TOTAL.checkpoints[1], arg_predicate: { must_match: { content: { contains: "1750" } } } };
  writeTask(suite, { ...TOTAL, checkpoints: [write], ...more });
  const wrong = ["fs__write_file", { path: "@/report.txt", content: "999" }];
  const { out } = await run({ suite, strict: true, agent: planned({ ...GOOD, total: [READ, wrong] }) });
  const { page, faults } = await open(`${await served(out)}#/attempt?of=planned&task=total&attempt=1`);
  await shows(page, ".cause", cause);
  await shows(page, ".outcome .diff .asked", 'content is "999"');
  await shows(page, ".inspector .card-head", "miss");
  expect(await page.locator("main").textContent()).not.toContain("may not be at fault");
  expect(faults).toEqual([]);
});
