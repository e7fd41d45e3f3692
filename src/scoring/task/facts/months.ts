/** A month by its name or its number: "March 2026", "March" and `2026-03`. */

import { monthOf } from "./calendar.ts";
import type { Token } from "./token.ts";

const YEAR = /^(?:19|20)\d\d$/;

export interface Month {
  month: number;
  year: string | undefined;
  tokens: Token[];
}

/** The month that starts at this token. A name in lower case needs its year, since "may" is also a verb. */
export function monthAt(tokens: readonly Token[], place: number): Month | undefined {
  const [first, next] = [tokens[place], tokens[place + 1]];
  const second = first && next?.start === first.end + 1 ? next : undefined;
  if (first && second && YEAR.test(first.text) && /^(?:0[1-9]|1[0-2])$/.test(second.text))
    return { month: Number(second.text), year: first.text, tokens: [first, second] };
  if (first?.kind !== "word") return undefined;
  const year = second && YEAR.test(second.text) ? second : undefined;
  const month = year || /^\p{Lu}/u.test(first.text) ? monthOf(first.text.toLowerCase()) : undefined;
  return month === undefined ? undefined : { month, year: year?.text, tokens: year ? [first, year] : [first] };
}

/** Two bare names are compared as words, since Jan and April are also people. */
export function isSameMonth(a: Month, b: Month): boolean {
  const years = [a.year, b.year].filter((year) => year !== undefined);
  return a.month === b.month && new Set(years).size === 1;
}
