import { beforeAll, expect, it } from "vitest";
import { CORPORA, mistakesOf, scoreCorpus } from "../support/corpus/corpus.ts";

let corpus;
beforeAll(async () => {
  corpus = await scoreCorpus(CORPORA.office);
});

it("has 200 runs of 20 tasks, half of them right by the servers' final state", () => {
  const { tasks, runs } = corpus;
  expect(tasks.length).toBeGreaterThanOrEqual(20);
  expect(runs.length).toBeGreaterThanOrEqual(200);
  expect(runs.filter(({ right, meantRight }) => right !== meantRight)).toEqual([]);
  expect(runs.filter(({ right }) => right)).toHaveLength(runs.length / 2);
});

it("distills only tasks that pass lint", () => {
  expect(corpus.tasks.flatMap(({ findings }) => findings)).toEqual([]);
});

it("wrongly fails at most 5% and wrongly passes at most 1% under fair scoring", () => {
  const { right, wrong, wronglyFailed, wronglyPassed } = mistakesOf(corpus.runs, "fair");
  const names = (runs) => runs.map(({ task, kind }) => `${task}: ${kind}`).join("\n");
  expect(wronglyFailed.length / right, names(wronglyFailed)).toBeLessThanOrEqual(0.05);
  expect(wronglyPassed.length / wrong, names(wronglyPassed)).toBeLessThanOrEqual(0.01);
});

it.each([
  ["workshop", 12, 5],
  ["radio", 20, 14],
])("gets no worse on the %s corpus, which also uses the git server", async (name, fails, passes) => {
  const { runs } = await scoreCorpus(CORPORA[name]);
  const { wronglyFailed, wronglyPassed } = mistakesOf(runs, "fair");
  expect(runs.filter(({ right, meantRight }) => right !== meantRight)).toEqual([]);
  expect(wronglyFailed.length).toBeLessThanOrEqual(fails);
  expect(wronglyPassed.length).toBeLessThanOrEqual(passes);
});
