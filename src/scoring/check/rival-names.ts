/** Rivals that are words: another name in the list that a closing line gives, or an alternative after "or". */

import type { FactText } from "../task/facts/fact-text.ts";
import { folded, type Token } from "../task/facts/tokens.ts";

/** What parts two alternatives, in the languages that yes and no are read in. */
export const OR: RegExp = /^[\s,(]*(?:or|oder|ou|o|eller|lub|или)(?: \p{L}+)?[\s(]*\p{Sc}?$/u;
const AND = /^,? ?(?:&|\+|and|und|et|y|e|en|och|og|и) ?$/;
const SEPARATOR = /(,? (?:and|und|et|y|e|en|och|og|и|or|oder|ou|o|eller|lub|или) |[,;/&+()|])/;
const CAPITALISED = /^\p{Lu}\p{Ll}[\p{L}'-]*(?: \p{Lu}\p{Ll}[\p{L}'-]*)*/u;

export interface NameSearch {
  line: FactText;
  /** All the spellings of the facts. */
  facts: readonly string[];
  /** The tokens of the line that are facts. */
  used: ReadonlySet<Token>;
  prompt: FactText;
  sources(): Iterable<string>;
}

/** The items of the line that hold no fact, but are of a fact's kind. */
export function rivalNames({ line, facts, used, prompt, sources }: NameSearch): string[] {
  const words = [...used].filter(({ kind }) => kind === "word");
  let at = 0;
  const items = line.plain.split(SEPARATOR).map((text) => {
    const start = at;
    at += text.length;
    const [holdsFact, holdsName] = [[...used], words].map((tokens) =>
      tokens.some((token) => token.start < at && token.end > start),
    );
    return { text, holdsFact, holdsName };
  });
  const lengths = new Set(facts.map((fact) => CAPITALISED.exec(fact)?.[0].split(" ").length));
  let siblings: Set<string> | undefined;
  return items.flatMap(({ text, holdsFact }, index) => {
    if (index % 2 === 1 || holdsFact || !/\p{L}/u.test(text)) return [];
    const joinedBy = (word: RegExp): boolean =>
      [-1, 1].some((step) => word.test(items[index + step]?.text ?? "") && items[index + 2 * step]?.holdsName);
    const item = text.trim().replace(/[.!]$/, "");
    if (joinedBy(OR)) return [item];
    const name = CAPITALISED.exec(item)?.[0] ?? item;
    if (prompt.holds(name)) return [];
    if (CAPITALISED.test(name) && lengths.has(name.split(" ").length) && joinedBy(AND)) return [name];
    siblings ??= siblingsOf(new Set(facts.map(folded)), sources());
    const isFirstName =
      CAPITALISED.test(name) && [...siblings].some((sibling) => sibling.startsWith(`${folded(name)} `));
    return isFirstName || siblings.has(folded(item)) || siblings.has(folded(name)) ? [name] : [];
  });
}

/**
 * Where the prompt offers a fact among others, as in "north or south?", another of them that the line names first, or
 * joins to the fact with "and".
 */
export function rivalOptions({ line, facts, used, prompt }: NameSearch): string[] {
  const offered = facts.flatMap((fact) => [...prompt.find(fact)]);
  const options = offered.flatMap((mention) => {
    const [first, last] = [mention[0] as Token, mention.at(-1) as Token];
    const [from, to] = [prompt.tokens.indexOf(first), prompt.tokens.indexOf(last)];
    // The fact's own word before it, such as "the", also stands before the other option.
    const before = [2, 3]
      .map((step) => prompt.tokens[from - step])
      .find((token) => token && isOr(prompt, token, first));
    const skips = prompt.tokens[to + 2]?.values[0] === prompt.tokens[from - 1]?.values[0];
    const after = prompt.tokens[to + (skips ? 3 : 2)];
    return [before, after && isOr(prompt, last, after) ? after : undefined].flatMap((token) => token?.text ?? []);
  });
  const start = Math.min(...[...used].map((token) => token.start));
  const isJoined = (token: Token): boolean => [...used].some(({ end }) => AND.test(line.plain.slice(end, token.start)));
  return options.filter((option) =>
    [...line.find(option)].flat().some((token) => !used.has(token) && (token.start < start || isJoined(token))),
  );
}

function isOr({ plain }: FactText, a: Token, b: Token): boolean {
  return OR.test(plain.slice(a.end, b.start));
}

/** The values that a result shows under the same label, or in the same column, as one of these. All are `folded`. */
export function siblingsOf(values: ReadonlySet<string>, sources: Iterable<string>): Set<string> {
  const slots = new Map<string, Set<string>>();
  const add = (slot: string, cell: string): void => {
    const value = folded(
      cell
        .replace(/<[^<>]*>/, "")
        .replace(/^[\s"'*-]+/, "")
        .trimEnd()
        .replace(/["',]{1,2}$/, ""),
    );
    slots.set(slot, (slots.get(slot) ?? new Set<string>()).add(value));
  };
  for (const [index, source] of [...sources].entries()) {
    for (const [, label = "", value = ""] of source.matchAll(/"(\w{1,40})": ?"([^"\n]{1,80})"/g)) add(label, value);
    for (const row of source.split("\n").filter(({ length }) => length < 1000)) {
      const [, label, value] = /^[\s*-]*(\p{L}[\p{L} ]{0,30}): (.+)$/u.exec(row) ?? [];
      const cells = row.split(/[,;|\t]/);
      if (label && value) add(label, value);
      else if (row.includes('":')) continue;
      else if (cells.length > 1 || row.length < 60)
        for (const [column, cell] of cells.entries()) add(`${index} ${cells.length} ${column}`, cell);
    }
  }
  return new Set(
    [...slots.values()].filter((slot) => [...values].some((value) => slot.has(value))).flatMap((slot) => [...slot]),
  );
}
