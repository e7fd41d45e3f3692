/** A log holds a placeholder where the agent wrote a secret, and a task may spell that value out. That is no failure. */

import { type Json, type JsonObject, leavesOf, mapStrings } from "../../base/json/json.ts";
import type { TakeLog } from "../../cassette/records.ts";
import {
  concealed,
  nameOfPlaceholder,
  PLACEHOLDERS,
  revealed,
  SECRET_PREFIX,
  type SecretValues,
} from "../../mcp/secrets/placeholder.ts";
import type { TaskSpec } from "../task/task-spec.ts";
import type { Verdict } from "./verdict.ts";

type Check = (log: TakeLog, task: TaskSpec) => Verdict;

/** Each guess costs a check of the whole log. */
const MAX_GUESSES = 64;
/** A shorter value is hidden only if the user asks, or if it is a password. */
const MIN_GUESS_LENGTH = 8;

/**
 * Checks again with the values put back that the log still knows. A `fail` that some value of another placeholder would
 * undo becomes `inconclusive`.
 */
export function despiteRedactions(log: TakeLog, task: TaskSpec, check: Check): Verdict {
  const verdict = check(log, task);
  if (verdict.verdict === "pass" || verdict.verdict === "error") return verdict;
  const [logged, demanded] = [placeholdersIn(contentOf(log)), placeholdersIn(task)];
  if (logged.size + demanded.size === 0) return verdict;
  const values = new Map([...(log.secrets ?? [])].filter(([name]) => logged.has(name) || demanded.has(name)));
  const checkWith = (given: SecretValues): Verdict => check(revealLog(log, given), reveal(task, given));
  const open = values.size > 0 ? checkWith(values) : verdict;
  if (open.verdict === "pass") return rewritten(open, (text) => concealed(text, values));
  if (verdict.verdict !== "fail") return verdict;
  const unknown = [...logged, ...demanded].filter(
    (name) => !values.has(name) && logged.has(name) !== demanded.has(name),
  );
  const undoing = (guess: SecretValues): boolean => checkWith(new Map([...values, ...guess])).verdict !== "fail";
  const guess = open.verdict === "fail" ? guessesFor(unknown, log, task).find(undoing) : values;
  if (!guess) return verdict;
  const names = [...guess.keys()].map((name) => nameOfPlaceholder(name).replace(/#\d+$/, "")).join(", ");
  const reason = `Only one of the log and the task hides ${names}, so they cannot be compared. Write the placeholder in the task, or list the name under redact.keep.`;
  return { ...verdict, verdict: "inconclusive", failure_modes: [], reason };
}

/** What the agent itself wrote or brought about. */
function deedsOf({ take, exchanges, events }: TakeLog): unknown[] {
  return [take.answer, exchanges.map((exchange) => exchange.arguments), events];
}

function contentOf(log: TakeLog): unknown[] {
  return [deedsOf(log), log.exchanges.map(({ result, error }) => result ?? error)];
}

function textsIn(value: unknown): string[] {
  return [...leavesOf(value as Json)].flatMap(([leaf]) => (typeof leaf === "string" ? [leaf] : []));
}

function placeholdersIn(value: unknown, found: Set<string> = new Set()): Set<string> {
  if (typeof value === "string") {
    for (const placeholder of (value.includes(SECRET_PREFIX) && value.match(PLACEHOLDERS)) || [])
      found.add(placeholder);
  } else if (typeof value === "object") {
    for (const key in value) placeholdersIn((value as JsonObject)[key], found);
  }
  return found;
}

function rewritten<Value>(value: Value, rewrite: (text: string) => string): Value {
  return value === undefined ? value : (mapStrings(value as Json, rewrite) as Value);
}

function reveal<Value>(value: Value, values: SecretValues): Value {
  return rewritten(value, (text) => revealed(text, values));
}

function revealLog(log: TakeLog, values: SecretValues): TakeLog {
  const { take, exchanges, events } = log;
  return { ...log, ...reveal({ take, exchanges, events }, values) };
}

/** Ways to give some of the placeholders a value that the task spells out. */
function guessesFor(placeholders: readonly string[], log: TakeLog, task: TaskSpec): SecretValues[] {
  if (placeholders.length === 0) return [];
  const demands = [...new Set(textsIn([task.checkpoints, task.answer]))];
  const [deeds, texts] = [new Set(textsIn(deedsOf(log))), textsIn(contentOf(log))];
  let guesses = [new Map<string, string>()];
  for (const placeholder of placeholders) {
    const holding = (all: readonly string[]): string[] => all.filter((text) => text.includes(placeholder));
    const hidden = holding(texts)
      .flatMap((text) => demands.flatMap((demand) => fitting(demand, text, placeholder, deeds.has(text))))
      // What the log shows in the clear is not what it hides.
      .filter((value) => !texts.some((text) => text.includes(value)));
    // The task may be from a recording that hid what this log does not.
    const shown = holding(demands).flatMap((demand) =>
      [...deeds].flatMap((deed) => fitting(deed, demand, placeholder, false)),
    );
    const isLongEnough = (value: string): boolean => value.length >= (placeholder.includes("#") ? 1 : MIN_GUESS_LENGTH);
    const values = [...new Set([...hidden, ...shown])].filter(
      (value) => isLongEnough(value) && !value.includes(SECRET_PREFIX),
    );
    const longer = guesses.flatMap((guess) => values.map((value) => new Map([...guess, [placeholder, value]])));
    guesses = [...guesses, ...longer].slice(0, MAX_GUESSES);
  }
  return guesses.slice(1);
}

/** What the placeholder would stand for if `demand` were written at its place. With `alone`, it may be all of it. */
function fitting(demand: string, text: string, placeholder: string, alone: boolean): string[] {
  const at = text.indexOf(placeholder);
  const [left, right] = [text.slice(0, at), text.slice(at + placeholder.length)];
  let [start, end] = [Math.min(left.length, demand.length, 256), Math.min(right.length, demand.length, 256)];
  while (start > 0 && !left.endsWith(demand.slice(0, start))) start--;
  while (end > 0 && !right.startsWith(demand.slice(-end))) end--;
  const middle = demand.slice(start, demand.length - end);
  return [...(start + end > 1 ? [middle] : []), ...(alone ? [demand] : [])];
}
