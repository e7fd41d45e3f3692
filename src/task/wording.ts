import { normalText } from "./normal-text.ts";
import { Haystack, Phrase } from "./phrase.ts";
import { regexOf } from "./regex/regex.ts";
import { some, type Truth } from "./truth.ts";

/** A text that values are looked for in. It is normalised only if a value is not there as it stands. */
export class Wording {
  readonly raw: Haystack;
  #normal: Haystack | undefined;

  constructor(text: string) {
    this.raw = new Haystack(text);
  }

  get normal(): Haystack {
    this.#normal ??= new Haystack(normalText(this.raw.text));
    return this.#normal;
  }
}

export type Search = (wording: Wording) => Truth;

/** Looks for a value by the fair rules. */
export function searchFor(value: string): (wording: Wording) => boolean {
  const [exact, normal] = [new Phrase(value), new Phrase(normalText(value).trim() || value)];
  const date = inWords(value);
  return (wording) =>
    exact.isIn(wording.raw) || normal.isIn(wording.normal) || date?.test(wording.normal.text) === true;
}

/** An invalid regex gives null, since it says nothing about the agent. */
export function searchByRegex(source: string): Search {
  const exact = regexOf(source);
  if (exact.problem) return () => null;
  const folded = regexOf(`(?i)${source}`);
  return (wording) =>
    some([true, false], (raw) => (raw ? exact.search(wording.raw.text) : folded.search(wording.normal.text)));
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
