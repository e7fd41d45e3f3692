/** Tells what a machine drew from what a person wrote, by how often one character surprises after another. */

/** After each letter, those that often follow it in English words and in programmers' names. */
const FOLLOWERS =
  `abcdfgiklmnprstuvwxyz abeijlorsuy acehiklorstuy abdegilorsuy abcdefgilmnpqrstuvwxy aefilortu aeghilnorsu
  aeiortu abcdefglmnoprstvxz aeosu aeis adefilostuy abeimopsuy acdefgiklnostuvy abcdfgijklmnoprstuvwx aehiloprstu lu
  acdegiklmnorstuvy acehiklmopqstuwy acehiloprstuwy abcdegilmnprst aeio aehinors aceipt eimnopst aeiou`.split(/\s+/);

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const HEX = /(?=[\da-f]{0,64}\d)(?=\d{0,64}[a-f])[\da-f]{12}/i;
const LONG_HEX = /[\da-f]{24}/i;

function surprises(first: string, second: string): boolean {
  const [isDigit, nextIsDigit] = [first <= "9", second <= "9"];
  if (isDigit || nextIsDigit) return isDigit !== nextIsDigit;
  if (first >= "a" && second < "a") return true;
  return !FOLLOWERS[(first.charCodeAt(0) | 0x20) - 0x61]?.includes(second.toLowerCase());
}

/** Whether some run of letters and digits, or all of them together, has this many surprises and this share of them. */
function surprisesOften(text: string, least: number, share: number): boolean {
  let [allFound, allPairs] = [0, 0];
  for (const run of text.match(/[A-Za-z\d]{2,}/g) ?? []) {
    let found = 0;
    for (let at = 1; at < run.length; at++) if (surprises(run.charAt(at - 1), run.charAt(at))) found++;
    if (found >= least && found >= (run.length - 1) * share) return true;
    allFound += found;
    allPairs += run.length - 1;
  }
  return allFound > least && allFound >= allPairs * Math.max(share, 0.4);
}

/** The low bar, for a value whose name already hints at a secret: it does not read as words, dates and small numbers. */
export function looksMadeUp(text: string): boolean {
  return UUID.test(text) || HEX.test(text) || /\d{10}/.test(text) || surprisesOften(text, 4, 0.25);
}

/** The bar for one short run of letters, such as a booking's code, which has too few pairs for the others. */
export function looksDrawn(letters: string): boolean {
  return /^[A-Za-z]{6,}$/.test(letters) && surprisesOften(letters, 2, 0.35);
}

/** The high bar, for a value of which nothing else is known. */
export function looksRandom(text: string): boolean {
  return text.length >= 16 && (isHexadecimal(text) || surprisesOften(text, 7, 0.38));
}

/** Ids, hashes and keys are all written so, which makes it no sign of a secret. */
export function isHexadecimal(text: string): boolean {
  return isUuid(text) || (LONG_HEX.test(text) && HEX.test(text));
}

export function isUuid(text: string): boolean {
  return UUID.test(text);
}
