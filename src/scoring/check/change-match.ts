/** Whether one change is what a `change` checkpoint asks for. */

import { asObject, isNumber, type Json, stringifyJson } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import type { MadeTest } from "../task/conditions.ts";
import { instantOf } from "../task/facts/calendar.ts";
import { targetPattern } from "../task/target-pattern.ts";
import type { ChangeCheckpoint } from "../task/task-spec.ts";
import { type Difference, differences, type Place } from "../task/value-match.ts";
import { patternOf } from "../task/value-pattern.ts";
import type { View } from "./change-pool.ts";
import type { Trace } from "./trace.ts";

export interface ChangeContext {
  made: MadeTest;
  /** Whether the server must have filled a field by itself. */
  isStamp(field: string, change: Change): boolean;
  resultTexts(): Iterable<string>;
}

/** A change to another thing than the checkpoint is about is `elsewhere`, and one to the right thing may still differ. */
export type Comparison = "elsewhere" | Difference[];

/** `siblings` are the task's other checkpoints on the very same target. What they name may change too. */
export function compare(
  checkpoint: ChangeCheckpoint,
  view: View,
  siblings: readonly ChangeCheckpoint[],
  context: ChangeContext,
): Comparison {
  const { from, where, before, after } = checkpoint;
  const op = from === undefined ? checkpoint.op : "moved";
  if (view.half && op !== view.op) return "elsewhere";
  const old = view.op === "added" ? view.after : view.before;
  const asItWas: Place = { path: "", before: undefined, made: context.made, isFree: () => true };
  if (where && differences(fieldsOnly(where), old, asItWas).length > 0) return "elsewhere";
  const fitsOp =
    op === undefined
      ? view.op !== "removed" || after === undefined
      : op === view.op || view.ops?.every((one) => one === op || op === "changed");
  if (!fitsOp)
    return [{ text: `it was ${view.op}${view.from ? ` from ${view.from}` : ""}, and had to be ${op ?? "kept"}` }];
  if (from !== undefined && !targetPattern(from)(view.from ?? ""))
    return [{ text: `it came from ${view.from}, and had to come from ${from}` }];
  const earlier = before === undefined ? [] : differences(before, view.before, asItWas);
  if (earlier.length > 0) return earlier.map(({ text, unsure }) => ({ text: `before the change, ${text}`, unsure }));
  if (after === undefined) return [];
  if (view.op === "added" && isPasted(after, view.after, context))
    return [{ text: "it only pastes what the tools gave" }];
  const others = siblings.flatMap((sibling): Json[] =>
    sibling === checkpoint || sibling.after === undefined ? [] : [sibling.after],
  );
  const isFree = (field: string): boolean => {
    if (view.op === "added" || view.made?.includes(field) || context.isStamp(field, view)) return true;
    return others.some((written) => Object.hasOwn(asObject(written), field));
  };
  const place = {
    path: "",
    before: view.before,
    made: context.made,
    isFree,
    alsoNamed: before === undefined ? others : [before, ...others],
  };
  return view.ops && patternOf(after).form !== "matcher"
    ? inRecords(after, view, place)
    : differences(after, view.after, place);
}

/** Whether a text that was to state some facts is little but whole results, of which those facts are a small part. */
function isPasted(after: Json, text: Json | undefined, context: ChangeContext): boolean {
  const pattern = patternOf(after);
  const { facts = [], lines = [] } = pattern.form === "matcher" ? pattern.matcher : {};
  const wanted = [facts, lines].flat(3).join(" ");
  if (typeof text !== "string" || wanted === "" || wanted.length > text.length / 4) return false;
  const pasted = new Set(
    [...context.resultTexts()]
      .map((result) => result.trim())
      .filter((result) => /\n[\s\S]*\n/.test(result) && text.includes(result)),
  );
  return [...pasted].join("").length > 0.8 * text.length;
}

const asFields = new WeakMap<object, Json>();

/** `where` is always a map of fields, whatever they are called. */
function fieldsOnly(where: NonNullable<ChangeCheckpoint["where"]>): Json {
  const fields =
    asFields.get(where) ??
    (patternOf(where).form === "fields"
      ? where
      : Object.fromEntries(Object.entries(where).map(([name, value]) => [`.${name}`, value])));
  asFields.set(where, fields);
  return fields;
}

/** Fields that a checkpoint gives for a whole JSON file, against its changed records put back in their places. */
function inRecords(after: Json, { target, parts }: View, place: Place): Difference[] {
  const [was, is] = (["before", "after"] as const).map((side) => {
    const root: Record<string, Json> = Object.create(null);
    for (const part of parts) {
      let node = root;
      for (const step of part.target
        .slice(target.length + "record".length - "file".length)
        .split("/")
        .slice(1)) {
        const name = step.replace(/%[\dA-F]{2}/g, (code) => String.fromCharCode(Number.parseInt(code.slice(1), 16)));
        node[name] = Object.assign(Object.create(null), asObject(node[name]));
        node = node[name] as typeof root;
      }
      Object.assign(node, asObject(part[side]));
    }
    return root;
  });
  return differences(after, is, { ...place, before: was });
}

const DAY = 86_400_000;

/** A time is a stamp if no write named its field, or if it is the time of the take in a field such as `updated_at`. */
export function stampTest(trace: Trace): ChangeContext["isStamp"] {
  let asked: Set<string> | undefined;
  return (field, { after }) => {
    const value = asObject(after)[field];
    const instant = typeof value === "string" ? instantOf(value) : undefined;
    const times = instant ? [Number(instant.slice(1))] : isNumber(value) ? [Number(value), Number(value) * 1000] : [];
    const isNow = times.some((time) => Math.abs(time - trace.log.take.startedAt) < DAY);
    if (!isNow && !instant) return false;
    if (isNow && /(?:updat|modif|chang|edit)ed/i.test(field)) return true;
    asked ??= new Set(
      trace.calls
        .filter((call) => trace.effectOfCall(call) !== "read")
        .flatMap((call) => stringifyJson(call.arguments).toLowerCase().match(/\w+/g) ?? []),
    );
    return !asked.has(field.toLowerCase());
  };
}
