import { mistakesOf, scoreCorpus } from "../support/corpus/corpus.ts";

const { tasks, runs } = await scoreCorpus();
console.log(
  `${runs.length} scripted runs of ${tasks.length} distilled tasks on the real filesystem and memory servers`,
);
for (const scoring of ["fair", "paper"]) {
  const { right, wrong, wronglyFailed, wronglyPassed } = mistakesOf(runs, scoring);
  const rate = ({ length }, of) => `${((100 * length) / of).toFixed(1)}% (${length} of ${of})`;
  console.log(
    `${scoring.padEnd(5)}  wrongly fails ${rate(wronglyFailed, right)}, wrongly passes ${rate(wronglyPassed, wrong)}`,
  );
  if (scoring !== "fair") continue;
  for (const { task, kind, fair } of [...wronglyFailed, ...wronglyPassed])
    console.log(`       ${fair.verdict}: ${task}, ${kind}`);
}
