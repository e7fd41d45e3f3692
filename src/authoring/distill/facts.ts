/** What in a free text must survive a rewording: the part that came from the prompt or a result, or was worked out. */
import type { Exchange } from "../../cassette/records.ts";
import { dayAndMonth, NUMBER_WORDS } from "../../scoring/task/spoken-forms.ts";
import { Wording } from "../../scoring/task/wording.ts";
import { inputsOf } from "./derivation.ts";
import { type Sources, searchForWhole } from "./sources.ts";
import { quotedIn, type Term, termsIn } from "./terms.ts";
import { asksForCount, asksForParts, keyWordOf } from "./words.ts";

export interface Fact extends Pick<Term, "text" | "kind"> {
  from: "prompt" | "result" | "computed";
  aside?: boolean;
  /** The call whose result held it. */
  teller?: Exchange;
  /** It is the name of a file, and its teller only listed it. */
  listed?: boolean;
  /** The numbers that it was worked out from, if they were found. */
  inputs?: string[];
}

const MAX_TERMS = 200;
/** A whole number up to this is most often a count made in passing, and turns up in any result by chance. */
const SMALL = 20;

export function isSmall(text: string): boolean {
  return Number.isInteger(Number(text)) && Math.abs(Number(text)) <= SMALL;
}

/** Every fact in a text that was written at `seq`. */
export function factsIn(text: string, sources: Sources, seq: number): Fact[] {
  const wording = new Wording(text);
  const quotes = quotedIn(sources.prompt).filter((quote) => searchForWhole(quote)(wording));
  const quoted = new Wording(quotes.join("\n"));
  const terms = termsIn(text).filter((term) => !searchForWhole(term.text)(quoted));
  const facts = [
    ...quotes.map((quote): Fact => ({ text: quote, kind: "word", from: "prompt" })),
    ...terms.slice(0, MAX_TERMS).flatMap((term) => factOf(term, sources, seq) ?? []),
  ];
  const learnt = facts.some(({ from, aside }) => from !== "prompt" && !aside);
  const distinct = new Map<string, Fact>();
  for (const fact of [...facts, ...fieldWords(wording, sources, seq, !learnt)]) {
    const key = fact.text.toLowerCase();
    if (distinct.get(key)?.aside ?? !distinct.has(key)) distinct.set(key, fact);
  }
  return [...distinct.values()];
}

/** Leaves out asides and shown working, unless there is nothing else. */
export function principal(facts: Fact[], prompt: string): Fact[] {
  const stated = preferring(facts, ({ aside }) => !aside);
  const figures = stated.filter(({ from }) => from === "computed");
  const working = new Set(figures.flatMap(({ inputs = [] }) => inputs.map(Number)));
  const unexplained = figures.some(({ inputs }) => !inputs);
  const kept = stated.filter(
    ({ kind, from, text }) => kind !== "number" || from !== "result" || !(unexplained || working.has(Number(text))),
  );
  const subtotals = asksForParts(prompt) ? [] : subtotalsIn(stated);
  // Plain words beside subtotals are their labels.
  return kept.filter(({ text, kind }) => subtotals.length === 0 || !(subtotals.includes(text) || kind === "word"));
}

/** The figures of a text from which its last one was worked out. */
function subtotalsIn(facts: readonly Fact[]): string[] {
  const numbers = facts.filter(({ kind, from }) => kind === "number" && from !== "prompt");
  const last = numbers.at(-1);
  if (last?.from !== "computed") return [];
  return (
    inputsOf(
      last.text,
      numbers.slice(0, -1).map(({ text }) => text),
    ) ?? []
  );
}

export function preferring<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  const kept = items.filter(test);
  return kept.length > 0 ? kept : items;
}

export function factOf(term: Term, sources: Sources, seq: number): Fact | undefined {
  const { text, kind, aside, doubtful } = term;
  const words = kind === "name" ? text.split(" ") : [text];
  if (sources.inPrompt(text)) {
    const named =
      kind !== "name" || termsIn(sources.prompt).some((one) => one.text.includes(text) && (!one.doubtful || !doubtful));
    return named ? { text, kind, aside, from: "prompt" } : undefined;
  }
  const teller = sources.teller(text, seq);
  const day = kind === "date" && !teller ? dayAndMonth(text) : undefined;
  // The year was the agent's own inference, which another may leave unsaid.
  if (day) return factOf({ ...term, text: day }, sources, seq);
  if (kind === "number") return figureOf(term, teller, sources, seq);
  if (!teller) {
    // The first word may have its capital only from opening the sentence.
    return words.length > 1 ? factOf({ ...term, text: words.slice(1).join(" ") }, sources, seq) : undefined;
  }
  const isField = sources.fieldsOf(teller).includes(text);
  if (kind === "name" && !isField && !sources.termsOf(teller).some((one) => one.text.includes(text) && !one.doubtful))
    return undefined;
  // The full name of someone whom the prompt names by half only restates the subject.
  const restated = words.length > 1 && words.some((word) => sources.prompt.includes(word) && sources.inPrompt(word));
  return { text, kind, aside: aside || restated, from: "result", teller };
}

