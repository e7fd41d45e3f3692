import { RE2JS } from "re2js";
import { Memo } from "../../../base/memo.ts";
import { backtracker, matchesOf } from "./backtracker.ts";
import { spellSet } from "./character-set.ts";
import { type Anchor, type Node, parseRegex } from "./syntax.ts";

export interface Regex {
  /** Whether it matches anywhere, as Python's `re.search` would. Null if that took too many steps to tell. */
  search(text: string): boolean | null;
  /** Why it is invalid. An invalid regex matches nothing. */
  problem?: string;
}

const compiled = new Memo<string, Regex>(2048);

/** A Python regex that cannot hang: RE2 runs it in linear time where it can, and a bounded matcher where not. */
export function regexOf(source: string): Regex {
  return compiled.get(source, () => compile(source));
}

/** The first `most` texts that a regex matches. None if the bounded matcher cannot run it. */
export function matchesIn(source: string, text: string, most: number): string[] {
  const found: string[] = [];
  try {
    for (const match of matchesOf(parseRegex(source), text)) if (found.push(match) >= most) break;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  return found;
}

function compile(source: string): Regex {
  try {
    const node = parseRegex(source);
    const linear = linearFormOf(node);
    if (!linear) return { search: backtracker(node) };
    if (!/\\[bB]/.test(source)) return { search: (text) => linear.test(text) };
    // RE2 knows only ASCII words, so `\b` beside another letter needs the other matcher.
    const bounded = backtracker(node);
    return { search: (text) => (/[^\P{L}A-Za-z]/u.test(text) ? bounded(text) : null) ?? linear.test(text) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { search: () => false, problem: error.message };
  }
}

function linearFormOf(node: Node): RE2JS | undefined {
  try {
    return RE2JS.compile(spell(node, true));
  } catch {
    return undefined;
  }
}

const ANCHORS: Record<Anchor, string> = {
  start: "\\A",
  end: "\\z",
  "last-line-end": "\\n?\\z",
  "line-start": "(?m:^)",
  "line-end": "(?m:$)",
  boundary: "\\b",
  "no-boundary": "\\B",
};

/** Throws for what RE2 lacks. Python's `$` may stand before a last newline, which RE2 can say only if it is `last`. */
function spell(node: Node, last: boolean): string {
  if (node.type === "set") {
    const { source, negate } = spellSet(node, (code) => `\\x{${code.toString(16)}}`);
    if (!negate) return node.fold ? `(?i:${source})` : source;
  }
  if (node.type === "anchor" && (last || node.anchor !== "last-line-end")) return ANCHORS[node.anchor];
  if (node.type === "group") return spell(node.body, last);
  if (node.type === "choice") return `(?:${node.parts.map((part) => spell(part, last)).join("|")})`;
  if (node.type === "sequence") {
    return node.parts.map((part, index) => spell(part, last && index === node.parts.length - 1)).join("");
  }
  if (node.type === "repeat")
    return `(?:${spell(node.body, false)}){${node.min},${Number.isFinite(node.max) ? node.max : ""}}`;
  throw new RangeError("Not a regular language");
}
