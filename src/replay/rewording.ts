import { type Json, leavesOf, mapStrings } from "../base/json/json.ts";
import type { Call } from "./call.ts";
import { indexOfWhole, isStructural, looksInside, spokenText } from "./touch.ts";

/** A recorded write, and the agent's write to the same target. */
export interface Pair {
  recorded: Call;
  made: Call;
}

type Swap = [recorded: string, made: string];

const SIZE = /\bsize\b|\d ?[kmg]?i?b\b|\bbytes\b|\blength\b|\b(?:sha\d*|hash|md5|etag|checksum)\b/i;

function swapsOf({ recorded, made }: Pair): Swap[] {
  const places = new Set([...recorded.target.free.keys(), ...made.target.free.keys()]);
  return [...places].map((place): Swap => [recorded.target.free.get(place) ?? "", made.target.free.get(place) ?? ""]);
}

export function isReworded(pair: Pair): boolean {
  return swapsOf(pair).some(([recorded, made]) => recorded !== made);
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function holds(spoken: string, text: string): boolean {
  return indexOfWhole(spoken, text) !== -1 || indexOfWhole(spoken, escaped(text)) !== -1;
}

/** The names of the targets, where one holds a recorded text, as `hello.txt` holds `hello`. They are never reworded. */
function namesToKeep(subject: Call, pairs: readonly Pair[]): Swap[] {
  const writes = pairs.map(({ recorded }) => recorded).filter(({ target }) => target.free.size > 0);
  const texts = writes.flatMap(({ target }) => [...target.free.values()]);
  // What is read from a target that is named like its text is that text.
  const readsText = subject.effect !== "write" && writes.some((write) => looksInside(write, subject));
  return [subject, ...writes]
    .flatMap((call) => [...leavesOf(call.target.arguments)])
    .flatMap(([leaf]) => (typeof leaf === "string" ? [leaf, leaf.slice(leaf.lastIndexOf("/") + 1)] : []))
    .filter((name) => texts.some((text) => (name === text ? !readsText : indexOfWhole(name, text) !== -1)))
    .map((name) => [name, name]);
}

/**
 * An answer with the agent's wording in place of the recorded one, or undefined if it depends on the recorded wording
 * in a way that no replacement mends. `pairs` are the writes that touch the subject, oldest first; `own` is the
 * subject itself, if it is a write.
 */
export function reword(answer: Json, subject: Call, pairs: readonly Pair[], own?: Pair): Json | undefined {
  const all = own ? [...pairs, own] : pairs;
  const names = namesToKeep(subject, all);
  const spoken = replaceAll(
    spokenText(answer),
    names.map(([name]) => [name, "\n"]),
  );
  const swaps = new Map<string, string>();
  /** Targets whose latest text the answer shows, so that earlier texts may be absent for having been overwritten. */
  const shown = new Set<string>();
  const absent: string[] = [];
  for (const pair of all.toReversed()) {
    const overwritten = shown.has(pair.recorded.targetKey) || subject.effect === "write";
    for (const [recorded, made] of swapsOf(pair)) {
      if (holds(spoken, recorded)) {
        // One recorded text cannot stand for two of the agent's.
        if (!overwritten && (swaps.get(recorded) ?? made) !== made) return undefined;
        if (!swaps.has(recorded)) swaps.set(recorded, made);
        shown.add(pair.recorded.targetKey);
      } else if (recorded !== made && pair !== own) {
        if (!overwritten && (looksInside(pair.recorded, subject) || SIZE.test(spoken))) return undefined;
        absent.push(recorded);
      }
    }
  }
  const rest = replaceAll(
    spoken,
    [...swaps.keys()].map((text) => [text, "\n"]),
  );
  const pieces = absent.flatMap((text) => text.split("\n").map((line) => line.trim()));
  if (pieces.some((piece) => piece.length >= 8 && holds(rest, piece))) return undefined;
  return mapStrings(answer, (text, key) => (isStructural(key, text) ? text : replaceAll(text, [...names, ...swaps])));
}

/** In one pass, so that no replacement is replaced again. Inside JSON text, both sides are escaped. */
function replaceAll(text: string, swaps: readonly Swap[]): string {
  const inJson = /^\s*[[{]/.test(text) && !swaps.some(([recorded]) => recorded === text);
  const forms = swaps
    .flatMap(([recorded, made]): Swap[] => {
      const both: Swap[] = [
        [recorded, made],
        [escaped(recorded), escaped(made)],
      ];
      return inJson ? both.reverse() : both;
    })
    .sort((a, b) => b[0].length - a[0].length);
  const next = forms.map(([recorded]) => indexOfWhole(text, recorded));
  let result = "";
  for (let from = 0; ; ) {
    let first: Swap | undefined;
    let at = text.length;
    for (const [index, form] of forms.entries()) {
      let found = next[index] ?? -1;
      if (found !== -1 && found < from) found = next[index] = indexOfWhole(text, form[0], from);
      if (found !== -1 && found < at) [first, at] = [form, found];
    }
    if (!first) return result + text.slice(from);
    result += text.slice(from, at) + first[1];
    from = at + first[0].length;
  }
}
