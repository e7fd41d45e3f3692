// The page must show what was really said, and open on the thing that matters.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import {
  GOOD,
  NORTH,
  planned,
  READ,
  recordedSuite,
  run,
  scriptedAgent,
  writeTask,
} from "../../eval/harness/sales-suite.ts";
import { BARE_ENV, reprise } from "../../support/cli.ts";
import { madeUpRun } from "../../support/made-up-run.ts";
import { BIN, scratch } from "../../support/paths.ts";
import { pages, shows, texts, visit } from "./pages.ts";

const { served, filed, open } = pages();
const FORMS = [
  ["served", served],
  ["as a file", filed],
];
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const at = (task, attempt = 1) => `attempt?of=planned&task=${task}&attempt=${attempt}`;

/** A run whose one attempt has an answer of each awkward kind. */
function awkwardRun() {
  const folder = madeUpRun(scratch(), { tasks: 1, manifest: { k: 1 } });
  const text = (said) => ({ type: "text", text: said });
  // A PNG may have bytes after its end.
  const data = Buffer.concat([
    Buffer.from(PIXEL, "base64"),
    Buffer.from("cat".repeat(60_000), "base64"),
    Buffer.alloc(99),
  ]);
  const answers = {
    many: { content: Array.from({ length: 60 }, (_, index) => text(`block ${index + 1}.`)) },
    photo: { content: [{ type: "image", mimeType: "image/png", data: data.toString("base64") }] },
    version: { content: [text('{"10": 1.10, "2": "Z\\u00fcrich cat"}')], structuredContent: { content: "the same" } },
    slow: undefined,
  };
  writeCassette(join(folder, "run.cassette"), (log) => {
    const take = log.startTake({ origin: "record", name: "task-1#1" });
    const place = { take: take.id, connection: log.openConnection({ take: take.id, server: "s" }).id };
    const append = (kind, exchange, body, served?) =>
      log.append({ ...place, kind, exchange, bytes: Buffer.from(`{"jsonrpc":"2.0",${body}}`), served });
    for (const [name, result] of Object.entries(answers)) {
      const request = append(
        "request",
        0,
        `"id":1,"method":"tools/call","params":{"name":"${name}","arguments":{"v":2.50}}`,
      );
      if (result) append("answer", request, `"id":1,"result":${JSON.stringify(result)}`, "live");
      else append("client", request, '"method":"notifications/cancelled","params":{"requestId":1}');
    }
    log.endTake(take, {});
  });
  return folder;
}

it.each(FORMS)("shows answers as they were given, and searches what a person reads, %s", async (_, form) => {
  const { page, faults } = await open(`${await form(awkwardRun())}#/cassette?tab=calls`);
  const choose = (name) => page.locator("a.call", { hasText: name }).click();
  await choose("many");
  await page.getByRole("button", { name: /50 of 60 blocks/ }).click();
  await shows(page, ".inspector", "block 60.");
  await choose("photo");
  await expect.poll(() => page.locator("img.picture").evaluate((image) => image.naturalWidth)).toBe(1);
  expect(await page.locator(".inspector").textContent()).not.toContain("iVBOR");
  await choose("version");
  await texts(page, ".inspector .json-leaf").toEqual(["v: 2.50", "10: 1.10", '2: "Zürich cat"']);
  await choose("slow");
  await shows(page, ".inspector .card-head", "cancelled");

  const finds = async (words, names) => {
    await page.getByRole("searchbox").fill(words);
    await page.getByRole("searchbox").press("Enter");
    await texts(page, "a.call .call-name").toEqual(names.map((name) => `s ${name}`));
  };
  await finds("content", []);
  await finds("cat", ["version"]);
  await finds('"block 57" many', ["many"]);
  await finds("ZÜRICH  version ", ["version"]);
  await texts(page, "a.call mark").toEqual(["version", "Zürich"]);
  await choose("version");
  await shows(page, ".inspector .json-string mark", "Zürich");
  await visit(page, "cassette?tab=calls&served=cancelled");
  await texts(page, "a.call .call-name").toEqual(["s slow"]);
  expect(faults).toEqual([]);
});

