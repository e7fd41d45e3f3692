/** The values that a number can have, as people in any country write it. Each is in `canonicalNumber`'s spelling. */

import { canonicalNumber } from "../../../base/json/exact-number.ts";

const BY_COMMAS = /^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$|^[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?$/;
const BY_POINTS = /^[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/;

/**
 * `1.750` may be 1750 or 1.75, but `3,000` is never 3. Empty if the digits are no one number, as in `7,12,9`. A code
 * such as `007` or `1.2.3` stays as it is written.
 */
export function readingsOf(digits: string): string[] {
  const plain = digits.replace(/[ '\u00a0]/g, "");
  if (/^0\d$/.test(plain)) return [canonicalNumber(plain)];
  if (BY_COMMAS.test(plain) && plain === digits) return [canonicalNumber(plain.replaceAll(",", ""))];
  const grouped = BY_POINTS.test(plain) ? [canonicalNumber(plain.replaceAll(".", "").replace(",", "."))] : [];
  if (/^(?:0|[1-9]\d*)?(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(plain)) return [canonicalNumber(plain), ...grouped];
  if (/^(?:0,\d+|[1-9]\d*,\d\d?|[1-9]\d{0,2},\d+)$/.test(plain)) return [canonicalNumber(plain.replace(",", "."))];
  return grouped.length > 0 || plain.includes(",") ? grouped : [plain];
}

/**
 * Whether one of two decimals is the other, rounded to three digits or more. Two decimal places are taken for cents,
 * which nobody rounds, unless they are those of a percentage.
 */
export function isRounding(a: string, b: string, isPercentage: boolean): boolean {
  const placesOf = (decimal: string): number => /^\d[\d,]*\.(\d+)$/.exec(decimal)?.[1]?.length ?? 0;
  const [short = "", long = ""] = [a, b].sort((x, y) => placesOf(x) - placesOf(y));
  const [few, many] = [placesOf(short), placesOf(long)];
  if (few === 0 || few === many || (many < 3 && !isPercentage) || !/[1-9](?:[.,]?\d){2}/.test(short)) return false;
  const [rounded = 0, exact = 0] = [short, long].map((decimal) => Number(decimal.replaceAll(",", "")));
  return Math.abs(rounded - exact) * 10 ** few <= 0.500001;
}

/** The value times ten to this power. */
export function scaled(value: string, power: number): string {
  const [digits, exponent] = value.split("e");
  return exponent === undefined ? value : `${digits}e${Number(exponent) + power}`;
}

const SCALES: [word: RegExp, powers: number[]][] = [
  [/^(?:[kK]|[Tt]housands?|Tsd|[Tt]ausend|тыс\p{L}*|千)$/u, [3]],
  [/^(?:M|MM|mn|mln|[Mm]io|[Mm]il[lhij]{0,2}[oóõ](?:n|es)\p{L}{0,2}|млн|миллион\p{L}*)$/u, [6]],
  [/^(?:B|bn|[Bb]illions?|[Mm]rd|[Mm]ill?iard\p{L}{0,2}|млрд)$/u, [9]],
  [/^[Tt]rillions?$/, [12]],
  [/^[Hh]undred$/, [2]],
  [/^[万萬]$/, [4]],
  [/^lakhs?$/, [5]],
  [/^crores?$/, [7]],
  [/^[亿億]$/, [8]],
  // A thousand in Spanish, and a million in English.
  [/^mil$/, [3, 6]],
  // Metres or millions.
  [/^m$/, [0, 6]],
];

/** The powers of ten that a word after a number may stand for. */
export function powersOf(word: string): number[] | undefined {
  return SCALES.find(([pattern]) => pattern.test(word))?.[1];
}

const UNITS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const SMALL = new Map([
  ...UNITS.split(" ").map((word, value) => [word, value] as const),
  ...TENS.split(" ").map((word, index) => [word, 20 + 10 * index] as const),
]);
const LARGE = new Map(Object.entries({ thousand: 1e3, million: 1e6, billion: 1e9 }));

export function isNumberWord(word: string): boolean {
  return SMALL.has(word) || word === "a";
}

/** The number that English words at the start of this list spell, and how many of them do. */
export function spelledNumber(words: readonly string[]): { value: number; length: number } {
  let [total, part, room, length] = [0, 0, 100, 0];
  for (const [index, word] of words.entries()) {
    const [small, large] = [SMALL.get(word), LARGE.get(word)];
    if (word === "a" && index === 0 && /^(?:hundred|dozen|thousand|[mb]illion)$/.test(words[1] ?? "")) part = 1;
    else if (small !== undefined && small < room) [part, room] = [part + small, small >= 20 ? 10 : 0];
    else if (word === "hundred" && part > 0 && part < 100) [part, room] = [part * 100, 100];
    else if (word === "dozen" && part > 0) [part, room] = [part * 12, 0];
    else if (large !== undefined && part > 0) [total, part, room] = [total + part * large, 0, 100];
    else if (word === "and" && room === 100) continue;
    else break;
    length = index + 1;
  }
  return { value: total + part, length };
}
