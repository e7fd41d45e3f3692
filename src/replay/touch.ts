/** Whether a write could have changed an answer. Each doubt counts as a yes, which costs a miss and never a lie. */

import { canonicalJson, type Json, leavesOf } from "../base/json/json.ts";
import { normalPath } from "../mcp/tools/arguments.ts";
import { mayBePath } from "../mcp/tools/meaning.ts";
import { CHANGING_SQL, IDENTIFIER_NAME, plainName, QUALIFIER, SELECTORS } from "../mcp/tools/vocabulary.ts";
import type { Call } from "./call.ts";

interface Mention {
  /** Normalised like a path, in lower case. */
  text: string;
  argument: string;
  isPath: boolean;
}

interface Mentions {
  /** Every value of the target. */
  all: Mention[];
  /** Those that name a thing. */
  names: Mention[];
  /** The words of its queries and patterns; undefined if it has none. */
  selects: string[] | undefined;
}

const cache = new WeakMap<Call, Mentions>();

function mentionsOf(call: Call): Mentions {
  let mentions = cache.get(call);
  if (mentions) return mentions;
  mentions = { all: [], names: [], selects: undefined };
  for (const [leaf, key] of leavesOf(call.target.arguments)) {
    if (leaf === null || typeof leaf === "boolean") continue;
    const argument = plainName(key);
    const written = String(leaf)
      .toLowerCase()
      .replace(/^file:\/\//, "")
      .replaceAll("\\", "/");
    const isPath = mayBePath(key, written);
    const mention = { text: normalPath(written), argument, isPath };
    mentions.all.push(mention);
    if (SELECTORS.has(argument)) {
      const words = /[*?%]/.test(written) ? null : written.match(/[\p{L}\p{N}_]+/gu);
      mentions.selects = [...(mentions.selects ?? []), ...(words ?? [""])];
    } else if (!QUALIFIER.test(argument) || call.keys?.has(key)) mentions.names.push(mention);
  }
  cache.set(call, mentions);
  return mentions;
}

/** The words of a call's queries and patterns. An empty one stands for a wildcard. */
export function selectorWords(call: Call): readonly string[] {
  return mentionsOf(call).selects ?? [];
}

function isInside(child: string, parent: string): boolean {
  return child.startsWith(parent) && (parent.endsWith("/") || /^[/:#]/.test(child.slice(parent.length)));
}

/** The same thing, its parent or its child. */
function related(a: Mention, b: Mention): boolean {
  if (a.text === b.text || isInside(a.text, b.text) || isInside(b.text, a.text)) return true;
  if (a.text.endsWith(`/${b.text}`) || b.text.endsWith(`/${a.text}`)) return true;
  if (!a.isPath || !b.isPath) return false;
  // A relative path may lie anywhere under an absolute one.
  const unplaced = ({ text }: Mention): boolean => text === "." || text === "" || /(?:^|\/)\.\.(?:\/|$)|^~/.test(text);
  return unplaced(a) || unplaced(b) || a.text.startsWith("/") !== b.text.startsWith("/");
}

/** The first place at or after `from` where `part` stands without being a piece of a longer word, or -1. */
export function indexOfWhole(text: string, part: string, from = 0): number {
  if (part === "") return -1;
  const joins = (pair: string): boolean => /^[\p{L}\p{N}]{2}$/u.test(pair);
  for (let at = text.indexOf(part, from); at !== -1; at = text.indexOf(part, at + 1)) {
    const end = at + part.length;
    const afterEscape = text[at - 2] === "\\";
    if ((at === 0 || afterEscape || !joins(text.slice(at - 1, at + 1))) && !joins(text.slice(end - 1, end + 1)))
      return at;
  }
  return -1;
}

/** The fields that say what kind of content a result holds, and are not content. */
export function isStructural(key: string, value: string): boolean {
  return (
    (key === "type" && /^(?:text|image|audio|resource|resource_link)$/.test(value)) ||
    /^(?:mimeType|resultType|cacheScope)$/.test(key)
  );
}

/** All that an answer says, as one text. */
export function spokenText(answer: Json | undefined): string {
  const said = [...leavesOf(answer)].filter(
    ([leaf, key]) => !isStructural(key, String(leaf)) && typeof leaf !== "boolean",
  );
  return said.map(([leaf]) => String(leaf)).join("\n");
}

/** `spoken` is the subject's answer, as `spokenText` gives it, in lower case. */
export function touches(write: Call, subject: Call, spoken: string): boolean {
  const written = mentionsOf(write);
  const { names, selects } = mentionsOf(subject);
  if (names.length === 0 && !selects) return true;
  // A write that names nothing, such as `clear`, may reach anything. An unknown tool like that is more often a search.
  const writes = write.effect === "write" || written.all.some(({ text }) => CHANGING_SQL.test(text));
  if (writes && written.names.length === 0) return true;
  if (names.some((name) => written.all.some((other) => related(name, other)))) return true;
  const texts = [...write.target.free.values()].map((text) => text.toLowerCase());
  const everything = [...written.all.map(({ text }) => text), ...texts];
  if (writes && selects?.some((word) => everything.some((text) => text.includes(word)))) return true;
  return showsName(spoken, written.names) || texts.some((text) => indexOfWhole(spoken, text.trim()) !== -1);
}

function showsName(spoken: string, names: readonly Mention[]): boolean {
  return names.some(
    ({ text, isPath }) => indexOfWhole(spoken, (isPath ? text.slice(text.lastIndexOf("/") + 1) : text).trim()) !== -1,
  );
}

/** Whether an answer is about a write's target. One that only holds its text may be where the agent copied it from. */
export function isAbout(write: Call, subject: Call, spoken: string): boolean {
  if (touches(write, subject, "")) return true;
  const areFiles = [write, subject].every((call) => mentionsOf(call).names.some(({ isPath }) => isPath));
  return !areFiles && showsName(spoken, mentionsOf(write).names);
}

/** Whether the subject asks about the very thing that the write names, or selects by content. */
export function looksInside(write: Call, subject: Call): boolean {
  const { names, selects } = mentionsOf(subject);
  const written = mentionsOf(write).names;
  const same = (a: Mention, b: Mention): boolean =>
    a.text === b.text || a.text.endsWith(`/${b.text}`) || b.text.endsWith(`/${a.text}`);
  if (selects && (names.length === 0 || !selects.includes(""))) return true;
  return names.some((name) => written.some((other) => same(name, other)));
}

/** Whether one write may need the other first, as a file needs its folder, or a move its source. */
export function dependent(a: Call, b: Call): boolean {
  // What both name in the same role, such as their repository, is only where they work.
  const own = (call: Call, other: Call): Mention[] =>
    mentionsOf(call).names.filter(
      ({ text, argument, isPath }) =>
        isPath && !mentionsOf(other).names.some((twin) => twin.text === text && twin.argument === argument),
    );
  const theirs = own(b, a);
  return own(a, b).some(({ text }) =>
    theirs.some((other) => text === other.text || isInside(text, other.text) || isInside(other.text, text)),
  );
}

/** Whether two writes are aimed at one thing, so that their order decides the outcome. */
export function conflict(a: Call, b: Call): boolean {
  const identity = (call: Call): string[] =>
    mentionsOf(call)
      .names.filter(({ argument }) => IDENTIFIER_NAME.test(argument))
      .map(({ text }) => text);
  const [first, second] = [identity(a), identity(b)];
  return (
    a.normalKey !== b.normalKey && first.length > 0 && canonicalJson(first.sort()) === canonicalJson(second.sort())
  );
}
