import { normalText } from "./normal-text.ts";
import { Phrase } from "./phrase.ts";
import { regexOf } from "./regex/regex.ts";
import { some, type Truth } from "./truth.ts";

/** A text that values are looked for in. It is normalised only if a value is not there as it stands. */
export class Wording {
  readonly raw: string;
  #normal: string | undefined;
  #plain: boolean | undefined;

  constructor(text: string) {
    this.raw = text;
  }

  get normal(): string {
    this.#normal ??= normalText(this.raw);
    return this.#normal;
  }

  /** Whether normalising would change only its case and spacing. */
  get plain(): boolean {
    this.#plain ??= !/[\\*`~_\u0080-\uffff]/.test(this.raw);
    return this.#plain;
  }
}

export type Search = (wording: Wording) => Truth;

/** Looks for a value by the fair rules. */
export function searchFor(value: string): (wording: Wording) => boolean {
  const text = normalText(value).trim() || value;
  const [exact, normal, date] = [new Phrase(value), new Phrase(text), inWords(value)];
  // Most texts lack the value, and a plain one can show that without being normalised.
  const word = new RegExp(/(?<!\d)[a-z]+/.exec(text)?.[0] ?? "", "i");
  const mayHold = text === value && /^[\d.,-]+$/.test(text) && !date ? () => false : (raw: string) => word.test(raw);
  return (wording) => {
    if (exact.isIn(wording.raw)) return true;
    if (wording.plain && !mayHold(wording.raw)) return false;
    return normal.isIn(wording.normal) || date?.test(wording.normal) === true;
  };
}

/** An invalid regex gives null, since it says nothing about the agent. */
export function searchByRegex(source: string): Search {
  const exact = regexOf(source);
  if (exact.problem) return () => null;
  const folded = regexOf(`(?i)${source}`);
  return (wording) => some([true, false], (raw) => (raw ? exact.search(wording.raw) : folded.search(wording.normal)));
}

const MONTHS = "january february march april may june july august september october november december".split(" ");

/** `2025-04-02` as "April 2, 2025" or "2nd Apr 2025". Other numeric forms are ambiguous, and do not count. */
function inWords(value: string): RegExp | undefined {
  const [, year, number, digits] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value) ?? [];
  const name = MONTHS[Number(number) - 1];
  if (!name) return undefined;
  const month = `(?:${name}|${name.slice(0, 3)}t?\\.?)`;
  const day = `0?${Number(digits)}(?:st|nd|rd|th)?`;
  return new RegExp(`\\b(?:${month} ${day}|${day} (?:of )?${month}),? ${year}\\b`);
}
