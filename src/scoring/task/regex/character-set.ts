import type { Node, SetItem } from "./syntax.ts";

export type CharacterSet = Extract<Node, { type: "set" }>;

const UNICODE = { d: "\\p{Nd}", s: "\\t-\\r\\x1c-\\x1f\\x85\\p{Z}", w: "\\p{L}\\p{N}_" };
const ASCII = { d: "0-9", s: "\\t-\\r ", w: "A-Za-z0-9_" };

/**
 * A set as an expression that RE2 and JavaScript read alike, given how each spells a code point. `\W` and its like
 * cannot stand inside brackets in both, so they become alternatives; where the set is negated as well, the caller must
 * apply `negate` to the match.
 */
export function spellSet(
  { items, negated, ascii }: CharacterSet,
  point: (code: number) => string,
): { source: string; negate: boolean } {
  const spell = (item: SetItem): string => {
    if (typeof item === "string") return (ascii ? ASCII : UNICODE)[item.toLowerCase() as "d" | "s" | "w"];
    return item[0] === item[1] ? point(item[0]) : `${point(item[0])}-${point(item[1])}`;
  };
  const isOpposite = (item: SetItem): boolean => item === "D" || item === "S" || item === "W";
  const plain = items
    .filter((item) => !isOpposite(item))
    .map(spell)
    .join("");
  const opposites = items.filter(isOpposite).map((item) => `[^${spell(item)}]`);
  if (items.length === 0) return { source: `[${point(0)}-${point(0x10ffff)}]`, negate: false };
  if (opposites.length === 0) return { source: `[${negated ? "^" : ""}${plain}]`, negate: false };
  return { source: `(?:${[...opposites, ...(plain ? [`[${plain}]`] : [])].join("|")})`, negate: negated };
}

/** A test of one code point. */
export function testerOf(set: CharacterSet): (code: number) => boolean {
  const { source, negate } = spellSet(set, (code) => `\\u{${code.toString(16)}}`);
  const pattern = new RegExp(source, set.fold ? "iu" : "u");
  const known: (boolean | undefined)[] = new Array(128);
  const test = (code: number): boolean => pattern.test(String.fromCodePoint(code)) !== negate;
  return (code) => {
    if (code >= 128) return test(code);
    known[code] ??= test(code);
    return known[code];
  };
}
