/** Other answers that a closing line gives beside the right one. */

import type { FactText } from "../task/facts/fact-text.ts";
import type { Token } from "../task/facts/tokens.ts";
import { OR, rivalNames } from "./rival-names.ts";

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
      // In "3 of 7", the whole is no second answer.
      if (/^ (?:out of|of|von|de|sur|из)(?: the)? $/.test(line.plain.slice(fact.end, token.start))) return false;
      if (token.unit !== undefined && token.unit === fact.unit && !prompt.holds(token.text)) return true;
      return !prompt.holds(token.text) && !isAside(token, fact, used.size);
    });
  });
  const amounts = rivals.filter(({ kind }) => kind === "number");
  const isWorking =
    /[\p{L}(=+]/u.test(line.plain) &&
    mentions.some(([fact]) => {
      return (
        fact?.kind === "number" &&
        addsUpTo(amounts, fact) &&
        !amounts.some((amount) => areAlternatives(line, fact, amount))
      );
    });
  const others = isWorking ? rivals.filter(({ kind }) => kind !== "number") : rivals;
  const hasNames = mentions.some(([first]) => first?.kind === "word");
  return [
    ...new Set([
      ...others.map(({ text }) => text),
      ...sameShape(line, mentions, prompt),
      ...(hasNames ? rivalNames({ line, facts, used, prompt, sources }) : []),
    ]),
  ];
}

/** Beside a fact of several tokens, such as 555-0141 or "Room 12", what differs from it only in its digits. */
function sameShape({ plain }: FactText, mentions: readonly Token[][], prompt: FactText): string[] {
  const textOf = (tokens: readonly Token[]): string => plain.slice(tokens[0]?.start, tokens.at(-1)?.end);
  const given = new Set(mentions.map(textOf));
  const shapes = mentions
    .filter(({ length }) => length > 1)
    .map(textOf)
    .filter((text) => /\d/.test(text));
  const patterns = new Set(shapes.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\d+/g, "\\d+")));
  return [...patterns]
    .flatMap((pattern) => plain.match(new RegExp(`(?<!\\d)${pattern}`, "g")) ?? [])
    .filter((text) => !given.has(text) && !prompt.holds(text));
}

/** Whether these are the parts of a total, or the two sides of a difference. */
function addsUpTo(amounts: readonly Token[], total: Token): boolean {
  return [0, -1].some((reading) => {
    const [wanted = 0, ...values] = [total, ...amounts].map((token) => Math.abs(Number(token.values.at(reading))));
    const [a = 0, b = 0] = values;
    const results = [values.reduce((sum, value) => sum + value, 0), ...(values.length === 2 ? [Math.abs(a - b)] : [])];
    return values.length > 1 && results.some((result) => Math.abs(result - wanted) < 1e-6);
  });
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
