/** Telling what an agent wrote from what it pasted. */

import { plainText } from "../task/facts/tokens.ts";

/** This many words in a row, as a result has them, were copied from it. */
const RUN = 4;
/** A message with fewer copied words only quotes, unless it has nothing else and they fill several lines. */
const QUOTE = 40;

export interface Paste {
  /** The lines that the agent wrote itself. Empty if there are next to none. */
  own: string;
}

/** Undefined unless the message is mostly copied from these sources. `room` is how many words its facts take. */
export function pasteIn(message: string, sources: Iterable<string>, room: number): Paste | undefined {
  const lines = message
    .split(/\n|(?<!\\)\\+n/)
    .map((text) => ({ text, words: wordsOf(text) }))
    .filter(({ words }) => words.length > 0);
  const words = lines.flatMap((line) => line.words);
  if (words.length < 12 + 2 * room) return undefined;
  const runs = new Map<string, boolean>();
  for (let at = 0; at + RUN <= words.length; at++) runs.set(words.slice(at, at + RUN).join(" "), false);
  const short = new Map(lines.filter((line) => line.words.length < RUN).map((line) => [line.words.join(" "), false]));
  const known = new Set(words);
  for (const source of sources) {
    const all = wordsOf(source);
    for (let at = 0, streak = 0; at < all.length; at++) {
      streak = known.has(all[at] ?? "") ? streak + 1 : 0;
      const run = streak >= RUN ? all.slice(at + 1 - RUN, at + 1).join(" ") : "";
      if (runs.has(run)) runs.set(run, true);
    }
    // A result that is shorter than a run can be pasted too.
    if (all.length < RUN && short.has(all.join(" "))) short.set(all.join(" "), true);
  }
  const copied = new Uint8Array(words.length);
  for (let at = 0; at + RUN <= words.length; at++)
    if (runs.get(words.slice(at, at + RUN).join(" "))) copied.fill(1, at, at + RUN);
  let [at, count, pastedLines] = [0, 0, 0];
  const own = lines.filter((line) => {
    const length = line.words.length;
    const pasted = short.get(line.words.join(" "))
      ? length
      : copied.subarray(at, at + length).reduce((sum, one) => sum + one, 0);
    at += length;
    count += pasted;
    if (pasted > length / 2) pastedLines++;
    return pasted <= length / 2;
  });
  const share = count / words.length;
  const isPaste = count >= QUOTE + 2 * room ? share > 0.6 : share > 0.85 && pastedLines >= 3 + room;
  if (!isPaste) return undefined;
  // A heading such as a file's name is no conclusion, so only sentences are kept.
  const sentences = own.filter(({ text }) => /\S+ \S+ \S+/.test(text.replace(/[^\p{L}\p{N} ]/gu, "").trim()));
  return { own: share > 0.9 ? "" : sentences.map(({ text }) => text).join("\n") };
}

function wordsOf(text: string): string[] {
  return (
    plainText(text)
      .toLowerCase()
      .match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu) ?? []
  );
}
