import { beforeAll, expect, it } from "vitest";
import { describeTask } from "../../../src/scoring/task/describe-task.ts";
import { loadTasks } from "../../../src/suite/tasks/load-tasks.ts";
import { settled } from "./browser.ts";
import { pages, shows, texts } from "./pages.ts";
import { refundRuns } from "./refund-runs.ts";

const { served, filed, open } = pages();
let runs;
beforeAll(async () => {
  runs = await refundRuns();
});

it.each([
  ["served", served],
  ["as a file", filed],
])("leads from a regression to what was to change and what did, %s", async (_, form) => {
  const { page, faults } = await open(await form(runs.after, "--baseline", runs.before));
  await shows(page, ".card", "1 task lost");
  await shows(page, ".standings", "1 assumed verdict");
  await page.locator(".regressions").getByRole("link", { name: "refund-1003" }).click();
  await shows(page, ".card", "Outcome");
  await texts(page, ".servers li").toEqual(["db local", "files local", "git local", "tracker assumed"]);

  await shows(page, '[aria-label="order"] .done td:has(del)', "paid → refunded");
  await texts(page, '[aria-label="ledger"] .added').toEqual(["+ - Order 1003: 310", "+ - Order 1003: 301"]);
  await shows(page, '[aria-label="commit"] .commits', "Note the refund of order 1003changed refunds.md");
  await shows(page, '[aria-label="issue"] .done', "create_issueassumed");
  await texts(page, '[data-kind="extra"] tbody th').toEqual(["removed 1006", "removed 1007"]);
  await shows(page, '[aria-label="answer"] .answer-facts', "✕ 310");
  await shows(page, '[aria-label="answer"] .done', "ANSWER: 301");
  const marks = await page.locator(".expected > .mark").evaluateAll((all) => all.map((mark) => mark.ariaLabel));
  expect(marks).toEqual(["not met", "not met", "not met", "met", "met", "met"]);
  await shows(page, ".inspector .card-head", "write_file");

  await page.setViewportSize({ width: 375, height: 720 });
  expect(await page.locator("main").evaluate((main) => main.scrollWidth)).toBe(375);
  expect(faults).toEqual([]);
});

it("reviews a task in the words of capture, beside what its reference changed", async () => {
  const { page, faults } = await open(`${await served(runs.suite)}#/review?task=refund-1003`);
  await settled(page);
  await texts(page, ".plain-words li").toEqual(describeTask(loadTasks(runs.suite)[0]));
  await shows(page, '[aria-label="ledger"] .done .added', "Order 1003: 310");
  await shows(page, '[data-kind="nothing-else"]', "Nothing else.");
  expect(await page.locator(".mark.fail").count()).toBe(0);
  expect(faults).toEqual([]);
});
