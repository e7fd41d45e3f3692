import { isUtf8 } from "node:buffer";
import { endOfString } from "../../base/json/json.ts";
import { PLACEHOLDERS, SECRET_PREFIX } from "./placeholder.ts";

export type Rewrite = (text: string) => string;

/** Such as base64 in a URL in JSON text. */
const MAX_LAYERS = 3;
/** Twelve bytes or more, on one line or wrapped as mail and PEM do. */
const BASE64_RUN = /[\w+/-]{16}[\w+/-]*(?:(?<=[\w+/-]{60})\r?\n[\w+/-]+){0,100000}={0,2}/g;
/** Up to this length, a run may be a word with base64 joined to its end. */
const MAX_JOINED_RUN = 4096;

/** Applies `rewrite` to the text and to whatever it holds in JSON escapes, percent-encoding or base64. */
export function rewriteEncoded(text: string, rewrite: Rewrite, layers: number = MAX_LAYERS): string {
  if (layers === 0 || text.length < 4) return rewrite(text);
  const inner: Rewrite = (decoded) => rewriteEncoded(decoded, rewrite, layers - 1);
  let result = text.includes("\\") ? inEscapes(text, inner) : text;
  if (/%[0-9a-f]{2}/i.test(result)) result = result.replace(/[^\s"<>&\\]+/g, (word) => inPercents(word, inner));
  return rewrite(result.replace(BASE64_RUN, (run) => inBase64(run, inner)));
}

/** Applies `rewrite` to everything but the placeholders that are already there. */
export function outsidePlaceholders(text: string, rewrite: Rewrite): string {
  return text.includes(SECRET_PREFIX) ? outside(PLACEHOLDERS, text, rewrite) : rewrite(text);
}

/** Applies `rewrite` between the matches of `kept`, which must be one capturing group. */
export function outside(kept: RegExp, text: string, rewrite: Rewrite): string {
  return text
    .split(kept)
    .map((part, index) => (index % 2 ? part : rewrite(part)))
    .join("");
}

/** Applies `rewrite` to each double-quoted stretch, quotes included. */
export function rewriteLiterals(text: string, rewrite: Rewrite): string {
  let result = "";
  let copied = 0;
  for (let start = text.indexOf('"'), end = 0; start !== -1; start = text.indexOf('"', end)) {
    end = endOfString(text, start);
    const literal = text.slice(start, end);
    const changed = rewrite(literal);
    if (changed === literal) continue;
    result += text.slice(copied, start) + changed;
    copied = end;
  }
  return copied === 0 ? text : result + text.slice(copied);
}

/** Applies `rewrite` to what a JSON string stands for. Undefined if it is no JSON string. */
export function inLiteral(literal: string, rewrite: Rewrite): string | undefined {
  let text: string;
  try {
    text = JSON.parse(literal);
  } catch {
    return undefined;
  }
  const changed = rewrite(text);
  return changed === text ? literal : JSON.stringify(changed);
}

function inEscapes(text: string, rewrite: Rewrite): string {
  const quoted = rewriteLiterals(text, (literal) => (literal.includes("\\") && inLiteral(literal, rewrite)) || literal);
  const hiding = /\\(?:\/|u00[2-7])/;
  // A log line may hold escapes with no quotes around them.
  if (!hiding.test(quoted)) return quoted;
  return quoted.replace(
    /[^\s"]+/g,
    (word) => (hiding.test(word) && inLiteral(`"${word}"`, rewrite)?.slice(1, -1)) || word,
  );
}

/** Only the stretch that changed is encoded again, since a URL's own marks and encoded ones decode alike. */
function inPercents(word: string, rewrite: Rewrite): string {
  if (!/%[0-9a-f]{2}/i.test(word)) return word;
  const units = word.match(/%[0-7][0-9a-f]|%[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3}|./gisu) ?? [];
  const letters = units.map((unit) => (unit.length > 2 ? `${Buffer.from(unit.replaceAll("%", ""), "hex")}` : unit));
  const decoded = letters.join("");
  const changed = rewrite(decoded);
  if (changed === decoded) return word;
  let [first, last, start, end] = [0, letters.length, 0, changed.length];
  while (first < last && changed.startsWith(letters[first] ?? "", start)) start += letters[first++]?.length ?? 0;
  while (last > first && end > start && changed.endsWith(letters[last - 1] ?? "", end)) {
    end -= letters[--last]?.length ?? 0;
  }
  const middle = outsidePlaceholders(changed.slice(start, end), (part) => encodeURIComponent(`${Buffer.from(part)}`));
  return units.slice(0, first).join("") + middle + units.slice(last).join("");
}

/** Data that is not text is left alone: a short match in it would be chance. */
function inBase64(run: string, rewrite: Rewrite): string {
  for (let skip = 0; skip < (run.length > MAX_JOINED_RUN ? 1 : 4); skip++) {
    const bytes = Buffer.from(run.slice(skip), "base64");
    const encoding = isUtf8(bytes) ? "utf8" : "latin1";
    if (encoding === "latin1" && !isMostlyAscii(bytes)) continue;
    const decoded = bytes.toString(encoding);
    const changed = rewrite(decoded);
    if (changed === decoded) continue;
    const alphabet = /[_-]/.test(run) && !/[+/=]/.test(run) ? "base64url" : "base64";
    return run.slice(0, skip) + Buffer.from(changed, encoding).toString(alphabet);
  }
  return run;
}

/** Whether half of the bytes, and twelve at least, are one stretch of printable ASCII, or nearly all are printable. */
function isMostlyAscii(bytes: Buffer): boolean {
  let [stretch, longest, printable] = [0, 0, 0];
  for (const byte of bytes) {
    stretch = (byte >= 0x20 && byte < 0x7f) || byte === 0x0a || byte === 0x0d || byte === 0x09 ? stretch + 1 : 0;
    if (stretch > 0) printable++;
    if (stretch > longest) longest = stretch;
  }
  return longest >= 12 && (longest * 2 >= bytes.length || printable >= bytes.length * 0.9);
}
