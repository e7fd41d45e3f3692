/** The facts that a final message must hold. docs/distilling.md gives the two rules. */

import { canonicalNumber } from "../../base/json/exact-number.ts";
import { closingLine } from "../../scoring/task/closing-line.ts";
import { FactText, parseFact } from "../../scoring/task/facts/fact-text.ts";
import { isCurrency } from "../../scoring/task/facts/phrases.ts";
import { folded, type Token } from "../../scoring/task/facts/tokens.ts";
import { yesOrNo } from "../../scoring/task/facts/yes-no.ts";
import { clausesOf, type Pair } from "../../scoring/task/pairs.ts";
import type { Fact } from "../../scoring/task/predicates.ts";
import type { Draft } from "./draft.ts";
import { distinct, isLearnt, type Term, termsIn, withAnyEnding, withShortName } from "./facts.ts";
import { withoutAsides } from "./layout.ts";
import { isBesideFigure, type Sources } from "./sources.ts";

const MAX_FACTS = 40;
const MAX_SENTENCE = 4000;
/** The most words of one value, such as a status or a product. */
const MAX_WORDS = 4;

/** A task that changes something has an answer only if its closing line tells something new. */
export function answerOf(message: string, changesState: boolean, draft: Draft): Fact[] {
  const line = closingLine(message);
  if (line === undefined && changesState) return [];
  const facts = line === undefined ? inProse(message, draft) : inClosingLine(line, changesState, draft);
  // What the reference names only to deny it, as in "held, not confirmed", is no fact.
  const said = new FactText(line ?? message);
  return distinct(facts.filter((fact) => said.holds(fact)))
    .slice(0, MAX_FACTS)
    .map((fact) => withShortName(fact, draft.sources));
}

/** Where several clauses of the closing line have one figure each, the longest given word that only that clause has. */
export function pairsOf(message: string, facts: readonly Fact[], sources: Sources): Pair[] {
  const clauses = clausesOf(withoutAsides(closingLine(message) ?? "")).slice(0, MAX_FACTS);
  const isLabelLike = ({ kind }: Token): boolean => kind === "word" || kind === "id";
  const pairs = clauses.flatMap((clause): Pair[] => {
    const [figure, ...more] = clause.tokens.filter((token) => !isLabelLike(token));
    const [label] = clause.tokens
      .filter((token) => isLabelLike(token) && sources.isGiven(token.text))
      .filter(({ text }) => clauses.every((other) => other === clause || !other.holds(text)))
      .sort((a, b) => b.text.length - a.text.length);
    return figure && label && more.length === 0 && facts.includes(figure.text) ? [[label.text, figure.text]] : [];
  });
  return new Set(pairs.map(([, figure]) => figure)).size > 1 ? pairs : [];
}

function inClosingLine(line: string, changesState: boolean, { sources, made }: Draft): string[] {
  // The request for a closing line offers this word to an agent that was asked nothing.
  if (changesState && /^\W*done\W*$/i.test(line)) return [];
  // Only the last step of a path counts.
  const text = new FactText(
    withoutAsides(line).replace(/(?<![\w:/.])\/?(?:[\w${}.-]+\/)+(?=[\w.-]+\.[a-z]{2,4}\b)/g, ""),
  );
  const terms = termsIn(text.plain, sources).filter((term) => !isLabel(term, text, sources));
  const told = terms.filter(
    (term) =>
      !made.isMade(term.text) && !(term.kind === "address" && !term.text.includes("@") && sources.wasTarget(term.text)),
  );
  const learnt = told.filter(({ from }) => from !== "prompt");
  const facts = [...learnt, ...wordsFromResults(text, terms, sources, !changesState)].sort((a, b) => a.start - b.start);
  if (changesState) return facts.map((fact) => fact.text);
  const first = yesOrNo(line) === undefined ? [] : [firstWord(line)];
  if (facts.length + first.length > 0) return [...first, ...facts.map((fact) => fact.text)];
  // The answer is in the prompt, as after "A or B?", or is a word that was worked out.
  if (terms.length > 0) return told.map((term) => term.text);
  return text.tokens.length <= MAX_WORDS ? [text.plain.trim().replace(/[.!。]$/, "")].filter(Boolean) : [];
}

