// How often a task straight from `distill` gives the wrong verdict. Give the names of corpora to measure only those.
import { inProse, withClosingLine } from "../support/corpus/closing-lines.ts";
import { CORPORA, mistakesOf, recordCorpus, scoreCorpus } from "../support/corpus/corpus.ts";
import { verdictsOffline } from "../support/corpus/offline.ts";

const rate = ({ length }, of) => `${((100 * length) / of).toFixed(1)}% (${length} of ${of})`;

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CORPORA)) {
  const corpus = CORPORA[name];
  const recorded = await recordCorpus(corpus);
  console.log(`${name}${corpus.heldOut ? " (held out)" : ""}: ${corpus.entries.length} tasks, on local servers`);
  const [closed, prose] = [withClosingLine, inProse].map((worded) => scoreCorpus(corpus, recorded, worded));
  for (const [label, runs] of Object.entries({ "with closing lines": closed, "in prose": prose })) {
    const { right, wrong, notPassed, notFailed } = mistakesOf(runs);
    console.log(
      `  ${label}: right runs not passed ${rate(notPassed, right)}, wrong runs not failed ${rate(notFailed, wrong)}`,
    );
    for (const { prompt, kind, verdict } of corpus.heldOut || runs === prose ? [] : [...notPassed, ...notFailed])
      console.log(`    ${verdict.verdict}, ${kind}: ${prompt}`);
  }
  const scored = closed.filter(({ task }) => task);
  const offline = await verdictsOffline(corpus.world, scored);
  const same = scored.filter(({ verdict }, index) => verdict.verdict === offline[index]);
  console.log(`  offline verdicts that equal the live ones: ${rate(same, scored.length)}`);
}
