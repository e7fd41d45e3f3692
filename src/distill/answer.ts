import { END } from "../check/assessment.ts";
import type { ValuePredicate } from "../task/predicates.ts";
import { type Fact, factsIn, preferring, principal } from "./facts.ts";
import { type Sources, searchForWhole } from "./sources.ts";
import { asksForAnswer, kindsAskedFor, NUMBER_WORDS } from "./words.ts";

const MAX_FACTS = 8;

/** What the final message tells that the prompt did not. A task that changes something needs one only if it asks. */
export function answerFacts(sources: Sources, hasEffects: boolean): Fact[] {
  const { trace, prompt, calls } = sources;
  const { answer } = trace.log.take;
  if (answer === undefined || (hasEffects && !asksForAnswer(prompt))) return [];
  const all = factsIn(answer, sources, END);
  const learnt = all.filter(({ from }) => from !== "prompt");
  // The answer to "A or B?" is in the prompt.
  if (learnt.length === 0)
    return /\bor\b/i.test(prompt) ? all.filter(({ text }) => sources.teller(text, END)).slice(0, 1) : [];
  const kinds = kindsAskedFor(prompt);
  const asked = preferring(learnt, ({ kind }) => kinds?.includes(kind) ?? true);
  // A value that the agent went on to look up was a step on the way.
  const isStep = ({ text }: Fact): boolean =>
    calls.some(
      (call) =>
        trace.effectOf(call.server, call.tool, call.arguments) === "read" && searchForWhole(text)(trace.asked(call)),
    );
  const stated = principal(asked);
  const wantsSteps = /(?:^|[.?!,;:]|\b(?:and|me|know|out))\s*(?:who|which|list)\b/i.test(prompt);
  return preferring(stated, (fact) => !isStep(fact) || (wantsSteps && fact.kind === "name")).slice(0, MAX_FACTS);
}

/** A small count may be spelt out, and a lone word must not be found in its opposite, as "paid" is in "unpaid". */
export function answerPredicate(facts: readonly Fact[]): ValuePredicate {
  const [only] = facts.length === 1 ? facts : [];
  const spelt = only && NUMBER_WORDS[Number(only.text)];
  if (spelt) return { regex: `\\b(?:${only.text}|${spelt})\\b` };
  if (only?.kind === "word" && /^[a-z-]+$/.test(only.text)) return { regex: `\\b${only.text}` };
  return { contains_all: facts.map(({ text }) => text) };
}
