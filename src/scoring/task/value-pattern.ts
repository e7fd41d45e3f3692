/** How a change checkpoint writes what a value must be: as the value itself, as a matcher, or field by field. */

import { z } from "zod";
import { isNumber, isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import { filledText, json, optional } from "./fields.ts";
import { factSchema, matcherSchema } from "./predicates.ts";

/** Any lines or items; just these, one for one; or a matcher for all of them together. */
const items = z.union([z.literal("any"), z.array(json), z.record(z.string(), json)]);

const changeMatcherSchema = z.strictObject({
  ...matcherSchema.shape,
  any: optional(z.literal(true)),
  adds: optional(items),
  removes: optional(items),
  lines: optional(z.array(z.array(factSchema).min(1)).min(1)),
  cells: optional(z.array(z.array(factSchema)).min(1)),
  under: optional(filledText),
  digest: optional(filledText),
});

export type ChangeMatcher = z.output<typeof changeMatcherSchema>;
export type ItemsPattern = z.output<typeof items>;

export const MATCHER_WORDS: readonly string[] = Object.keys(changeMatcherSchema.shape);
const TEXT_WORDS = [
  "starts_with",
  "contains",
  "contains_all",
  "contains_none",
  "facts",
  "made_by",
  "regex",
  "under",
  "lines",
  "cells",
];

export type ValuePattern =
  | { form: "value"; value: Json }
  | { form: "matcher"; matcher: ChangeMatcher }
  | { form: "fields"; fields: Map<string, Json> }
  | { form: "invalid"; problem: string };

const parsed = new WeakMap<JsonObject, ValuePattern>();

/** A map is a matcher if all its keys are a matcher's words. A leading dot marks a field that has such a name. */
export function patternOf(written: Json): ValuePattern {
  if (!isObject(written)) return { form: "value", value: written };
  const pattern = parsed.get(written) ?? parse(written);
  parsed.set(written, pattern);
  return pattern;
}

function parse(written: JsonObject): ValuePattern {
  const entries = Object.entries(written).filter((entry): entry is [string, Json] => entry[1] !== undefined);
  if (entries.length === 0 || !entries.every(([key]) => MATCHER_WORDS.includes(key))) {
    const nameOf = (key: string): string =>
      key[0] === "." && MATCHER_WORDS.includes(key.slice(1)) ? key.slice(1) : key;
    return { form: "fields", fields: new Map(entries.map(([key, value]) => [nameOf(key), value])) };
  }
  const typed = entries.map(([key, value]) => [key, TEXT_WORDS.includes(key) ? asText(value) : value]);
  const { data, error } = changeMatcherSchema.safeParse(Object.fromEntries(typed));
  if (data) return { form: "matcher", matcher: data };
  const [issue] = error.issues;
  const word = String(issue?.path[0]);
  return { form: "invalid", problem: `${word}: ${issue?.message}. For a field of that name, write ".${word}"` };
}

/** An unquoted number or boolean where text is meant. */
function asText(value: Json): Json {
  if (Array.isArray(value)) return value.map(asText);
  return isNumber(value) || typeof value === "boolean" ? String(value) : value;
}

/** A pattern and all that are nested in it. */
export function* patternsIn(written: Json | undefined): Generator<ValuePattern> {
  if (written === undefined) return;
  const pattern = patternOf(written);
  yield pattern;
  if (pattern.form === "fields") for (const inner of pattern.fields.values()) yield* patternsIn(inner);
  if (pattern.form === "value" && Array.isArray(written)) for (const inner of written) yield* patternsIn(inner);
  if (pattern.form !== "matcher") return;
  const { adds, removes, in_any_order } = pattern.matcher;
  for (const inner of [adds, removes, in_any_order]) yield* patternsIn(inner);
}
