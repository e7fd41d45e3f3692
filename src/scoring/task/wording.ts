import { normalText } from "./normal-text.ts";
import { Phrase } from "./phrase.ts";
import { regexOf } from "./regex/regex.ts";
import { spokenForm } from "./spoken-forms.ts";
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
  const [exact, normal, spoken] = [new Phrase(value), new Phrase(text), spokenForm(value)];
  // Most texts lack the value, and a plain one can show that without being normalised.
  const word = new RegExp(/(?<!\d)[a-z]+/.exec(text)?.[0] ?? "", "i");
  const mayHold = text === value && /^[\d.,-]+$/.test(text) ? () => false : (raw: string) => word.test(raw);
  return (wording) => {
    if (exact.isIn(wording.raw)) return true;
    if (!spoken && wording.plain && !mayHold(wording.raw)) return false;
    return normal.isIn(wording.normal) || spoken?.test(wording.normal) === true;
  };
}

/** An invalid regex gives null, since it says nothing about the agent. */
export function searchByRegex(source: string): Search {
  const exact = regexOf(source);
  if (exact.problem) return () => null;
  const folded = regexOf(`(?i)${source}`);
  return (wording) => some([true, false], (raw) => (raw ? exact.search(wording.raw) : folded.search(wording.normal)));
}
