import { expect, it } from "vitest";
import { inProse, withClosingLine } from "../support/corpus/closing-lines.ts";
import { CORPORA, mistakesOf, recordCorpus, scoreCorpus } from "../support/corpus/corpus.ts";
import { verdictsOffline } from "../support/corpus/offline.ts";

/** The most right runs not passed and wrong runs not failed: with closing lines, then in prose. */
it.each([
  ["office", [2, 0, 10, 1]],
  ["workshop", [3, 0, 10, 5]],
  ["radio", [1, 2, 15, 13]],
  ["shop", [0, 0, 5, 2]],
  ["club", [0, 1, 1, 2]],
])("tasks distilled from one take get no worse on the %s corpus", async (name, most) => {
  const corpus = CORPORA[name];
  const recorded = await recordCorpus(corpus);
  const [closed, prose] = [withClosingLine, inProse].map((worded) => scoreCorpus(corpus, recorded, worded));
  expect([...closed, ...prose].filter(({ task }) => !task)).toEqual([]);
  const mistakes = [closed, prose].map(mistakesOf).flatMap(({ notPassed, notFailed }) => [notPassed, notFailed]);
  for (const [index, runs] of mistakes.entries())
    expect(runs.length, runs.map(({ prompt, kind }) => `${prompt}: ${kind}`).join("\n")).toBeLessThanOrEqual(
      most[index],
    );

  const sample = closed.filter((_, index) => index % 41 === 0);
  expect(await verdictsOffline(corpus.world, sample)).toEqual(sample.map(({ verdict }) => verdict.verdict));
});
