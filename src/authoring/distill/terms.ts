import { withoutEmphasis } from "../../scoring/task/normal-text.ts";
import { isNegative } from "../../scoring/task/phrase.ts";
import { MONTH_NAMES } from "../../scoring/task/spoken-forms.ts";
import { isCommon } from "./words.ts";

/** A piece of text that would survive a rewording. */
export interface Term {
  text: string;
  kind: "number" | "date" | "code" | "name" | "word";
  /** It stands in brackets, or in a clause that says where something came from. */
  aside: boolean;
  /** A lone capitalised word where any word would be: it opens a sentence or a quotation, or labels a value. */
  doubtful: boolean;
}

/** Scripts without spaces are left out, so that a number inside such a sentence is still a token. */
const LETTER = String.raw`(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])`;
const TOKEN = new RegExp(String.raw`${LETTER}(?:${LETTER}|[_@./+-]|:(?=[\d/])|(?<=\d),(?=\d{3}(?!\d)))*`, "gu");
/** In a row of a table, as in `desk,6,108.00`, commas part the numbers and do not group their digits. */
const CELLS = /(?<=[^\s\d],)\d[\d.]*(?:,\d[\d.]*)+/g;
const MONTH = `(${MONTH_NAMES.join("|")})`;
const DAY = String.raw`([12]\d|3[01]|[1-9])(?:st|nd|rd|th)?`;
/** A number after a month may be an amount, as in "March 12.50", so there it must not run on. */
const WORDED_DATE = new RegExp(
  String.raw`(?<![\w.,:-])(?:${DAY} (?:of )?${MONTH}|${MONTH} ${DAY})\b(?![.,:]\d)(?:,? ((?:19|20)\d\d)\b)?`,
  "g",
);
const ASIDE =
  /\([^()\n]*\)|\b(?:according to|based on|because|as (?:listed|shown|stated|recorded) in|found (?:it|this|that) in)\b(?:[^,.;\n]|[.,]\S)*/gi;

/** The numbers, dates, ids, addresses, file names and proper names in a text, in order. */
export function termsIn(written: string): Term[] {
  const text = withoutEmphasis(written.normalize("NFC"))
    .replace(/^[ \t]*\d{1,2}[.)] /gm, "")
    .replace(CELLS, (cells) => cells.replaceAll(",", ";"));
  const aside = new Uint8Array(text.length);
  for (const { index, 0: found } of text.matchAll(ASIDE)) aside.fill(1, index, index + found.length);
  const terms: Term[] = [];
  let nameEnd = -2;
  const dates = new Map(Array.from(text.matchAll(WORDED_DATE), (found) => [found.index, found]));
  let dateEnd = 0;
  for (const { index, 0: found } of text.matchAll(TOKEN)) {
    const date = dates.get(index);
    if (date) {
      terms.push({ text: dateOf(date), kind: "date", aside: aside[index] === 1, doubtful: false });
      dateEnd = index + date[0].length;
    }
    if (index < dateEnd) continue;
    const token = found.replace(/(?<![_./+-])[_./+-]+$/, "");
    const term = termOf(token, isNegative(text, index));
    const last = terms.at(-1);
    if (!term) continue;
    if (term.kind === "name" && last && index === nameEnd + 1 && text[nameEnd] === " ") {
      Object.assign(last, { text: `${last.text} ${token}`, doubtful: false });
    } else {
      const opens =
        /(?:^|[.!?\n#>•-])[ \t"']*$/.test(text.slice(Math.max(0, index - 12), index)) || opensQuote(text, index, token);
      const doubtful = term.kind === "name" && (opens || text[index + token.length] === ":");
      terms.push({ ...term, aside: aside[index] === 1, doubtful });
    }
    if (term.kind === "name") nameEnd = index + token.length;
  }
  return terms;
}

/** `2025-04-02`, or with no year `2 April`. Either is found in its other spellings too. */
function dateOf([, dayFirst, monthSecond, monthFirst, daySecond, year]: RegExpMatchArray): string {
  const [day = "", month = ""] = [dayFirst ?? daySecond, monthSecond ?? monthFirst];
  const twoDigits = (number: string | number): string => String(number).padStart(2, "0");
  return year ? `${year}-${twoDigits(MONTH_NAMES.indexOf(month) + 1)}-${twoDigits(day)}` : `${day} ${month}`;
}

/** As in `"Fix the build"`, but not in `"Atlas"`. */
function opensQuote(text: string, at: number, token: string): boolean {
  return /["“]/.test(text[at - 1] ?? "") && /^ \p{Ll}/u.test(text.slice(at + token.length, at + token.length + 2));
}

function termOf(token: string, negative: boolean): Pick<Term, "text" | "kind"> | undefined {
  const number = /^((?!0\d)\d[\d,]*(?:\.\d+)?)(?:\p{Ll}{1,3})?$/u.exec(token)?.[1];
  if (number) return { text: `${negative ? "-" : ""}${number.replaceAll(",", "")}`, kind: "number" };
  const date = /^(?:\d{4}-\d\d-\d\d|\d\d?\/\d\d?\/\d{2,4}|\d\d?:\d\d)/.exec(token)?.[0];
  if (date) return { text: date, kind: "date" };
  const text = token.includes("://") ? token : token.slice(token.lastIndexOf("/") + 1).replace(/^v(?=\d+\.\d)/, "");
  if (/[\d@_]|\w\w\.\w|\w\.\w\w/.test(text)) return { text, kind: "code" };
  return /^\p{Lu}./u.test(token) && text === token && !isCommon(text) ? { text, kind: "name" } : undefined;
}

/** What a prompt puts in quotes. */
export function quotedIn(prompt: string): string[] {
  const quotes = prompt.matchAll(
    /"([^"\n]+)"|“([^”\n]+)”|`([^`\n]+)`|(?<![\p{L}\p{N}])'([^'\n]+)'(?![\p{L}\p{N}])|「([^」\n]+)」/gu,
  );
  return Array.from(quotes, (found) => (found.slice(1).find(Boolean) ?? "").replace(/[.,;]$/, "").trim()).filter(
    Boolean,
  );
}
