import { CORPORA, mistakesOf, scoreCorpus } from "../support/corpus/corpus.ts";

const rate = ({ length }, of) => `${((100 * length) / of).toFixed(1)}% (${length} of ${of})`;

for (const [name, corpus] of Object.entries(CORPORA)) {
  const { tasks, runs } = await scoreCorpus(corpus);
  if (runs.some(({ right, meantRight }) => right !== meantRight))
    throw new Error(`In ${name}, the servers' final state is not what a script was written to leave.`);
  console.log(`${name}${corpus.heldOut ? " (held out)" : ""}: ${runs.length} scripted runs of ${tasks.length} tasks`);
  for (const scoring of ["fair", "paper"]) {
    const { right, wrong, wronglyFailed, wronglyPassed } = mistakesOf(runs, scoring);
    console.log(
      `  ${scoring.padEnd(5)}  wrongly fails ${rate(wronglyFailed, right)}, wrongly passes ${rate(wronglyPassed, wrong)}`,
    );
    if (scoring !== "fair" || corpus.heldOut) continue;
    for (const { task, kind, fair } of [...wronglyFailed, ...wronglyPassed])
      console.log(`         ${fair.verdict}, ${kind}: ${task}`);
  }
}
