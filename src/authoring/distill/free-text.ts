/** What is demanded of text that the agent words itself, in an argument, a field or a file. */

import { groupBy } from "../../base/group-by.ts";
import type { Exchange } from "../../cassette/records.ts";
import { isProse } from "../../mcp/tools/meaning.ts";
import { FactText, parseFact } from "../../scoring/task/facts/fact-text.ts";
import { folded, tokensOf } from "../../scoring/task/facts/tokens.ts";
import { linesOf } from "../../scoring/task/lines.ts";
import type { Fact, Matcher } from "../../scoring/task/predicates.ts";
import type { Draft } from "./draft.ts";
import { distinct, isLearnt, type Term, termsIn, withAnyEnding, withShortName } from "./facts.ts";
import { quotesIn, withoutAsides } from "./layout.ts";
import type { Sources } from "./sources.ts";

const MAX_FACTS = 60;
const MAX_RIVALS = 20;
/** Rivals are looked for in this much of a result. */
const MAX_SEARCHED = 8000;

/** By its name, or because it is a sentence that neither the prompt nor a result gave. */
export function isFreeText(name: string, text: string, sources: Sources): boolean {
  return isProse(name, text) || (/\S\s+\S+\s+\S/.test(text) && !sources.isGiven(text) && !sources.isCopy(text));
}

/** `context` is what the target or the other arguments say already. The text need not repeat it. */
export function freeText(text: string, context: string, { sources, made }: Draft): Matcher {
  const known = new FactText(context);
  const whole = new FactText(text);
  const quotes = quotesIn(sources.prompt.plain).filter((quote) => whole.holds(quote) && !known.holds(quote));
  const quoted = new FactText(quotes.join("\n"));
  const maker = made.mentionedIn(text);
  const termsOf = (some: string): Term[] =>
    termsIn(some, sources).filter(({ text: fact }) => !quoted.holds(fact) && !made.isMade(fact));
  const main = termsOf(withoutAsides(text));
  const terms = withoutWorking(main.length > 0 || quotes.length > 0 ? main : termsOf(text));
  // The date in a document's title only says what it is about.
  const title = new FactText(/^# .*(?=\n\s*\S)/.exec(text)?.[0] ?? "");
  const isDateline = ({ kind, text: fact }: Term): boolean =>
    (kind === "date" || /^20\d\d$/.test(fact)) && title.holds(fact) && [...whole.find(fact)].length === 1;
  const found = terms.filter((term) => isLearnt(term, sources) && !sources.wasOpened(term.text) && !isDateline(term));
  // Beside what was found out, a name that was looked up on the way, and a value of the prompt that a read has too, only
  // say what the text is about. They may be left out, but not replaced.
  const ends = found.filter(({ kind, text: fact }) => kind !== "name" || !sources.wasFollowed(fact));
  const learnt = ends.length === 1 ? ends : found;
  const given = terms.filter(({ from, text: fact }) => from === "prompt" && !known.holds(fact));
  const told = given.filter((term) => learnt.length === 0 || !sources.wasRead(term.text));
  const kept = [...learnt, ...told].sort((a, b) => a.start - b.start);
  const words = learnt.length + quotes.length > 0 || maker ? [] : wordsTold(text, known, sources);
  const facts = [
    ...quotes,
    ...distinct(kept.map((term) => term.text)).map((fact) => withShortName(fact, sources)),
    ...words,
  ];
  const subjects = [...found, ...given].filter((term) => !kept.includes(term));
  const rivals = rivalsOf(learnt, subjects, whole, sources);
  return {
    facts: facts.slice(0, MAX_FACTS),
    ...(rivals.length > 0 && { contains_none: rivals }),
    ...(maker && { made_by: maker }),
  };
}

/** Numbers whose sum or product the text also gives are its working, unless they are the values of several named things. */
function withoutWorking(terms: Term[]): Term[] {
  const numbers = terms.filter(({ kind }) => kind === "number");
  const values = numbers.map(({ text }) => Number(parseFact(text).keys[0]?.[0]));
  const labels = terms.filter(({ kind, from }) => kind !== "number" && from === "result");
  const result = numbers
    .slice(0, numbers.length < 3 || numbers.length > 12 || labels.length > 1 ? 0 : undefined)
    .find(({ from }, at) => {
      const others = values.toSpliced(at, 1);
      const totals = [others.reduce((sum, one) => sum + one), others.reduce((product, one) => product * one)];
      return from === "nowhere" && totals.some((total) => Math.abs(total - (values[at] ?? 0)) < 0.006);
    });
  return result ? terms.filter((term) => term.kind !== "number" || term === result) : terms;
}

/**
 * For each line that has no other fact and was mostly given, a word that a rewording keeps: any of its long words, or
 * in a short phrase the last, as "tea" in "prefers tea".
 */
function wordsTold(text: string, known: FactText, sources: Sources): Fact[] {
  return linesOf(text).flatMap((line): Fact[] => {
    if (termsIn(line, sources).some((term) => term.from !== "nowhere" && !known.holds(term.text))) return [];
    const words = tokensOf(line)
      .map((token) => token.text)
      .filter((word) => !known.holds(word));
    const told = words.filter((word) => sources.prompt.holds(word));
    const given = told.length > 0 ? told : words.filter((word) => sources.sighting(word));
    if (given.length * 2 < words.length) return [];
    const long = distinct(given.filter((word) => word.length > 3));
    return long.length > 2
      ? [long.slice(0, 8).map(withAnyEnding)]
      : [given.findLast((word) => word.length > 2) ?? given.at(-1) ?? []].flat().map(withAnyEnding);
  });
}

/**
 * What the text must leave out: the values that the results showed in the place of one of its subjects, and beside a
 * list of ids or names, the others of their kind.
 */
function rivalsOf(learnt: readonly Term[], subjects: readonly Term[], whole: FactText, sources: Sources): string[] {
  const bare = whole.tokens.every(({ kind }) => kind === "number");
  const formOf = ({ text, kind }: Term): string => {
    if (kind === "name" || text.includes("@")) return kind;
    return kind === "id" || (kind === "number" && bare && text.length > 2) ? text.replace(/\d/g, "0") : "";
  };
  const listed = [
    ...groupBy(
      learnt.filter(({ from }) => from === "result"),
      formOf,
    ),
  ].flatMap(([form, terms]) => {
    const values = distinct(terms.map(({ text }) => text));
    // Two names are a list only if they stood in one place, as two customers do and a customer and a town do not.
    const isList =
      form === "name" ? values.every((value) => sources.siblingsOf(values[0] ?? "").has(folded(value))) : form !== "";
    return values.length > 1 && isList ? terms : [];
  });
  const rivals = [...listed.slice(0, MAX_RIVALS), ...subjects.slice(0, MAX_RIVALS)].flatMap((term) => {
    const call = formOf(term) === "" ? undefined : sources.sighting(term.text)?.call;
    const alike = call ? termsOfResult(call, sources).filter((other) => formOf(other) === formOf(term)) : [];
    return alike.filter(
      (other) =>
        other.from === "result" && (term.kind !== "name" || sources.siblingsOf(term.text).has(folded(other.text))),
    );
  });
  return distinct(rivals.map(({ text }) => text))
    .filter((text) => !whole.holds(text))
    .slice(0, MAX_RIVALS);
}

const resultTerms = new WeakMap<Exchange, Term[]>();

function termsOfResult(call: Exchange, sources: Sources): Term[] {
  const terms = resultTerms.get(call) ?? termsIn(sources.textOf(call).slice(0, MAX_SEARCHED), sources);
  resultTerms.set(call, terms);
  return terms;
}
