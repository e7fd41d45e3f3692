/** A text as the words, ids, numbers, dates and times that it holds, each with its value. */

import { canonicalNumber } from "../../../base/json/exact-number.ts";
import { unescaped, withoutEmphasis } from "../normal-text.ts";
import { clockValue, dayValue, instantOf } from "./calendar.ts";
import { readingsOf } from "./numerals.ts";
import { withPhrases } from "./phrases.ts";
import type { Token } from "./token.ts";

export type { Token };

/** These scripts put no space between words, so each of their characters is a token. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`;
const LETTER = String.raw`(?:[A-Za-z]|(?![\0-\x7f]|${UNSPACED})[\p{L}\p{M}])`;
const ALNUM = String.raw`(?:\d|${LETTER})`;
const HASH = String.raw`[\da-f]{7,64}\b(?<=[a-f]\d{0,64})`;
const DIGITS = String.raw`(?:\d{1,64}(?:[.,]\d{1,64}){0,64}|(?<![\w.])\.\d{1,64})(?:[eE][+-]?\d{1,3})?(?![.,]?\d)`;
/** In `1003,2026-10-12`, the last group of digits starts the next field. */
const DATE_IN_ROW = String.raw`(?<=,\d{4})-\d\d-|(?<=,\d\d?):\d\d`;
/** The letter of `12A` is no unit, and nor is the start of a longer id. */
const SHORT_UNIT = String.raw`(?![AC-JLN-Zabcef]\b)${LETTER}{0,4}(?!_?${ALNUM}|(?<!\d)-\d|-${LETTER}{1,12}\d)`;
const SHAPES = {
  instant: String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?:Z|UTC|GMT)\b|(?:\+| [+-]|(?<=:\d\d:\d\d(?:\.\d+)?|T\d\d:\d\d)-)\d\d:?\d\d)?`,
  date: String.raw`(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{4})(?!\d|[-_]${ALNUM})|(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일号]`,
  time: String.raw`\d\d?(?:[:.]\d\d){0,2} ?[AaPp]\.?[Mm]\b|[012]?\d(?:[:h][0-5]\d(?::[0-5]\d)?(?!\d|m)|(?:\.[0-5]\d)? Uhr\b)`,
  spaced: String.raw`[1-9]\d{0,2}(?:[ '\u00a0]\d{3}(?![\d:])){1,8}(?:[.,]\d+)?`,
  // A number may carry a short unit, and a word after a hyphen. Other runs of letters and digits are ids.
  number: `(?!${HASH})${DIGITS}(?!${DATE_IN_ROW})(?=${SHORT_UNIT}|${LETTER}{5,20}(?!${ALNUM}))`,
  run: String.raw`${ALNUM}{1,256}(?:(?:[-_]|(?<=\d)\.(?=\d))${ALNUM}{1,256}){0,32}|${UNSPACED}`,
};
const TOKEN = new RegExp(
  Object.values(SHAPES)
    .map((shape) => `(${shape})`)
    .join("|"),
  "gu",
);

/** The text in which tokens' places are counted: without escapes and emphasis, and with one form of each mark. */
export function plainText(text: string): string {
  let plain = unescaped(text.replace(/(?<=\d)(?:\{([,.])\}|\\,)(?=\d)/g, (_, mark) => mark ?? "'"));
  plain = plain.replace(/\b(\d\d?)-([A-Z][a-z]{2})-(\d{4})\b/g, "$1 $2 $3");
  if (/[^\0-\x7f]/.test(plain)) {
    plain = plain
      .replace(/(?<=\d)[\u00a0\u2009\u202f’](?=\d{3}(?!\d))/g, "'")
      .replace(/，/g, ", ")
      .normalize("NFKC")
      .replace(/[\u00ad\u200b\u2060\ufeff]|\ufe0f/g, "")
      .replace(/[‐‒–−]/g, "-")
      .replace(/—/g, " - ")
      .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16));
  }
  return /[*`~_]/.test(plain) ? withoutEmphasis(plain) : plain;
}

/** `start` and `end` are places in `plainText(text)`. */
export function tokensOf(text: string): Token[] {
  return tokensOfPlain(plainText(text));
}

export function tokensOfPlain(plain: string): Token[] {
  const tokens: Token[] = [];
  for (const match of plain.matchAll(TOKEN)) {
    const { 0: text, 1: instant, 2: date, 3: time, 4: spaced, 5: number, index: start } = match;
    const token = (kind: Token["kind"], values: string[]): Token => ({
      kind,
      text,
      start,
      end: start + text.length,
      values,
    });
    if (instant) tokens.push(token("instant", instantValues(text)));
    else if (date) tokens.push(token("date", dateValues(text)));
    else if (time) tokens.push(token("time", [timeValue(text)]));
    else if (spaced)
      tokens.push({
        ...token("number", readingsOf(text)),
        parts: / 0|['.,]/.test(text) ? [] : text.split(" ").flatMap(readingsOf),
      });
    else if (number || /^[\d.]+$/.test(text))
      for (const one of numbers(token("number", readingsOf(text)), plain)) tokens.push(one);
    else if (/\d/.test(text))
      tokens.push({ ...token("id", idValues(text)), parts: text.match(/(?<![\d.])\d{3,}$/)?.flatMap(readingsOf) });
    else
      for (const word of pieces(text, start, /[-_]/))
        tokens.push({ ...word, kind: "word", values: [folded(word.text)] });
  }
  return withPhrases(tokens, plain);
}

/** One case, and no accents on Latin letters. */
export function folded(word: string): string {
  if (!/[^\0-\x7f]/.test(word)) return word.toLowerCase();
  return word
    .toUpperCase()
    .toLowerCase()
    .normalize("NFD")
    .replace(/(?<=[a-z])\p{M}+/gu, "")
    .replaceAll("ς", "σ");
}

/** Separators count only between digits. A git hash is also its usual short forms. */
export function idValues(text: string): string[] {
  const id = folded(text)
    .replace(/(?<!\d)[-_ ]|[-_ ](?!\d)/g, "")
    .replace(/^v(?=\d+\.)/, "");
  if (/^\d+\.\d+$/.test(id)) return [id, canonicalNumber(id)];
  return /^(?:[\da-f]{40}|[\da-f]{64})$/.test(id)
    ? [id, ...[7, 8, 9, 10, 11, 12].map((length) => id.slice(0, length))]
    : [id];
}

/** Commas may group one number or part the fields of a row. Where the line looks like a row, both readings count. */
function numbers(token: Token, plain: string): Token[] {
  const { text, start, end, values } = token;
  if (!text.includes(",")) return [token];
  const fields = pieces(text, start, /,/).map(
    (field): Token => ({ ...field, kind: "number", values: readingsOf(field.text) }),
  );
  if (values.length === 0) return fields;
  const alone =
    /,\S[^\n]*\n$/.test(plain.slice(Math.max(0, start - 200), start)) && /^[\r\n]?$/.test(plain.slice(end, end + 1));
  const inRow =
    alone || /^\d{4}/.test(text) || /^[,[]$/.test(plain[start - 1] ?? "") || /^,\S/.test(plain.slice(end, end + 2));
  return [inRow ? { ...token, parts: fields.flatMap((field) => field.values) } : token];
}

function pieces(text: string, start: number, separator: RegExp): Pick<Token, "text" | "start" | "end">[] {
  let at = start;
  return text.split(separator).map((piece) => {
    at += piece.length + 1;
    return { text: piece, start: at - piece.length - 1, end: at - 1 };
  });
}

/** The moment, then the day and the time on its own clock. */
function instantValues(text: string): string[] {
  const [hour, minutes, seconds] =
    text
      .slice(11)
      .match(/^\d\d(?::\d\d)+/)?.[0]
      .split(":") ?? [];
  return [instantOf(text) ?? text, text.slice(0, 10), clockValue(Number(hour), minutes, seconds)];
}

/** With slashes, the day or the month may come first. */
function dateValues(text: string): string[] {
  const [a = "", b = "", c] = text.match(/\d+/g) ?? [];
  if (c === undefined) return dayValue(undefined, Number(a), Number(b));
  if (a.length === 4) return dayValue(a, Number(b), Number(c));
  return [...dayValue(c, Number(b), Number(a)), ...(text.includes("/") ? dayValue(c, Number(a), Number(b)) : [])];
}

function timeValue(text: string): string {
  const [hour, minutes, seconds] = text.match(/\d+/g) ?? [];
  return clockValue(Number(hour), minutes, seconds, /[ap]/i.exec(text)?.[0]);
}
