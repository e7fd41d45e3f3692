/** Finding a value in text, where numbers count by value and only whole. */
import { canonicalNumber } from "../../base/json/exact-number.ts";

/** A run of digits with the separators inside it, or a fraction that starts with its point. */
const DIGITS = /\d+(?:[.,]\d+)*|(?<![\w.])\.\d+(?![.,]?\d)/g;
const GROUPED = /^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$|^[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?$/;

/** After a number, these make it another. */
const SCALE = /^(?:k| (?:thousand|[mb]illion))\b/i;

interface NumberSpan {
  start: number;
  end: number;
  /** Unsigned, in one spelling per value. A code such as `007` or `1.2.3` is kept as written. */
  value: string;
}

/** The ways to read the first run of digits at or after `from`. In `7,120,350` the commas may group one number or part three. */
function readingsFrom(text: string, from: number): NumberSpan[] {
  DIGITS.lastIndex = from;
  const { 0: digits, index: start } = DIGITS.exec(text) ?? {};
  if (digits === undefined || start === undefined) return [];
  const end = start + digits.length;
  if (!digits.includes(",")) {
    const inWord = /[\w.]/.test(text[start - 1] ?? "");
    const exponent = (!inWord && /^e[+-]?\d{1,3}(?![\w-])/i.exec(text.slice(end, end + 6))?.[0]) || "";
    return [{ start, end: end + exponent.length, value: spellingOf(digits + exponent) }];
  }
  const grouped = GROUPED.test(digits) ? [{ start, end, value: spellingOf(digits.replaceAll(",", "")) }] : [];
  // A comma that touches a neighbouring field shows that this is a row of a table.
  const inRow = text[start - 1] === "," || /^,\S/.test(text.slice(end, end + 2));
  if (grouped.length > 0 && !inRow) return grouped;
  let at = start;
  const fields = digits.split(",").map((field) => {
    at += field.length + 1;
    return { start: at - field.length - 1, end: at - 1, value: spellingOf(field) };
  });
  return [...grouped, ...fields];
}

/** The readings of the run of digits that `at` lies in. */
function readingsAround(text: string, at: number): NumberSpan[] {
  let from = at;
  while (/^(?:.?\d|\d[.,])$/s.test(text.slice(Math.max(0, from - 2), from))) from--;
  return readingsFrom(text, text[from - 1] === "." ? from - 1 : from);
}

function spellingOf(digits: string): string {
  return /^0\d|\..*\./.test(digits) ? digits : canonicalNumber(digits);
}

function isNegative(text: string, start: number): boolean {
  return /(?:^|[^\p{L}\p{N}-])[-−][$€£]?$/u.test(text.slice(Math.max(0, start - 3), start));
}

/** A value to look for. It and the text must be normalised alike, or not at all. */
export class Phrase {
  /** The text before, between and after the numbers. */
  readonly #words: string[] = [];
  readonly #numbers: string[] = [];
  /** The significant digits of the first number, which every spelling of it holds. No other number need be read. */
  readonly #digits: RegExp | undefined;

  constructor(text: string) {
    let at = 0;
    for (let spans = readingsFrom(text, 0); spans.length > 0; spans = readingsFrom(text, at)) {
      for (const { start, end, value } of spans) {
        if (start < at) continue;
        this.#words.push(text.slice(at, start));
        this.#numbers.push(value);
        at = end;
      }
    }
    this.#words.push(text.slice(at));
    const digits = this.#numbers[0]?.replace(/e.*/, "").slice(0, 20).match(/\d/g);
    this.#digits = digits ? new RegExp(digits.join("[.,]?"), "g") : undefined;
  }

  isIn(text: string): boolean {
    if (!this.#words.every((word) => text.includes(word))) return false;
    const digits = this.#digits;
    if (!digits) return true;
    const [lead = ""] = this.#words;
    digits.lastIndex = 0;
    for (let found = digits.exec(text); found; found = digits.exec(text)) {
      const spans = readingsAround(text, found.index);
      for (const [place, { start, value }] of spans.entries()) {
        if (value !== this.#numbers[0] || !text.endsWith(lead, start)) continue;
        if ((lead === "" || lead === "-") && isNegative(text, start) !== (lead === "-")) continue;
        if (this.#follows(text, spans, place)) return true;
      }
      digits.lastIndex = Math.max(found.index + 1, spans.at(-1)?.end ?? 0);
    }
    return false;
  }

  /** Whether the rest follows the first number, which is the `place`th reading of its run. */
  #follows(text: string, run: NumberSpan[], place: number): boolean {
    let [spans, current] = [run, place];
    for (let index = 1; ; index++) {
      const [word = "", number] = [this.#words[index], this.#numbers[index]];
      const at = spans[current]?.end;
      if (at === undefined || !text.startsWith(word, at)) return false;
      if (number === undefined) return word !== "" || !SCALE.test(text.slice(at, at + 12));
      const fits = (span?: NumberSpan): boolean => span?.start === at + word.length && span.value === number;
      if (fits(spans[current + 1])) current++;
      else {
        if (at < (spans.at(-1)?.end ?? 0)) return false;
        spans = readingsFrom(text, at + word.length);
        current = spans.findIndex(fits);
      }
    }
  }
}