/** The first sentence that has facts gives them. Beside a figure that was worked out, the other numbers are its working. */
function inProse(message: string, { sources, made }: Draft): string[] {
  // A message that ends by asking has not concluded.
  if (/[?？]\W*$/.test(message)) return [];
  const sentences = withoutAsides(message.trim()).split(/(?<=\D[.!。]|\d[.!](?= \p{Lu}))\s+|(?<!:)\n\s*\n/u);
  for (const sentence of sentences.slice(0, MAX_FACTS)) {
    const text = new FactText(sentence.slice(0, MAX_SENTENCE));
    const terms = termsIn(text.plain, sources);
    const learnt = terms.filter((term) => {
      const isAside = isLabel(term, text, sources) || made.isMade(term.text) || sources.wasOpened(term.text);
      return isLearnt(term, sources) && !isAside && (term.from === "result" || term.kind !== "id");
    });
    const fields = sentences.length === 1 ? wordsFromResults(text, terms, sources, false) : [];
    const all = [...learnt, ...(learnt.every(isCount) ? fields : [])];
    // "Two parts: the chain and the saddle" only counts what it goes on to name.
    const facts = all.filter(
      (term) =>
        !(
          isCount(term) &&
          all.length > 1 &&
          parseFact(term.text).keys[0]?.[0] === canonicalNumber(String(all.length - 1)) &&
          term === all[0]
        ),
    );
    const figures = learnt.filter((term) => term.kind === "number" && term.from === "nowhere" && !isCount(term));
    const kept = facts.filter(
      (term) =>
        figures.length === 0 || !("kind" in term) || term.kind !== "number" || figures.some((one) => one === term),
    );
    if (kept.length > 0) return kept.map((term) => term.text);
  }
  if (yesOrNo(message) !== undefined) return [firstWord(message)];
  return /^\W*\p{L}+\W*$/u.test(message) && !sources.prompt.holds(message) ? [firstWord(message)] : [];
}

/** A whole number this small is most often a count made in passing. */
function isCount({ text }: Pick<Term, "text">): boolean {
  return /^(?:\d|1\d)$/.test(String(Number(parseFact(text).keys.join())));
}

function firstWord(text: string): string {
  return /\p{L}+/u.exec(text)?.[0] ?? "";
}

/** A reference that opens with a bare yes or no, with the closing line that alone can carry one. */
export function withClosingYesOrNo(message: string): string {
  const isBare = closingLine(message) === undefined && yesOrNo(message) !== undefined;
  return isBare ? `${message}\nANSWER: ${firstWord(message)}` : message;
}

/** A unit or a label, as in "90 Tage" and "Extension 226". */
function isLabel({ start, text: word }: Pick<Term, "start" | "text">, text: FactText, sources: Sources): boolean {
  const place = text.tokens.findIndex((token) => token.start === start);
  return isBesideFigure(text, place) && (sources.units.has(folded(word)) || isCurrency(word) || word.length < 3);
}

/**
 * Plain words that came from a result: a whole field, or with `loosely` the first long word of a piece of one. The rest
 * of such a piece is left to each agent's wording.
 */
function wordsFromResults(
  text: FactText,
  terms: readonly Term[],
  sources: Sources,
  loosely: boolean,
): Pick<Term, "text" | "start">[] {
  const stretches: Token[][] = [[]];
  for (const [place, token] of text.tokens.entries()) {
    const taken =
      token.kind !== "word" ||
      terms.some(({ start, text: term }) => token.start >= start && token.start < start + term.length);
    if (taken || !/^[ _-]?$/.test(text.plain.slice(text.tokens[place - 1]?.end, token.start))) stretches.push([]);
    if (!taken && !isLabel(token, text, sources) && yesOrNo(token.text) === undefined) stretches.at(-1)?.push(token);
  }
  return stretches.flatMap((words): Pick<Term, "text" | "start">[] => {
    const pieces = words
      .flatMap((_, at) =>
        Array.from({ length: Math.min(MAX_WORDS, words.length - at) }, (_, more) => words.slice(at, at + more + 1)),
      )
      .map((piece) => ({
        piece,
        start: piece[0]?.start ?? 0,
        text: text.plain.slice(piece[0]?.start, piece.at(-1)?.end),
      }))
      .filter((one) => !sources.prompt.holds(one.text) && sources.sighting(one.text))
      .sort((a, b) => b.piece.length - a.piece.length);
    const fields = pieces.filter((one) => sources.isField(one.text));
    const whole = fields.filter(
      (one) => !fields.some((other) => other !== one && one.piece.every((word) => other.piece.includes(word))),
    );
    if (whole.length > 0 || !loosely || words.length === 0) return whole;
    // Words that a result had right beside another fact only came along with it, as in "48 hours before pickup".
    const [first, last] = [text.tokens.indexOf(words[0] as Token), text.tokens.indexOf(words.at(-1) as Token)];
    const joins = [
      [text.tokens[first - 1], words[0]],
      [words.at(-1), text.tokens[last + 1]],
    ].map(([a, b]) => (a && b ? text.plain.slice(a.start, b.end) : ""));
    if (joins.some((join) => /^\S+ \S+$/.test(join) && !/[:,;]/.test(join) && sources.sighting(join))) return [];
    const least = terms.length > 0 ? 5 : 4;
    const long = pieces.flatMap(({ piece }) =>
      piece.filter((word) => word.text.length >= least && !sources.prompt.holds(word.text)),
    );
    return long.slice(0, 1).map((word) => ({ start: word.start, text: withAnyEnding(word.text) }));
  });
}
