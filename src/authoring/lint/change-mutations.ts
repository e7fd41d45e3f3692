/** Whether a task notices another value in a change, and whether each local server's writes show in the changes. */

import { asObject, isObject, type Json, jsonEquals } from "../../base/json/json.ts";
import { type Change, changesIn } from "../../cassette/changes.ts";
import type { TakeEvent, TakeLog } from "../../cassette/records.ts";
import { isTime } from "../../mcp/tools/result-fields.ts";
import { nameOf } from "../../scoring/check/assessment.ts";
import { succeeded } from "../../scoring/check/trace.ts";
import { FactText } from "../../scoring/task/facts/fact-text.ts";
import { linesOf } from "../../scoring/task/lines.ts";
import { isRequired } from "../../scoring/task/task-spec.ts";
import { lastStepOf, textIn } from "../distill/sources.ts";
import { type Finding, warning } from "./finding.ts";
import { ELSEWHERE, mapLeaves, otherValue, type Trial } from "./trial.ts";

/** Each round spoils one more field of every change, and costs one check however long the task is. */
const ROUNDS = 6;

export function withChanges({ events }: TakeLog, change: (changes: Change[]) => Change[]): TakeEvent[] {
  const event = changesIn(events);
  return events.map((one) => (one === event ? { ...event, changes: change(event.changes ?? []) } : one));
}

export function* lintChanges(trial: Trial): Generator<Finding> {
  const { task, log, verdict } = trial;
  const changes = changesIn(log.events)?.changes ?? [];
  const byTarget = new Map(changes.map((change) => [change.target, change]));
  const told = new Set<number>();
  for (let round = 0; round < ROUNDS && changes.some((change) => round < fieldsOf(change).length); round++) {
    const { checkpoints } = trial.check({
      events: withChanges(log, (all) => all.map((change) => spoilt(change, fieldsOf(change)[round]))),
    });
    const noticed = new Set(
      verdict.checkpoints.flatMap(({ targets = [] }, index) => (checkpoints[index]?.passed ? [] : targets)),
    );
    for (const [index, checkpoint] of task.checkpoints.entries()) {
      const change = byTarget.get(verdict.checkpoints[index]?.targets?.[0] ?? "");
      const field = change && fieldsOf(change)[round];
      if (!change || field === undefined || !isRequired(checkpoint) || noticed.has(change.target) || told.has(index))
        continue;
      told.add(index);
      const message = `The reference still passes with another ${field === "" ? "text" : `value of ${field}`} in ${change.target}. If that matters, give it in after.`;
      yield warning("any-value", ["checkpoints", index], message);
    }
  }
  yield* invisibleWrites(trial, changes);
}

/** The fields that the agent set, or "" for a file's text. A commit's message is free, and its hash is never the same. */
function fieldsOf({ target, op, before, after, made = [] }: Change): string[] {
  if (op === "moved" || target.startsWith("git:")) return [];
  if (!isObject(after)) return typeof after === "string" ? [""] : [];
  return Object.entries(after).flatMap(([name, value]) => {
    const isSet =
      value !== null && !jsonEquals(value, asObject(before)[name]) && !made.includes(name) && !isTime(String(value));
    return isSet && name !== "folder" && !target.endsWith(`/${value}`) && textIn(value) !== "" ? [name] : [];
  });
}

function spoilt(change: Change, field: string | undefined): Change {
  const { before, after } = change;
  if (field === undefined) return change;
  if (field === "") return { ...change, after: otherText(before, after) };
  const [was, is = null] = [asObject(before)[field], asObject(after)[field]];
  const other =
    typeof is === "string"
      ? otherText(was, is)
      : Array.isArray(is)
        ? [...[was ?? []].flat(), ELSEWHERE]
        : mapLeaves(is, otherValue);
  return { ...change, after: { ...asObject(after), [field]: other } };
}

/** With every new line replaced, or else with one line more. */
function otherText(before: Json | undefined, after: Json | undefined): string {
  const old = new Set(linesOf(String(before ?? "")));
  const lines = linesOf(String(after));
  return (
    lines.every((line) => old.has(line))
      ? [...lines, ELSEWHERE]
      : lines.map((line) => (old.has(line) ? line : ELSEWHERE))
  ).join("\n");
}

function* invisibleWrites({ log, trace }: Trial, changes: readonly Change[]): Generator<Finding> {
  const event = changesIn(log.events);
  let changed: FactText | undefined;
  for (const server of event?.changes ? event.servers : []) {
    const writes = trace.calls.filter(
      (call) => call.server === server && succeeded(call) && trace.effectOfCall(call) === "write",
    );
    const shows = writes.some((call) => {
      changed ??= new FactText(
        changes.map(({ target, before, after }) => `${target}\n${textIn([before ?? null, after ?? null])}`).join("\n"),
      );
      const { tokens } = new FactText(linesOf(textIn(call.arguments)).map(lastStepOf).join("\n"));
      return changes.length > 0 && (tokens.length === 0 || tokens.some(({ text }) => changed?.holds(text)));
    });
    const [write] = writes;
    if (!write || shows) continue;
    const cure = `If "${server}" keeps its state outside \${workdir}, name that in sandbox.state. If the call only reads, give its tool effect: read`;
    yield warning(
      "invisible-write",
      [],
      `The local write ${nameOf(write)} left no visible change, so no task can require or forbid it. ${cure}.`,
    );
  }
}
