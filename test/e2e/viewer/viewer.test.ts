import { appendFileSync, cpSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { RunReader } from "../../../src/eval/run/run-reader.ts";
import { STARTER_FOLDER } from "../../../src/suite/pack/starter-folder.ts";
import { rejectedTasks } from "../../../src/suite/reviews.ts";
import { bigCassette, bigRun } from "../../apps/viewer/big.ts";
import { starterRuns } from "../../apps/viewer/starter-runs.ts";
import { reprise } from "../../support/cli.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { madeUpAttempt, madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";
import { settled } from "./browser.ts";
import { MARKUP, markedUp } from "./marked-up.ts";
import { pages, shows } from "./pages.ts";

const { served, filed, open: openPage } = pages();
const FORMS = [
  ["served", served],
  ["as a file", filed],
];

describe("the starter suite", () => {
  let runs;
  beforeAll(async () => {
    runs = await starterRuns();
  });

  it.each(FORMS)("leads from the leaderboard to a failed attempt and its cause, %s", async (_, open) => {
    const { page, faults } = await openPage(await open(...runs));
    await shows(page, ".standings tbody tr", "reference30 tasks × 3100.0%");
    await expect
      .poll(async () => {
        const bars = page.locator('[aria-label="Failure modes"] canvas');
        if (await bars.count()) await bars.click({ position: { x: 300, y: 24 } });
        return page.url();
      })
      .toContain("#/tasks?mode=");
    await page.goBack();
    const row = (agent) => page.locator(".standings tr", { hasText: agent });
    await row("scripted-careless").getByRole("link", { name: /^fail/ }).click();
    await page.locator("a.task").first().click();
    await shows(page, ".cause", "Cause: the agent");
    expect(await page.locator(":is(.demands, .outcome) .mark.fail").count()).toBeGreaterThan(0);
    await shows(page, ".timeline", "Reference");
    await shows(page, ".inspector", "Arguments");

    const address = page.url();
    await page.reload();
    await shows(page, ".cause", "Cause: the agent");
    await settled(page);
    await page.keyboard.press("n");
    await expect.poll(() => page.url()).not.toBe(address);

    await page.keyboard.press("1");
    await row("scripted-hasty")
      .getByRole("link", { name: /^inconclusive/ })
      .click();
    await page.getByRole("link", { name: /^meal-allowance/ }).click();
    await shows(page, ".cause", "a gap in the cassette");
    await shows(page, ".inspector .diff .asked", "meals.md");
    await shows(page, '[aria-label="Cure"]', "reprise unpack starter --out starter-copy");

    await page.getByRole("link", { name: "whole log" }).click();
    await shows(page, ".long-list", "read_text_file");
    await page.keyboard.press("1");
    await page
      .getByRole("link", { name: /flipped$/ })
      .first()
      .click();
    await shows(page, ".caption", "McNemar");
    expect(faults).toEqual([]);
  });

  it("labels an attempt and rejects a task by keyboard alone", async () => {
    const suite = join(scratch(), "suite");
    cpSync(STARTER_FOLDER, suite, { recursive: true });
    const { page, faults } = await openPage(await served(runs[1], suite));
    const press = async (key, selector) => {
      await page.keyboard.press(key);
      await page.locator(selector).first().waitFor();
      await settled(page);
    };
    await settled(page);
    await press("2", "a.task");
    await page.keyboard.press("/");
    await page.keyboard.type("meal-allowance");
    await shows(page, ".caption", "1 task");
    await page.keyboard.press("Escape");
    await press("j", "a.task:focus");
    await press("Enter", ".timeline");
    await press("w", '[aria-pressed="true"]');
    const labels = join(runs[1], "labels.jsonl");
    expect(JSON.parse(readFileSync(labels, "utf8"))).toMatchObject({ task_id: "meal-allowance" });
    expect((await reprise(["calibrate", runs[1], "--labels", labels])).stdout).toContain("meal-allowance");

    await press("4", ".reviews a.task");
    await press("j", "a.task:focus");
    await press("Enter", ".timeline");
    const task = await page.locator("h1").textContent();
    await page.keyboard.press("x");
    await expect.poll(() => page.locator("h1").textContent()).not.toBe(task);
    expect([...rejectedTasks(suite)]).toEqual([task]);
    expect(faults).toEqual([]);
  });

  it("fits a phone in the dark", async () => {
    const url = await served(...runs, "starter");
    const { page, faults } = await openPage(url, {
      viewport: { width: 375, height: 720 },
      colorScheme: "dark",
    });
    const attempt = "attempt?of=scripted-hasty&task=north-total&attempt=1";
    for (const view of [
      "",
      "tasks",
      attempt,
      "cassette",
      "cassette?tab=calls",
      "cassette?tab=tools",
      "review",
      "live",
    ]) {
      await page.goto(`${url}#/${view}`);
      await page.reload();
      await settled(page);
      const overflow = await page.locator("main").evaluate((main) => main.scrollWidth - innerWidth);
      expect([view, overflow <= 0]).toEqual([view, true]);
    }
    expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");
    expect(faults).toEqual([]);
  });
});

it.each(FORMS)("shows markup planted in every text field as text, %s", async (form, open) => {
  const { run, suite } = markedUp();
  const url = form === "served" ? await open(run, suite) : await open(run);
  // The page must be safe by itself, not only by its Content-Security-Policy.
  const { page, faults } = await openPage(url, { bypassCSP: true });
  const visit = async (link) => {
    await link?.click();
    await shows(page, "main", MARKUP);
    await settled(page);
    for (const fold of await page.locator("details:not([open]) > summary").elementHandles()) await fold.click();
    const planted = await page
      .locator('#root :is(script, style, iframe, svg, b, [onerror], img:not([src^="data:image/png"]))')
      .count();
    const links = await page.locator('a:not([href^="#/"])').count();
    expect([page.url(), planted, links, await page.evaluate("window.planted")]).toEqual([page.url(), 0, 0, undefined]);
  };
  const link = (name) => page.getByRole("link", { name, exact: true }).first();
  await visit();
  await visit(link("Tasks"));
  await visit(page.locator("a.task"));
  const ofOutcome = ["file", "line", "column", "cell", "message", "closing", "fact", "rival"];
  for (const field of [
    "prompt",
    "answer",
    "description",
    "reason",
    "claim",
    "judge",
    "detail",
    "recorded",
    "category",
    ...ofOutcome,
  ])
    await shows(page, "main", `${field} ${MARKUP}`);
  for (const step of await page.locator("a.step").all()) await visit(step);
  await visit(page.locator("a.step").first());
  await expect.poll(() => page.locator("img.picture").evaluate((image) => image.naturalWidth)).toBe(1);
  await visit(link("whole log"));
  await visit(page.locator("a.call").last());
  await visit(link("Takes"));
  await visit(link("Servers and tools"));
  if (form === "served") {
    await visit(link("Review"));
    await visit(page.locator("a.task"));
  }
  expect(faults).toEqual([]);
});

it("labels a take of a bare log, and takes the label back", async () => {
  const log = join(scratch(), "agent.cassette");
  writeCassette(log, (cassette) => madeUpTake(cassette, { name: "first" }).call("get", {}, "1"));
  const { page, faults } = await openPage(await served(log));
  await page.getByRole("link", { name: "first" }).click();
  await page.getByRole("button", { name: "Did the task" }).click();
  await shows(page, '[aria-pressed="true"]', "Did the task");
  await page.keyboard.press("x");
  await shows(page, '[aria-pressed="true"]', "Did not");
  await page.keyboard.press("u");
  await expect.poll(() => readFileSync(`${log}.labels.jsonl`, "utf8")).toMatch(/"pass".*"fail".*null/s);
  expect(faults).toEqual([]);
});

it("shows an empty run helpfully, and fills it as calls and verdicts arrive", async () => {
  const run = madeUpRun(scratch(), { tasks: 2, result: () => undefined });
  const { page, faults } = await openPage(await served(run));
  await shows(page, "main", "No attempt has finished yet");
  await page.getByRole("link", { name: "Live" }).click();
  await page.locator(".pulse:not(.off)").waitFor();
  const reader = RunReader.open(run);
  writeCassette(reader.logPath, (log) =>
    madeUpTake(log, { name: "task-1#1" }).call("fresh_call", {}, "long ".repeat(40_000)),
  );
  await shows(page, '[aria-label="Calls"]', "fresh_call");
  appendFileSync(join(run, "attempts.jsonl"), `${JSON.stringify(madeUpAttempt([...reader.tasks()][0], 1))}\n`);
  await shows(page, '[aria-label="Verdicts"]', "task-1");
  await shows(page, ".progress", "1 of 6");
  await page.getByRole("link", { name: /fresh_call/ }).click();
  await page.getByRole("button", { name: /^Load all/ }).click();
  await shows(page, ".inspector", "Show more of 200,000 characters");
  expect(faults).toEqual([]);
});

it("opens 54,000 attempts and 100,000 exchanges a page at a time", async () => {
  const [run, cassette] = [bigRun(54_000), bigCassette(100_000)];
  const seen = await openPage(await served(run, cassette));
  const { page } = seen;
  const toEnd = async (text) => {
    await page.locator(".long-list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await shows(page, ".row:last-child:not(.head)", text);
    expect(await page.locator(".row").count()).toBeLessThan(60);
  };
  await shows(page, ".standings", "18,000 tasks × 3");
  await page.keyboard.press("2");
  await toEnd("task-18000");
  await page.getByRole("link", { name: "Cassettes" }).click();
  await page.getByRole("link", { name: "Calls" }).click();
  await shows(page, ".caption", "100,000 calls");
  await toEnd("item-100000");
  await page.getByRole("searchbox").fill("value-77777;");
  await shows(page, ".caption", "1 call");
  await shows(page, ".rows mark", "value-77777;");
  expect(statSync(cassette).size).toBeGreaterThan(200e6);
  expect(seen.bytes).toBeLessThan(2e6);
  expect(seen.faults).toEqual([]);
});
