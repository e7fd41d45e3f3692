import { END } from "../../scoring/check/assessment.ts";
import type { ValuePredicate } from "../../scoring/task/predicates.ts";
import { NUMBER_WORDS } from "../../scoring/task/spoken-forms.ts";
import type { ValueProduced } from "../../scoring/task/task-spec.ts";
import { searchByRegex, Wording } from "../../scoring/task/wording.ts";
import { type Fact, factsIn, isSmall, preferring, principal } from "./facts.ts";
import { type Sources, searchForWhole } from "./sources.ts";
import {
  asksForAnswer,
  asksForFigure,
  asksForOneWinner,
  asksForPerson,
  asksForTime,
  asksOneThing,
  asksYesOrNo,
  kindsAskedFor,
} from "./words.ts";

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
  const ofKind = preferring(learnt, ({ kind }) => kinds?.includes(kind) ?? true);
  const asked = preferring(ofKind, (fact) => !isVolunteered(fact, ofKind, sources));
  // A value that the agent went on to look up was a step on the way.
  const isStep = ({ text }: Fact): boolean =>
    calls.some(
      (call) =>
        trace.effectOf(call.server, call.tool, call.arguments) === "read" && searchForWhole(text)(trace.asked(call)),
    );
  const stated = withoutRunnersUp(withoutPassingCounts(principal(asked, prompt), prompt), answer, prompt);
  const wantsSteps = /(?:^|[.?!,;:]|\b(?:and|me|know|out))\s*(?:who|which|list)\b/i.test(prompt);
  return preferring(stated, (fact) => !isStep(fact) || (wantsSteps && fact.kind === "name")).slice(0, MAX_FACTS);
}

/** A date or a small number that nothing asked for, or the name of the setting whose value is given. */
function isVolunteered({ text, kind, teller }: Fact, facts: readonly Fact[], { prompt, trace }: Sources): boolean {
  if (kind === "date") return !asksForTime(prompt);
  if (kind === "number") return isSmall(text) && !asksForFigure(prompt);
  if (
    !teller ||
    !/^\w+$/.test(text) ||
    kind !== "code" ||
    /\b(?:which|what) (?:\w+ )?(?:setting|key|option|variable|field)/i.test(prompt)
  )
    return false;
  const [, value] = new RegExp(`\\b${text}"? *[=:] *"?(-?[\\d.]+)`).exec(trace.said(teller).raw) ?? [];
  return facts.some((fact) => fact.text === value);
}

/** Where one figure was asked for and worked out, "across 6 orders" is said in passing. */
function withoutPassingCounts(facts: Fact[], prompt: string): Fact[] {
  const hasFigure = facts.some(({ from, text }) => from === "computed" && !isSmall(text));
  if (!hasFigure || !asksOneThing(prompt) || /\b(?:how many|count|number of)\b/i.test(prompt)) return facts;
  return facts.filter(({ kind, text }) => kind !== "number" || !isSmall(text));
}

/** Where the first sentence names the winner and gives facts of every kind that follows, the rest is about the others. */
function withoutRunnersUp(facts: Fact[], answer: string, prompt: string): Fact[] {
  if (!asksForOneWinner(prompt)) return facts;
  const opening = new Wording(answer.trim().split(/(?<=[.!])\s|\n/, 1)[0] ?? "");
  const first = facts.filter(({ text }) => searchForWhole(text)(opening));
  const named = first.some(({ kind }) => kind !== "number");
  return named && facts.every(({ kind }) => first.some((fact) => fact.kind === kind)) ? first : facts;
}

const DENIAL = String.raw`(?:\b(?:no|not|none|never|false|off|disabled)\b|n't\b)`;
/** Only the first sentence gives the answer. The dot in a file's name does not end it. */
const OPENING = String.raw`(?:[^.]|\.\w)*?`;
const STANCES: Record<string, string> = {
  yes: String.raw`(?i)^\W*yes\b|^(?!${OPENING}${DENIAL})\W*\w`,
  no: String.raw`(?i)^(?!\W*yes\b)${OPENING}${DENIAL}`,
};

/** What a final message must hold, given the reference's facts and the `answers` of all successful takes. */
export function answerCheckpoint(
  facts: readonly Fact[],
  sources: Sources,
  answers: readonly Wording[],
): ValueProduced | undefined {
  const part = { checkpoint_id: "answer", kind: "value_produced", scope: "final_assistant_message" } as const;
  const word = /^\W*(yes|no)(?:[.,:;!]| -|\s*$)/.exec(answers[0]?.normal ?? "")?.[1];
  const regex = asksYesOrNo(sources.prompt) ? STANCES[word ?? ""] : undefined;
  if (regex && answers.every(searchByRegex(regex)))
    return { ...part, description: `The answer is ${word}, in any words`, predicate: { regex } };
  return facts.length > 0 ? { ...part, predicate: stating(facts, sources) } : undefined;
}

/**
 * A small count may be spelt out, a person may go by a first name that no other surname follows, and a lone word must
 * not be found in its opposite, as "paid" is in "unpaid".
 */
function stating(facts: readonly Fact[], sources: Sources): ValuePredicate {
  const [only] = facts.length === 1 ? facts : [];
  const spelt = only && NUMBER_WORDS[Number(only.text)];
  if (spelt) return { regex: `\\b(?:${only.text}|${spelt})\\b` };
  if (only?.kind === "word" && /^[a-z-]+$/.test(only.text)) return { regex: `\\b${only.text}` };
  const [, first, last] = /^(\p{L}+) (\p{L}+)$/u.exec(only?.kind === "name" ? only.text : "") ?? [];
  if (first && asksForPerson(sources.prompt) && !hasNamesake(first, `${first} ${last}`, sources))
    return { regex: `\\b${first}(?: ${last}|\\b(?! [A-ZÀ-Þ]))` };
  return { contains_all: facts.map(({ text }) => text) };
}

function hasNamesake(first: string, name: string, sources: Sources): boolean {
  const terms = sources.calls.flatMap((call) => sources.termsOf(call));
  return terms.some(({ text }) => text.startsWith(`${first} `) && !text.startsWith(name));
}