function figureOf(
  { text, kind, aside }: Term,
  teller: Exchange | undefined,
  sources: Sources,
  seq: number,
): Fact | undefined {
  const small = isSmall(text);
  if (teller && (!small || sources.termsOf(teller).some((term) => term.kind === "number" && term.text === text))) {
    return { text, kind, aside, from: "result", teller };
  }
  const reads = sources.before(seq);
  if (reads.length === 0 || (small && !asksForCount(sources.prompt))) return undefined;
  const known = [...reads.flatMap((call) => sources.termsOf(call)), ...termsIn(sources.prompt)];
  const inputs = small
    ? undefined
    : inputsOf(
        text,
        known.filter((term) => term.kind === "number").map((term) => term.text),
      );
  if (!inputs && /^(?:19|20)\d\d$/.test(text) && !asksForCount(sources.prompt)) return undefined;
  return { text, kind, aside, from: "computed", inputs };
}

/**
 * A number that a write stores whole is no count made in passing, however small. It is required if the prompt spells it
 * out, or if the agent had read a number to work it out from.
 */
export function storedFigure(text: string, sources: Sources, seq: number): Fact | undefined {
  const spelt = NUMBER_WORDS.flatMap((word, number) => (sources.inPrompt(word) ? String(number) : []));
  const numbersIn = (terms: Term[]): string[] => terms.flatMap((term) => (term.kind === "number" ? term.text : []));
  const read = numbersIn(sources.before(seq).flatMap((call) => sources.termsOf(call)));
  if (spelt.includes(text)) return { text, kind: "number", from: "prompt" };
  if (read.length === 0) return undefined;
  const inputs = inputsOf(text, [...read, ...numbersIn(termsIn(sources.prompt)), ...spelt]);
  return { text, kind: "number", from: "computed", inputs };
}

const OPPOSITES = { true: "false", false: "true" };

/** What a rewrite changed that is too slight to be a fact elsewhere: a small figure that it worked out, or a switch. */
export function changesIn(text: string, old: Exchange, sources: Sources, seq: number): Fact[] {
  const [before, after] = [sources.trace.said(old), new Wording(text)];
  const isNew = (value: string): boolean => searchForWhole(value)(after) && !searchForWhole(value)(before);
  const numbers = new Set(termsIn(text).flatMap((term) => (term.kind === "number" ? term.text : [])));
  const figures = [...numbers]
    .slice(0, MAX_TERMS)
    .filter(isNew)
    .flatMap((number) => storedFigure(number, sources, seq) ?? []);
  const switches = Object.entries(OPPOSITES).filter(([now, was]) => isNew(now) && searchForWhole(was)(before));
  return [
    ...figures.filter(({ inputs }) => inputs),
    // No result held it, so it is what the prompt asked for in other words.
    ...switches.map(([now]): Fact => ({ text: now, kind: "word", from: "prompt" })),
  ];
}

/** Plain words that were a whole field of a result, such as a status. With `loosely`, also the last word of a longer field. */
function fieldWords(wording: Wording, sources: Sources, seq: number, loosely: boolean): Fact[] {
  const outsideBrackets = new Wording(wording.raw.replace(/\([^()\n]*\)/g, " "));
  return sources.before(seq).flatMap((call) =>
    sources.fieldsOf(call).flatMap((field): Fact[] => {
      const word = keyWordOf(field);
      const isFileName = /\w\.\w+$/.test(field);
      if (!word || /\d/.test(word) || isFileName || (!loosely && word !== field.toLowerCase())) return [];
      if (!outsideBrackets.normal.includes(word) || !searchForWhole(word)(outsideBrackets)) return [];
      if (sources.inPrompt(word) || sources.inPrompt(word.replace(/s$/, "")) || sources.inPrompt(`${word}s`)) return [];
      const teller = sources.teller(word, seq);
      return teller ? [{ text: word, kind: "word", from: "result", teller }] : [];
    }),
  );
}
