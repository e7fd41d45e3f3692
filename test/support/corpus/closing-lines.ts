/** A script's final message with and without a closing line, for the corpora that were written before there was one. */

const CLOSING_LINE = /\nANSWER: (.*)$/;
/** A run of capitalised words stays whole, so that a name is not cut down to what the test needs of it. */
const WORDS = /\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+\S*|\S+/gu;

/** What `says` is to test: the closing line, or else the whole message. */
export const conclusionOf = (answer: string) => CLOSING_LINE.exec(answer)?.[1] ?? answer;

export const inProse = (_entry, answer: string) => answer.replace(CLOSING_LINE, "");

/**
 * A message that gives the known answer closes with the fewest of its own words that still give it. Any other closes
 * with all that it said. So every run keeps its meaning, and no task has to be read to write its closing lines.
 */
export function withClosingLine({ says }, answer: string) {
  if (CLOSING_LINE.test(answer)) return answer;
  if (!says) return `${answer}\nANSWER: done`;
  const words = answer.match(WORDS) ?? [];
  const lineOf = (places) =>
    places
      .map((place, index) => (index === 0 ? "" : places[index - 1] === place - 1 ? " " : ", ") + words[place])
      .join("");
  let kept = [...words.keys()];
  for (const place of says.test(lineOf(kept)) ? [...kept.toReversed(), ...kept] : []) {
    const fewer = kept.filter((other) => other !== place);
    if (says.test(lineOf(fewer))) kept = fewer;
  }
  return `${answer}\nANSWER: ${lineOf(kept)}`;
}
