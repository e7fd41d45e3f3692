/** Joins tokens that have one value together, as in "12 October", "twenty-three" and "-$1.5 million". */

import { canonicalNumber } from "../../../base/json/exact-number.ts";
import { dayValue, monthOf, shortMonthOf } from "./calendar.ts";
import { isNumberWord, powersOf, scaled, spelledNumber } from "./numerals.ts";
import type { Token } from "./token.ts";

const MONEY_WORD = /^(?:euros?|dollars?|pounds?|francs?|yen|yuan|rupees?|kronor|kroner|pesos?|元|円)$/i;
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));
/** What may stand between a day and its month, and between a month and its year. */
const DATE_FILLER = /^(?:st|nd|rd|th|er|of|de|del)$/i;
const MINUS =
  /(?:(?<![\p{L}\p{N}%)-])-(?:\p{Sc}|[A-Z]{3} ?)?|\p{Sc} ?-|(?<![\d)] ?)\b(?:[Mm]inus|[Nn]egative) \p{Sc}?)$/u;

export function isCurrency(word: string): boolean {
  return CURRENCIES.has(word) || MONEY_WORD.test(word);
}

/** A token, and how many of the simple ones it takes the place of. */
type Joined = [token: Token, length: number];

export function withPhrases(tokens: readonly Token[], plain: string): Token[] {
  const joined: Token[] = [];
  for (let at = 0; at < tokens.length; ) {
    const first = tokens[at] as Token;
    const opens =
      first.kind === "number" ||
      (first.kind === "word" && (isNumberWord(first.values[0] ?? "") || isDay(tokens[at + 1])));
    const run = opens ? runAt(tokens, at, plain) : [];
    const [token, length] = (opens && (dateIn(run, plain) ?? amountIn(run, plain))) || [first, 1];
    joined.push(token);
    at += length;
  }
  return joined;
}

/** The tokens from here on that follow each other closely on one line. */
function runAt(tokens: readonly Token[], at: number, plain: string): Token[] {
  const run = tokens.slice(at, at + 16);
  const end = run.findIndex(
    (token, index) => index > 0 && !/^[.,-]? ?$/.test(plain.slice(run[index - 1]?.end, token.start)),
  );
  return end < 0 ? run : run.slice(0, end);
}

function isDay(token: Token | undefined): token is Token {
  return token?.kind === "number" && /^(?:0?[1-9]|[12]\d|3[01])$/.test(token.text);
}

function dateIn(run: readonly Token[], plain: string): Joined | undefined {
  const [a, b, c] = run.filter(({ text }, index) => index === 0 || !DATE_FILLER.test(text));
  const [day, name] = isDay(a) ? [a, b] : [b, a];
  if (!a || !b || !isDay(day) || name?.kind !== "word" || name.text.length < 3) return undefined;
  const year = c && /^[12]\d{3}$/.test(c.text) ? c : undefined;
  const month = (year ? shortMonthOf : monthOf)(name.text.toLowerCase());
  if (month === undefined || plain.slice(a.end, b.start).includes(",")) return undefined;
  // In lower case it may be no month at all: "3 may be late".
  const parts = [name, year, /^\p{Ll}/u.test(name.text) && !year ? day : undefined].flatMap(
    (part) => part?.values ?? [],
  );
  const last = year ?? b;
  const values = dayValue(year?.text, month, Number(day.text));
  return [
    { kind: "date", text: plain.slice(a.start, last.end), start: a.start, end: last.end, values, parts },
    run.indexOf(last) + 1,
  ];
}

function amountIn(all: readonly Token[], plain: string): Joined | undefined {
  const stop = all.findIndex((token, index) => index > 0 && /[.,]/.test(plain.slice(all[index - 1]?.end, token.start)));
  const run = stop < 0 ? all : all.slice(0, stop);
  const first = run[0] as Token;
  let [{ values, parts }, length] = [first, 1];
  if (first.kind === "word") {
    const spelled = spelledNumber(run.map(({ text }) => text.toLowerCase()));
    if (spelled.length === 0) return undefined;
    [values, length] = [[canonicalNumber(String(spelled.value))], spelled.length];
  } else {
    const powers = run[1] && !(run[1].text === "B" && run[1].start > first.end) ? powersOf(run[1].text) : undefined;
    if (powers)
      [values, parts, length] = [powers.flatMap((power) => first.values.map((value) => scaled(value, power))), [], 2];
  }
  const end = run[length - 1]?.end ?? first.end;
  const [before, after] = [plain.slice(Math.max(0, first.start - 12), first.start), plain.slice(end, end + 3)];
  const minus = MINUS.exec(before)?.[0];
  if (minus) values = values.map((value) => (value === "0" ? value : `-${value}`));
  const next = run[length]?.kind === "word" ? run[length]?.text : undefined;
  const percent = /^ ?%/.test(after) || /^percent$/i.test(next ?? "");
  const money =
    /\p{Sc} ?-?$/u.test(before) ||
    /^ ?\p{Sc}/u.test(after) ||
    [next, /(\p{L}+) ?-?$/u.exec(before)?.[1]].some((word) => isCurrency(word ?? ""));
  // A word between two numbers joins them, and is the unit of neither.
  const unit = percent ? "%" : money ? "money" : run[length + 1]?.kind === "number" ? undefined : next?.toLowerCase();
  if (percent) parts = values.map((value) => scaled(value, -2));
  const start = first.start - (minus?.length ?? 0);
  return [{ kind: "number", text: plain.slice(start, end), start, end, values, parts, unit }, length];
}
