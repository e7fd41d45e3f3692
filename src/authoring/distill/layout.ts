/** What a text's punctuation and capitals show, in any language. */

import type { FactText } from "../../scoring/task/facts/fact-text.ts";

export interface CapitalisedRun {
  words: string[];
  start: number;
  /** It stands where any word would have a capital. */
  opens: boolean;
  /** A colon follows it. */
  labels: boolean;
}

export function capitalisedRuns({ tokens, plain }: FactText): CapitalisedRun[] {
  const runs: CapitalisedRun[] = [];
  let end = -2;
  for (const token of tokens) {
    if (token.kind !== "word" || !/^\p{Lu}./u.test(token.text)) continue;
    const { text, start } = token;
    const last = start === end + 1 && plain[end] === " " ? runs.at(-1) : undefined;
    const labels = /^["']?:/.test(plain.slice(token.end, token.end + 2));
    const opens = !/[\p{L}\p{N},][ (]+$/u.test(plain.slice(Math.max(0, start - 4), start));
    if (last) Object.assign(last, { words: [...last.words.slice(-7), text], labels });
    else runs.push({ words: [text], start, opens, labels });
    end = token.end;
  }
  return runs;
}

/** The short values of a text: its lines and cells, without a bullet, a label or quotes. */
export function fieldsIn(plain: string): string[] {
  return plain
    .split(/[\n\t,;|]/)
    .filter((cell) => cell.length < 200 && !cell.startsWith("#"))
    .map((cell) => cell.replace(/^.*(?::\s|=)/, "").replace(/^(?:\[\w+\]|[\s"'*•+[{-])+|[\s"'\]}]+$/g, ""));
}

/** What a prompt puts in quotes. */
export function quotesIn(prompt: string): string[] {
  const quotes = prompt.matchAll(
    /"([^"\n]+)"|[“„]([^”“\n]+)[”“]|[«»]([^«»\n]+)[«»]|`([^`\n]+)`|(?<![\p{L}\p{N}])['‘]([^'’\n]+)['’](?![\p{L}\p{N}])|「([^」\n]+)」/gu,
  );
  return Array.from(quotes, (found) => (found.slice(1).find(Boolean) ?? "").replace(/[.,;]$/, "").trim()).filter(
    Boolean,
  );
}

/** A text without the numbers of a list's items, the working before an equals sign, and what stands in brackets. */
export function withoutAsides(text: string): string {
  return text
    .replace(/^[ \t]*\d{1,2}[.)] /gm, "")
    .replace(/\d[^=\n:]{0,24}? [-+−x×*/÷] [^=\n]{1,200}=/g, "=")
    .replace(/(?<=\S )\([^()\n]*\)(?!:)/g, "");
}
