/** A task's `answer`, against the closing line of the final message or else against its prose. */

import { closingLine } from "../task/closing-line.ts";
import { describeFact } from "../task/describe-pattern.ts";
import { FactText, parseFact } from "../task/facts/fact-text.ts";
import { isRounding } from "../task/facts/numerals.ts";
import { asYesOrNo, yesOrNo } from "../task/facts/yes-no.ts";
import { misplacedIn } from "../task/pairs.ts";
import type { Fact } from "../task/predicates.ts";
import { ANSWER_ID } from "../task/problems.ts";
import { listed, quoted, shortened } from "../task/quoting.ts";
import type { TaskSpec } from "../task/task-spec.ts";
import { every, type Truth } from "../task/truth.ts";
import { type Assessment, END } from "./assessment.ts";
import { pasteIn } from "./paste.ts";
import { rivalsIn } from "./rivals.ts";
import { succeeded, type Trace } from "./trace.ts";
import { GIVE_ANSWER } from "./value-produced.ts";
import { type AnswerResult, MOST_LISTED } from "./verdict.ts";

const NONE = /^\W*(?:none|nothing|nil|nobody|no one|no(?! \w))\b/i;
/** A closing line that is longer than this is prose, whatever its label. */
const LONGEST_LINE = 4000;

export function assessAnswer(trace: Trace, task: TaskSpec, message: string | undefined): Assessment {
  const { answer: facts = [], prompt } = task;
  const outcome = (passed: Truth, reason: string, answer: AnswerResult): Assessment => ({
    result: { id: ANSWER_ID, passed, reason, seq: null, changes_state: false, answer },
    next: () => (passed ? END : undefined),
  });
  const results = (truths: readonly Truth[]): AnswerResult["facts"] =>
    facts.map((fact, index) => ({ fact: [fact].flat().join(" or "), held: truths[index] ?? null }));
  if (message === undefined)
    return outcome(null, `The log holds no final message. ${GIVE_ANSWER}`, { facts: results([]), rivals: [] });
  const closing = closingLine(message);
  const line = closing !== undefined && closing.length <= LONGEST_LINE + 40 * facts.length ? closing : undefined;
  const spellings = facts.flat();
  const paste = pastedIn(trace, line ?? message, spellings);
  const text = readable(paste?.own ?? line ?? message, spellings);
  const asked = new FactText(prompt);
  const bare = facts.every((fact) => polarityOf(fact) !== undefined);
  const truths = facts.map((fact) => (paste?.own === "" ? false : holds(text, fact, line !== undefined, bare, asked)));
  const held = every(truths, (truth) => truth);
  const rivals =
    line === undefined ? [] : rivalsIn(text, spellings, asked, () => trace.resultTexts()).slice(0, MOST_LISTED);
  const answer: AnswerResult = {
    ...(line !== undefined && { closing_line: shortened(line, 500) }),
    facts: results(truths),
    rivals,
    ...(paste && !held && { pasted: true }),
  };
  const where = line === undefined ? "The final message" : `The closing line, ${quoted(line)},`;
  const lacking = (truth: Truth): string =>
    listed(facts.filter((_, index) => truths[index] === truth).map(describeFact));
  if (answer.pasted)
    return outcome(
      false,
      `${where} mostly pastes the tools' results, and so does not state ${lacking(false) || lacking(null)}.`,
      answer,
    );
  if (held === false) return outcome(false, `${where} lacks ${lacking(false)}.`, answer);
  if (rivals.length > 0)
    return outcome(false, `${where} also gives ${listed(rivals.map((rival) => quoted(rival)))}.`, answer);
  const [label, figure] = (line !== undefined && misplacedIn(text.plain, task.answer_pairs ?? [])) || [];
  if (label !== undefined) return outcome(false, `${where} does not give ${figure} for ${quoted(label)}.`, answer);
  const needsTools = task.checkpoints.length + task.servers_used.length > 0 || task.reference_take !== undefined;
  if (needsTools && !trace.calls.some(succeeded))
    return outcome(false, "No call succeeded, so the final message does not count.", answer);
  if (held)
    return outcome(
      true,
      `Found in the ${line === undefined ? "final message, read as prose" : "closing line"}.`,
      answer,
    );
  const cure = line === undefined ? 'Have the agent end with "ANSWER: ...", or let' : "Let";
  return outcome(null, `${where} may mean ${lacking(null)} in other words. ${cure} "reprise judge" read it.`, answer);
}

