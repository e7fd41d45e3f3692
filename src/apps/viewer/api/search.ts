/** What a search looks at and how it matches, the same for the server, the HTML report and the marks on the page. */
import { asArray, asObject, asString, isObject, type Json, tryParseJson } from "../../../base/json/json.ts";

const MOST_WORDS = 12;
const LONGEST_WORD = 500;
const BEFORE_HIT = 10;
const AROUND_HIT = 160;
/** No word of any language is this long, so it is encoded data. */
const ENCODED = /[A-Za-z0-9+/]{200}[A-Za-z0-9+/=]*/g;

/** All must be found, anywhere and in any case. Double quotes keep words together. */
export function wordsOf(query = ""): string[] {
  const words = Array.from(query.toLowerCase().matchAll(/"([^"]+)"(?!\S)|\S+/g), ([word, phrase]) => phrase ?? word);
  return [...new Set(words.map((word) => word.slice(0, LONGEST_WORD)))].slice(0, MOST_WORDS);
}

export function holdsAll(text: string, words: readonly string[]): boolean {
  const lower = text.toLowerCase();
  return words.every((word) => lower.includes(word));
}

/** Splitting a text by it gives the hits at the odd places. */
export function hitPattern(words: readonly string[]): RegExp {
  const escaped = words
    .toSorted((a, b) => b.length - a.length)
    .map((word) => word.replace(/[^\w\u0080-\uffff]/g, "\\$&"));
  return new RegExp(`(${escaped.join("|") || "(?!)"})`, "i");
}

/** The text around the first word that a call's row does not already show. */
export function hitIn(text: string, words: readonly string[], shown: string): string | undefined {
  const at = text.search(hitPattern(words.filter((word) => !shown.toLowerCase().includes(word))));
  if (at < 0) return undefined;
  const start = Math.max(0, at - BEFORE_HIT);
  return `${start > 0 ? "…" : ""}${text.slice(start, start + AROUND_HIT).replace(/\s+/g, " ")}`;
}

/** A request as a person reads it: the name that was called, and its arguments. */
export function requestText(name: string, args: Json | undefined): string {
  return `${name}\n${valuesOf(args, true)}`;
}

/** An answer as a person reads it, without the protocol's own fields and without encoded data. */
export function answerText({ result, error }: { result?: Json; error?: Json }): string {
  const { content, contents, messages, structuredContent } = asObject(result);
  const blocks = content ?? contents ?? (messages && asArray(messages).map((one) => asObject(one).content ?? null));
  if (blocks === undefined) return valuesOf(error ?? result, false);
  const texts = asArray(blocks).map((block) => {
    const { text, uri, name, description } = asObject(asObject(block).resource ?? block);
    return [text, uri, name, description]
      .flatMap((part) => asString(part) ?? [])
      .map(withEscapesRead)
      .join("\n");
  });
  return [...texts, valuesOf(structuredContent, false)].join("\n");
}

/** The page shows text that is JSON as a tree, so what its escapes stand for can be searched too. */
function withEscapesRead(text: string): string {
  const value = /^\s*[[{]/.test(text) && text.includes("\\") ? tryParseJson(text) : undefined;
  return `${text.replace(ENCODED, "")}${value === undefined ? "" : `\n${valuesOf(value, true)}`}`;
}

function valuesOf(value: Json | undefined, named: boolean): string {
  const parts: string[] = [];
  // A stack, since a tool's text may nest deeper than calls can.
  for (const stack = [value]; stack.length > 0; ) {
    const item = stack.pop();
    if (Array.isArray(item)) for (const part of item.toReversed()) stack.push(part);
    else if (isObject(item)) {
      const isMedia = typeof item.mimeType === "string";
      for (const [key, part] of Object.entries(item).reverse()) {
        if (isMedia && (key === "data" || key === "blob")) continue;
        stack.push(part, named ? `${key}:` : undefined);
      }
    } else if (item !== undefined) parts.push(String(item).replace(ENCODED, ""));
  }
  return parts.join(" ");
}
