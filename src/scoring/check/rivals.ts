/** Other answers that a closing line gives beside the right one. */

import type { FactText } from "../task/facts/fact-text.ts";
import { monthAt } from "../task/facts/months.ts";
import type { Token } from "../task/facts/tokens.ts";
import { isDenied } from "../task/facts/yes-no.ts";
import { OR, rivalNames, rivalOptions } from "./rival-names.ts";

const EMAIL = /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g;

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
    if (isDenied(line.plain, token)) return false;
    const bracket = bracketAround(line, token);
    return mentions.some((mention) => {
      const fact = mention[0] as Token;
      if (mention.length > 1 || formOf(fact) !== formOf(token)) return false;
      if (areAlternatives(line, fact, token)) return true;
      if (bracket && !bracketAround(line, fact) && isExplanation(bracket, prompt)) return false;
      // In "3 of 7", the whole is no second answer.
      if (/^ (?:out of|of|von|de|sur|из)(?: the)? $/.test(line.plain.slice(fact.end, token.start))) return false;
      if (token.unit !== undefined && token.unit === fact.unit && !prompt.holds(token.text)) return true;
      return !prompt.holds(token.text) && !isAside(line, token, fact, used.size);
    });
  });
  const amounts = rivals.filter(({ kind }) => kind === "number");
  const isWorking =
    /[\p{L}(=+]/u.test(line.plain) &&
    mentions.some(([fact]) => {
      return (
        fact?.kind === "number" &&
        !bracketAround(line, fact) &&
        (workOutTo(amounts, fact) || areCountedBy(amounts, fact)) &&
        !amounts.some((amount) => areAlternatives(line, fact, amount))
      );
    });
  const others = isWorking ? rivals.filter(({ kind }) => kind !== "number") : rivals;
  const hasNames = mentions.some(([first]) => first?.kind === "word");
  return [
    ...new Set([
      ...others.map(({ text }) => text),
      ...sameShape(line, mentions, prompt),
      ...otherAddresses(line, facts, prompt),
      ...(hasNames ? [rivalNames, rivalOptions].flatMap((find) => find({ line, facts, used, prompt, sources })) : []),
    ]),
  ];
}

function bracketAround({ plain }: FactText, { start }: Token): string | undefined {
  const [open, close] = [plain.lastIndexOf("(", start), plain.indexOf(")", start)];
  return open > plain.lastIndexOf(")", start) && close > 0 ? plain.slice(open + 1, close) : undefined;
}

/** A sum, as in "4 × 45, less 20%", or the number of a thing that the prompt speaks of, as in "order 1003". */
function isExplanation(bracket: string, prompt: FactText): boolean {
  const [, label] = /^(\p{L}{4,}) #?\d+$/u.exec(bracket) ?? [];
  return label === undefined ? /\d ?[×*+=÷] ?\p{Sc}?\d/u.test(bracket) : prompt.holds(label);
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

/** Beside a fact that is an e-mail address, any other. */
function otherAddresses({ plain }: FactText, facts: readonly string[], prompt: FactText): string[] {
  const wanted = facts.flatMap((fact) => fact.toLowerCase().match(EMAIL) ?? []);
  const given = (wanted.length > 0 && plain.match(EMAIL)) || [];
  return given.filter((address) => !wanted.includes(address.toLowerCase()) && !prompt.holds(address));
}

/** Whether these are the numbers of the things that a count counts, as in "2 orders: 1001 and 1004". */
function areCountedBy(amounts: readonly Token[], count: Token): boolean {
  const lengths = new Set(amounts.map(({ text }) => text.length));
  const areIds = amounts.every(({ text, start }) => /^\d{3,}$/.test(text) && start > count.end);
  return areIds && lengths.size === 1 && amounts.length === Number(count.values[0]);
}

/** Whether these are the parts of a total, or the two sides of a difference, a product or a quotient. */
function workOutTo(amounts: readonly Token[], total: Token): boolean {
  return [0, -1].some((reading) => {
    const [wanted = 0, ...values] = [total, ...amounts].map((token) => Math.abs(Number(token.values.at(reading))));
    const [a = 0, b = 0] = values;
    const results = [
      values.reduce((sum, value) => sum + value, 0),
      ...(values.length === 2 ? [Math.abs(a - b), a * b, a / b] : []),
    ];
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

/** A number of another kind of thing: a percentage, the 3 of "3 invoices, EUR 1527", or the year of "Q3 2026". */
function isAside({ plain, tokens }: FactText, token: Token, fact: Token, facts: number): boolean {
  const place = tokens.indexOf(token);
  const isYear = /^(?:19|20)\d\d$/.test(token.text) && plain[token.start - 1] === " ";
  if (isYear && (/^[QH][1-4]$/.test(tokens[place - 1]?.text ?? "") || monthAt(tokens, place - 1)?.year)) return true;
  if (token.kind !== "number" || token.unit === fact.unit) return false;
  if (token.unit === "%" || fact.unit === "%") return token.unit !== undefined;
  // Beside a bare number, one with a unit is an aside only if it opens a bracket or could count the other facts.
  const isApart = plain[token.start - 1] === "(" || Number(token.values[0]) < facts;
  return token.unit !== undefined && (fact.unit !== undefined || (token.unit !== "money" && isApart));
}
