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
  return (wording) => exact.isIn(wording.raw) || normal.isIn(wording.normal);
}

/** An invalid regex gives null, since it says nothing about the agent. */
export function searchByRegex(source: string): Search {
  const exact = regexOf(source);
  if (exact.problem) return () => null;
  const folded = regexOf(`(?i)${source}`);
  return (wording) =>
    some([true, false], (raw) => (raw ? exact.search(wording.raw.text) : folded.search(wording.normal.text)));
}
