/** Finding a value in text, where numbers count by value and only whole. */
import { canonicalNumber } from "../wire/exact-number.ts";

/** A run of digits with the separators inside it, or a fraction that starts with its point. */
const DIGITS = /\d+(?:[.,]\d+)*|(?<![\w.])\.\d+(?![.,]?\d)/g;
const GROUPED = /^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$|^[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?$/;

export interface NumberSpan {
  start: number;
  end: number;
  /** Unsigned, in one spelling per value. A code such as `007` or `1.2.3` is kept as written. */
  value: string;
}

/** The ways to read the digits in a text. In `7,120,350` the commas may group one number or part three. */
export function* numbersIn(text: string): Generator<NumberSpan> {
  for (const { 0: digits, index } of text.matchAll(DIGITS)) yield* readings(text, digits, index);
}

function readings(text: string, digits: string, start: number): NumberSpan[] {
  const end = start + digits.length;
  if (!digits.includes(",")) {
    const exponent = /[\w.]/.test(text[start - 1] ?? "")
      ? ""
      : /^e[+-]?\d{1,3}(?![\w-])/i.exec(text.slice(end, end + 6))?.[0];
    const whole = { start, end, value: spellingOf(digits) };
    return exponent ? [{ start, end: end + exponent.length, value: canonicalNumber(digits + exponent) }] : [whole];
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

function spellingOf(digits: string): string {
  return /^0\d|\..*\./.test(digits) ? digits : canonicalNumber(digits);
}

export function isNegative(text: string, start: number): boolean {
  return /(?:^|[^\p{L}\p{N}-])-[$€£]?$/u.test(text.slice(Math.max(0, start - 3), start));
}

/** A text to look in. Both it and the phrase must be normalised alike, or not at all. */
export class Haystack {
  readonly text: string;
  #numbers: Map<string, NumberSpan[]> | undefined;

  constructor(text: string) {
    this.text = text;
  }

  spansOf(value: string): readonly NumberSpan[] {
    if (!this.#numbers) {
      this.#numbers = new Map();
      for (const span of numbersIn(this.text)) {
        const spans = this.#numbers.get(span.value);
        if (spans) spans.push(span);
        else this.#numbers.set(span.value, [span]);
      }
    }
    return this.#numbers.get(value) ?? [];
  }
}

export class Phrase {
  readonly text: string;
  /** The text before, between and after the numbers. */
  readonly words: string[] = [];
  readonly numbers: string[] = [];

  constructor(text: string) {
    this.text = text;
    let at = 0;
    for (const { start, end, value } of numbersIn(text)) {
      if (start < at) continue;
      this.words.push(text.slice(at, start));
      this.numbers.push(value);
      at = end;
    }
    this.words.push(text.slice(at));
  }

  isIn(haystack: Haystack): boolean {
    const { text } = haystack;
    const [first] = this.numbers;
    const [lead = ""] = this.words;
    if (first === undefined) return text.includes(lead);
    if (!this.words.every((word) => text.includes(word))) return false;
    if (this.#standsAlone(text)) return true;
    return haystack.spansOf(first).some(({ start, end }) => {
      if (lead === "" ? isNegative(text, start) : !text.endsWith(lead, start)) return false;
      if (lead === "-" && !isNegative(text, start)) return false;
      return this.#follows(haystack, end);
    });
  }

  /** The common case, which needs no reading of the text's numbers: the same spelling, with no digit near its ends. */
  #standsAlone(text: string): boolean {
    const at = text.indexOf(this.text);
    if (at === -1) return false;
    const end = at + this.text.length;
    return (
      !/[\d.$€£-]$|\d[,e]$/.test(text.slice(Math.max(0, at - 2), at)) &&
      this.words[0] !== "-" &&
      !/^(?:[.,]|e[+-]?)?\d/i.test(text.slice(end, end + 3))
    );
  }

  #follows(haystack: Haystack, from: number): boolean {
    let at: number | undefined = from;
    for (let index = 1; index < this.words.length && at !== undefined; index++) {
      const [word = "", number] = [this.words[index], this.numbers[index]];
      if (!haystack.text.startsWith(word, at)) return false;
      const start: number = at + word.length;
      at = number === undefined ? start : spanAt(haystack.spansOf(number), start)?.end;
    }
    return at !== undefined;
  }
}

function spanAt(spans: readonly NumberSpan[], start: number): NumberSpan | undefined {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.start ?? start) < start) low = middle + 1;
    else high = middle;
  }
  return spans[low]?.start === start ? spans[low] : undefined;
}
