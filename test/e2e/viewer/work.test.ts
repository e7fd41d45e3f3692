// Decisions and labels are a person's work, and must stay with what they were given for.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readReviews, reviewTask } from "../../../src/suite/reviews.ts";
import { addEndedTake } from "../../eval/calibrate/ended-take.ts";
import { writeTask } from "../../eval/harness/sales-suite.ts";
import { reprise } from "../../support/cli.ts";
import { madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";
import { settled } from "./browser.ts";
import { pages, shows, texts, visit } from "./pages.ts";

const { served, open } = pages();
const PRESSED = '[aria-pressed="true"]';

/** Each task asks for a call of the tool of its name. */
function suiteOf(...ids) {
  const suite = scratch();
  mkdirSync(join(suite, "tasks"));
  writeFileSync(join(suite, "reprise.yaml"), "{}");
  for (const task_id of ids) {
    const checkpoints = [{ kind: "tool_effect", equivalence_set: [{ server_id: "s", tool_name: task_id }] }];
    writeTask(suite, { task_id, prompt: `Do ${task_id}.`, checkpoints });
  }
  return suite;
}

it("undoes the decision that was just made, and decides no task unread", async () => {
  const suite = suiteOf("one", "three", "two", "zero");
  reviewTask(suite, "three", "accepted");
  const saved = () => expect.poll(() => Object.fromEntries(readReviews(suite)));
  const { page, faults } = await open(`${await served(suite)}#/review?task=one`);
  await settled(page);
  await page.keyboard.press("x");
  await shows(page, "h1", "three");
  await shows(page, ".undo", "one is rejected");
  await page.keyboard.press("u");
  await shows(page, "h1", "one");
  await saved().toEqual({ three: "accepted" });

  await shows(page, ".title-bar .badge", "undecided");
  await page.keyboard.type("xu");
  await visit(page, "review?task=two");
  await page.getByRole("button", { name: "Reject" }).dblclick({ delay: 150 });
  await shows(page, "h1", "zero");
  await page.keyboard.press("Space");
  await page.keyboard.press("p");
  await shows(page, "h1", "two");
  await saved().toEqual({ three: "accepted", two: "rejected" });
  expect(faults).toEqual([]);
});

it("keeps a label with its take through a rename and a drop, and calibrates a log that names no task", async () => {
  const [suite, log] = [suiteOf("one", "two"), join(scratch(), "agent.cassette")];
  const record = (name, tool) => addEndedTake(log, name, tool);
  const calibrated = async () => JSON.parse((await reprise(["calibrate", log, "--task", suite, "--json"])).stdout);
  record("take-1", "two");
  record("take-2", "other");
  const { page } = await open(await served(log, suite));
  const take = (name) => visit(page, `cassette?tab=calls&take=${name}`);
  await take("take-1");
  await page.getByRole("button", { name: "Did the task" }).dblclick({ delay: 150 });
  await shows(page, PRESSED, "Did the task");
  await take("take-2");
  await page.getByRole("button", { name: "Did not" }).click();
  await shows(page, PRESSED, "Did not");
  expect(await calibrated()).toMatchObject({ attempts: 2, agreement: 1, inferred: [{ task_id: "two" }, {}] });

  await reprise(["takes", log, "--drop", "take-2"]);
  await reprise(["takes", log, "--rename", "take-1", "good"]);
  record("take-2", "one");
  await take("good");
  await shows(page, ".caption", "2 exchanges");
  await shows(page, PRESSED, "Did the task");
  await page.getByLabel("Its task").selectOption("one");
  await expect.poll(() => readFileSync(`${log}.labels.jsonl`, "utf8")).toContain('"task_id":"one"');
  await take("take-2");
  await page.getByRole("button", { name: "Did not" }).waitFor();
  await texts(page, PRESSED).toEqual([]);
  expect(await calibrated()).toMatchObject({ attempts: 1, disagreements: [{ take: "good", task_id: "one" }] });
});

it("shows a typed label beside a torn line, and steps through the unlabelled attempts", async () => {
  const run = madeUpRun(scratch(), { tasks: 3, manifest: { k: 1 } });
  const labels = join(run, "labels.jsonl");
  writeFileSync(labels, '{"format":1,"task_id":"task-3","ta\n');
  appendFileSync(labels, '{"task_id": "task-1", "attempt": 1, "label": "fail"}\n');
  const { page, faults } = await open(`${await served(run)}#/attempt?of=made-up&task=task-1&attempt=1`);
  await shows(page, PRESSED, "Wrongly scored");
  await shows(page, ".notices", "labels.jsonl:1: it is not valid JSON");
  await visit(page, "tasks?only=unlabelled");
  await texts(page, "a.task strong").toEqual(["task-2", "task-3"]);
  await page.locator("a.task").first().click();
  await page.getByRole("button", { name: "Rightly scored" }).click();
  await shows(page, PRESSED, "Rightly scored");
  await page.getByRole("button", { name: "Next" }).click();
  await shows(page, "h1", "task-3");
  await visit(page, "attempt?of=made-up&task=task-1&attempt=1");
  await page.keyboard.press("u");
  await texts(page, PRESSED).toEqual([]);
  await visit(page, "tasks?only=labelled");
  await texts(page, "a.task strong").toEqual(["task-2"]);
  expect(faults).toEqual([]);
});

it("keeps the focused row, the scroll position, Review's search and the theme", async () => {
  const run = madeUpRun(scratch(), { tasks: 300, manifest: { k: 1 } });
  const { page, faults } = await open(await served(run, suiteOf("one", "three", "two")), {
    viewport: { width: 1000, height: 400 },
  });
  const scrolled = (selector) => expect.poll(() => page.locator(selector).evaluate((element) => element.scrollTop));
  await settled(page);
  await page.keyboard.press("t");
  await page.locator("main").evaluate((main) => main.scrollTo(0, 200));
  await page.getByRole("link", { name: "Tasks", exact: true }).click();
  await page.locator(".long-list").evaluate((list) => list.scrollTo(0, 52 * 250));
  await page.getByRole("link", { name: /^task-252/ }).click();
  await shows(page, "h1", "task-252");
  for (const move of ["goBack", "reload"]) {
    await page[move]();
    await shows(page, "a.task:focus", "task-252");
    await scrolled(".long-list").toBe(52 * 250);
  }
  await page.goBack();
  await scrolled("main").toBe(200);
  expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");

  await visit(page, "review");
  await page.getByRole("searchbox").fill("e do ");
  await texts(page, "a.task strong").toEqual(["one", "three"]);
  await page.locator("a.task").last().click();
  await shows(page, "h1", "three");
  expect(await page.getByRole("button", { name: "Next" }).isDisabled()).toBe(true);
  await page.locator(".title-bar").getByRole("link", { name: "Review" }).click();
  await expect.poll(() => page.getByRole("searchbox").inputValue()).toBe("e do ");
  expect(faults).toEqual([]);
});
