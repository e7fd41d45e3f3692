/** Finding facts in a text: by value, and only whole. docs/tasks.md has examples under "Facts". */

import { Memo } from "../../../base/memo.ts";
import { normalText } from "../normal-text.ts";
import { isSameMonth, type Month, monthAt } from "./months.ts";
import { isCurrency } from "./phrases.ts";
import { folded, idValues, plainText, type Token, tokensOf, tokensOfPlain } from "./tokens.ts";
import { isDenied } from "./yes-no.ts";

/** A fact as the tokens that must follow each other, each with the keys of which one will do. */
interface ParsedFact {
  tokens: Token[];
  keys: string[][];
  /** Set if the whole fact is a month. */
  month: Month | undefined;
}

const parsedFacts = new Memo<string, ParsedFact>(4096);

/** For a fact such as `overheat*`, how a word must start. */
export function stemOf(fact: string): string | undefined {
  return /^\p{L}+\*$/u.test(fact) ? folded(fact.slice(0, -1)) : undefined;
}

export function parseFact(fact: string): ParsedFact {
  return parsedFacts.get(fact, () => {
    const all = tokensOf(fact);
    const rest = all.filter(({ kind, text }) => kind !== "word" || !isCurrency(text));
    const isAmount =
      rest[0]?.kind === "number" &&
      (rest.length === 1 || (rest.length === 2 && /^\p{Ll}+$/u.test(rest[1]?.text ?? "")));
    const tokens = isAmount ? rest.slice(0, 1) : all;
    const month = monthAt(tokens, 0);
    return { tokens, keys: tokens.map(keysWanted), month: month?.tokens.length === tokens.length ? month : undefined };
  });
}

function keysWanted({ kind, text, values, unit, parts = [] }: Token): string[] {
  if (unit === "%") return [...values, ...parts];
  const [value = text] = values;
  // A day with a year is also met by the same day with none, but not by one in another year.
  if (kind === "date")
    return values.flatMap((day) => (day.startsWith("--") ? [`any${day.slice(-6)}`] : [day, `-${day.slice(-6)}`]));
  if (kind === "word" && /^[A-Za-z][a-z]{3,}$/.test(text)) {
    return [value, `${value}s`, `${value}es`, ...(/[^s]s$/.test(value) ? [value.slice(0, -1)] : [])];
  }
  // A fact that reads as a plain number is that number: 1.750 is 1.75.
  return kind === "instant" || (kind === "number" && /^-?[\d.]+$/.test(text)) ? [value] : values;
}

function keysOffered({ kind, values, parts = [] }: Token): string[] {
  const days = kind === "date" ? values : kind === "instant" ? values.slice(1, 2) : [];
  return [...values, ...parts, ...days.map((day) => `any${day.slice(-6)}`)];
}

export class FactText {
  readonly plain: string;
  readonly tokens: Token[];
  /** The places of the tokens that offer each key. */
  readonly #places = new Map<string, number[]>();
  #months: Month[] | undefined;

  constructor(text: string) {
    this.plain = plainText(text);
    this.tokens = tokensOfPlain(this.plain);
    for (const [place, token] of this.tokens.entries()) {
      const last = this.tokens[place - 1];
      // "INV 2042" is the id INV-2042.
      const spaced = token.kind === "number" && last?.kind === "word" && token.start - last.end === 1;
      for (const key of [...keysOffered(token), ...(spaced ? idValues(last.text + token.text) : [])]) {
        if (!this.#places.get(key)?.push(place)) this.#places.set(key, [place]);
      }
    }
  }

  /** Every key that a fact could be found by. */
  get keys(): Iterable<string> {
    return this.#places.keys();
  }

  /** A list is a fact's spellings, of which one will do. */
  holds(fact: string | readonly string[]): boolean {
    const spellings = [fact].flat();
    return spellings.some((spelling) => {
      // Marks are no tokens, so a fact such as "✓" or "C++" is looked for as it stands.
      if (/^[^\p{L}\p{N}]*$|\p{L}[+#]+$/u.test(spelling))
        return normalText(this.plain).includes(normalText(spelling).trim());
      // "Sam" will do for "Sam Whitlock", but not in "Sam Okafor".
      const isShortName = /^\p{Lu}/u.test(spelling) && spellings.some((other) => other.startsWith(`${spelling} `));
      for (const found of this.find(spelling)) {
        const end = found.at(-1)?.end ?? 0;
        if (!isShortName || !/^ \p{Lu}\p{Ll}/u.test(this.plain.slice(end, end + 3))) return true;
      }
      return false;
    });
  }

  /** The tokens of each mention of a fact. */
  *find(fact: string): Generator<Token[]> {
    const stem = stemOf(fact);
    if (stem) {
      const words = this.tokens.filter(({ kind, values }) => kind === "word" && values[0]?.startsWith(stem));
      for (const word of words) if (this.#standsAlone([word]) && !isDenied(this.plain, word)) yield [word];
      return;
    }
    const { tokens, keys, month } = parseFact(fact);
    const [first] = tokens;
    // "US" is not "us", nor "A" an article.
    const capitals = /^\p{Lu}{1,2}$/u.test(fact) ? fact : undefined;
    for (const place of (keys[0] ?? []).flatMap((key) => this.#places.get(key) ?? [])) {
      const found = this.tokens.slice(place, place + keys.length);
      const follows = keys.every((wanted, index) => {
        const token = found[index];
        return index === 0 || (token !== undefined && keysOffered(token).some((key) => wanted.includes(key)));
      });
      const start = found[0] as Token;
      if (
        follows &&
        start.text === (capitals ?? start.text) &&
        this.#standsAlone(found) &&
        !isDenied(this.plain, start)
      )
        yield found;
    }
    if (first?.kind === "instant" && tokens.length === 1) yield* this.#inWords(first);
    if (!month) return;
    this.#months ??= this.tokens.flatMap((_, place) => monthAt(this.tokens, place) ?? []);
    for (const found of this.#months)
      if (isSameMonth(found, month) && !isDenied(this.plain, found.tokens[0] as Token)) yield found.tokens;
  }

  /** Not as a piece of `non-refundable`, `basic_economy`, `Ann-Marie` or `ann.lee@example.com`. */
  #standsAlone(found: readonly Token[]): boolean {
    const [first, last] = [found[0] as Token, found.at(-1) as Token];
    const before = this.plain.slice(Math.max(0, first.start - 2), first.start + 1);
    if (first.kind === "word" && /^\p{L}(?:[-_]|\.\p{Ll})/u.test(before) && first.start > 1) return false;
    return last.kind !== "word" || !/^(?:_|-\p{Lu}\p{Ll})/u.test(this.plain.slice(last.end, last.end + 3));
  }

  /** An instant may also be given as its day and its time, unless that is in a zone that makes it another. */
  *#inWords({ values: [moment = "", day = "", time = ""] }: Token): Generator<Token[]> {
    const zoned = ({ kind, values }: Token): boolean =>
      kind === "instant" && values[0]?.[0] === "@" && moment[0] === "@";
    const mentions = [day, time].map((part) => [...this.find(part)].flat().find((token) => !zoned(token)));
    if (mentions.every((token) => token !== undefined)) yield mentions;
  }
}
