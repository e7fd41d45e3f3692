/** Other answers that a closing line gives beside the right one. */

import type { FactText } from "../task/facts/fact-text.ts";
import { folded, type Token } from "../task/facts/tokens.ts";

/** What parts two alternatives, in the languages that yes and no are read in. */
const OR = /^[\s,(]*(?:or|oder|ou|o|of|eller|lub|или)(?: \p{L}+)?[\s(]*\p{Sc}?$/u;
const SEPARATOR = /[,;/&()|]| (?:and|or|und|oder|et|ou|y|e|o|en|и|или) /;

/** `facts` are all the spellings of the facts. What the prompt gives is no rival, unless it is offered as an alternative. */
export function rivalsIn(
  line: FactText,
  facts: readonly string[],
  prompt: FactText,
  sources: () => Iterable<string>,
): string[] {
  const mentions = facts.flatMap((fact) => [...line.find(fact)]);
  const used = new Set(mentions.flat());
  const rivals = line.tokens.filter((token) => {
    if (used.has(token) || token.kind === "word" || /^one$/i.test(token.text)) return false;
    return mentions.some((mention) => {
      const fact = mention[0] as Token;
      if (mention.length > 1 || formOf(fact) !== formOf(token)) return false;
      if (areAlternatives(line, fact, token)) return true;
      if (token.unit !== undefined && token.unit === fact.unit && !prompt.holds(token.text)) return true;
      return !prompt.holds(token.text) && !isAside(token, fact, used.size);
    });
  });
  const names = mentions.filter(([first]) => first?.kind === "word");
  return [
    ...new Set([
      ...rivals.map(({ text }) => text),
      ...(names.length > 0 ? otherNames(line, names, used, prompt, sources) : []),
    ]),
  ];
}

/** Ids have one form if they differ only in their digits, or are as long and mix letters and digits freely. */
function formOf({ kind, text, values: [value = ""] }: Token): string {
  if (kind !== "id") return kind;
  if (/^[\da-f]{7,40}$/.test(value) && /\d[a-f]/.test(value)) return "hash";
  return /^[A-Z\d]{5,}$/.test(text) ? `code of ${text.length}` : value.replace(/\d+/g, "#");
}

function areAlternatives({ plain }: FactText, a: Token, b: Token): boolean {
  const between = a.end <= b.start ? plain.slice(a.end, b.start) : plain.slice(b.end, a.start);
  return (
    between.length < 40 &&
    (/^ ?[-/] ?$/.test(between) || [between, between.replace(/^ ?[\p{L}\p{Sc}%]+/u, "")].some((text) => OR.test(text)))
  );
}

/** A number of another kind of thing: a percentage, or the 3 of "3 invoices, EUR 1527". */
function isAside(token: Token, fact: Token, facts: number): boolean {
  if (token.kind !== "number" || token.unit === fact.unit) return false;
  if (token.unit === "%" || fact.unit === "%") return token.unit !== undefined;
  // Beside a bare number, one with a unit is an aside only if it could count the other facts.
  return (
    token.unit !== undefined && (fact.unit !== undefined || (token.unit !== "money" && Number(token.values[0]) < facts))
  );
}

/** Items of the line that hold no fact, and follow an "or" or stand in the results where a fact does. */
function otherNames(
  line: FactText,
  names: readonly Token[][],
  used: ReadonlySet<Token>,
  prompt: FactText,
  sources: () => Iterable<string>,
): string[] {
  let at = 0;
  const items = line.plain.split(new RegExp(`(${SEPARATOR.source})`)).map((text) => {
    const start = at;
    at += text.length;
    return { text, holdsFact: [...used].some((token) => token.start < at && token.end > start) };
  });
  const others = items.flatMap(({ text, holdsFact }, index) => {
    if (index % 2 === 1 || holdsFact || !/\p{L}/u.test(text)) return [];
    const hedges = [-1, 1].some(
      (step) => OR.test(items[index + step]?.text ?? "") && items[index + 2 * step]?.holdsFact,
    );
    return [{ text: text.trim().replace(/[.!]$/, ""), hedges }];
  });
  if (others.length === 0) return [];
  const wanted = names.map((tokens) => folded(line.plain.slice(tokens[0]?.start, tokens.at(-1)?.end)));
  const siblings = siblingsOf(new Set(wanted), sources());
  return others
    .filter(({ text, hedges }) => hedges || (siblings.has(folded(text)) && !prompt.holds(text)))
    .map(({ text }) => text);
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