it("opens on the call that bears on the verdict, and on the part of it that differs", async () => {
  const suite = await recordedSuite();
  const long = (end) => ["fs__read_text_file", { path: `@/${"very/".repeat(200)}${end}.csv` }];
  await run({ suite, mode: "record", task: ["north"], agent: planned({ north: [long("recorded"), ...GOOD.north] }) });
  const list = ["fs__list_allowed_directories", {}];
  const said = { ...NORTH.checkpoints[1], predicate: { contains_all: ["elsewhere"] } };
  writeTask(suite, { ...NORTH, task_id: "total", checkpoints: [said] });
  const plan = {
    "north#1": [list, READ, { say: "550" }],
    "north#2": [long("asked"), { say: "No such file." }],
    total: [READ, { say: "550" }],
  };
  await run({ suite, mode: "extend", task: ["north"], agent: planned({ north: plan["north#1"] }) });
  const { out } = await run({ suite, agent: planned(plan), k: 2 });
  const { page, faults } = await open(`${await served(out)}#/${at("north")}`);
  await shows(page, ".inspector", "north,1200");
  await visit(page, at("north", 2));
  await shows(page, ".inspector .diff .asked", "very/asked.csv");
  await shows(page, ".inspector .diff .recorded", "very/recorded.csv");
  await visit(page, at("total"));
  await shows(page, "h1", "total");
  expect(await page.locator(".inspector").count()).toBe(0);
  await visit(page, "tasks?only=unfaithful");
  await texts(page, "a.task strong").toEqual(["north"]);
  expect(faults).toEqual([]);
});

it("compares agents whose long names differ at the end, and opens a lost task on its failure", async () => {
  const [before, after] = ["one", "two"].map((end) => `a-very-long-name-of-a-provider/its-newest-model-2026-${end}`);
  const results = [{ verdict: "inconclusive" }, { verdict: "fail" }, {}];
  const runs = [
    madeUpRun(scratch(), { tasks: 1, manifest: { agent: before } }),
    madeUpRun(scratch(), { tasks: 1, manifest: { agent: after }, result: (_, attempt) => results[attempt - 1] }),
  ];
  const { page, faults } = await open(await served(...runs));
  const clipped = (selector) =>
    page
      .locator(selector)
      .evaluateAll((all) =>
        all.map((one) => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight + 2),
      );
  await page.getByRole("link", { name: "1 flipped" }).waitFor();
  expect(await clipped(".standings tbody th, .heat thead th")).toEqual(Array(6).fill(false));
  await page.getByRole("link", { name: "1 flipped" }).click();
  await shows(page, ".caption", "1 lost");
  expect(await clipped(".head .agent")).toEqual([false, false]);
  expect(await page.locator("a.task").getAttribute("href")).toMatch(/attempt=2$/);
  await page.getByLabel("Agent", { exact: true }).selectOption(before);
  await expect.poll(() => page.getByLabel("Flipped against").inputValue()).toBe("");
  expect(page.url()).not.toContain("against");
  expect(faults).toEqual([]);
});

it("follows a run from before its start, through a kill, to the end of its resumption", async () => {
  const [suite, out, hang] = [await recordedSuite(), join(scratch(), "run"), join(scratch(), "hanging")];
  const { page, faults } = await open(`${await served(out)}#/live`);
  await shows(page, ".notices", "holds no run yet");
  const plan = { north: [{ exit: 1 }], total: [READ, { hang }] };
  const agent = scriptedAgent(plan);
  const args = ["run", suite, "--agent", agent, "--name", "mine", "-k", "1", "--jobs", "1", "--out", out];
  const child = spawn(process.execPath, [BIN, ...args], { env: BARE_ENV, stdio: "ignore" });
  onTestFinished(() => void child.kill("SIGKILL"));
  await expect.poll(() => existsSync(hang)).toBe(true);
  await shows(page, ".progress", "1 of 2 running");
  child.kill("SIGKILL");
  await once(child, "close");
  await shows(page, ".progress", "1 of 2 stopped");
  await page.reload();
  await texts(page, '[aria-label="Verdicts"] a').toEqual(["!northmine, attempt 1"]);
  await shows(page, '[aria-label="Calls"]', "read_text_file");

  writeFileSync(/"([^"]*plan\.json)"/.exec(agent)[1], JSON.stringify({ north: GOOD.north, total: [READ] }));
  await reprise(args);
  await shows(page, ".progress", "2 of 2 finished");
  await texts(page, '[aria-label="Verdicts"] a').toEqual(["✕totalmine, attempt 1", "✓northmine, attempt 1"]);
  await texts(page, '[aria-label="Calls"] a:not(:has-text("probe")) .medium').toEqual([
    expect.stringMatching(/^total#1/),
    "north#1.2",
  ]);
  expect(faults).toEqual([]);
});