/** Undefined unless a message mostly pastes the results of the take. */
export function pastedIn(trace: Trace, message: string, facts: readonly string[]): ReturnType<typeof pasteIn> {
  return pasteIn(
    message,
    trace.resultTexts(),
    facts.reduce((sum, fact) => sum + fact.split(/[^\p{L}\p{N}]+/u).length, 0),
  );
}

function polarityOf(fact: Fact): boolean | undefined {
  return asYesOrNo([fact].flat()[0] ?? "");
}

/** `bare` says that the task has no fact but a yes or a no. */
function holds(text: FactText, fact: Fact, isClosingLine: boolean, bare: boolean, prompt: FactText): Truth {
  const polarity = polarityOf(fact);
  if (polarity !== undefined) {
    const said = isClosingLine ? yesOrNo(text.plain) : undefined;
    // A setting's value is a word like any other.
    const [isTrue, isFalse] = ["true", "false"].map((word) => text.holds(word));
    if (said === undefined && /^(?:true|false)$/i.test(String(fact)) && isTrue !== isFalse && isClosingLine)
      return isTrue === polarity;
    if (said === undefined) return text.plain.trim() === "" ? false : bare ? null : true;
    // "Yes or no" and "yes/no" say neither.
    const hedge = /^\W*\p{L}+(?: or | ?\/ ?)(\p{L}+)/u.exec(text.plain)?.[1];
    return said === polarity && yesOrNo(hedge ?? "") !== !polarity;
  }
  if (text.holds(fact)) return true;
  const isZero = [fact]
    .flat()
    .some((spelling) => parseFact(spelling).keys.join() === "0" || /^(?:none|nothing|nobody|no one)$/i.test(spelling));
  if (!isZero) return false;
  if (text.holds("0") || (isClosingLine && NONE.test(text.plain))) return true;
  // "No orders" is none of what was asked about, and "no idea" is not.
  const [first, next] = text.tokens;
  if (isClosingLine) return first?.values[0] === "no" && next ? prompt.holds(next.text) || null : false;
  return text.tokens.some((token) => NONE.test(token.text)) ? null : false;
}

/** The numbers of a numbered list are no amounts, and `101,102` is a list if those are the facts. */
function readable(text: string, facts: readonly string[]): FactText {
  const isNumbered = /^ *1[.)] /m.test(text) && /^ *2[.)] /m.test(text);
  const wanted = new Set(facts);
  const unlisted = (isNumbered ? text.replace(/^ *\d\d?[.)] /gm, "") : text).replace(
    /(?<![\d.,])\d+(?:,\d+)+/g,
    (digits) => {
      return digits.split(",").every((part) => wanted.has(part)) ? digits.replaceAll(",", ", ") : digits;
    },
  );
  return new FactText(roundedAs(facts, unlisted));
}

/** The text with each decimal that differs from a fact only by rounding written as that fact. */
function roundedAs(facts: readonly string[], text: string): string {
  const decimals = facts.flatMap((fact) => /^\D*([\d,]+\.\d+)\D*$/.exec(fact)?.[1] ?? []);
  if (decimals.length === 0) return text;
  return text.replace(/(?<![\w.,])\d[\d,]{0,64}\.\d{1,64}(?!\.?\d)(?=( ?%)?)/g, (given, percent?: string) =>
    decimals.includes(given)
      ? given
      : (decimals.find((fact) => isRounding(fact, given, percent !== undefined)) ?? given),
  );
}
