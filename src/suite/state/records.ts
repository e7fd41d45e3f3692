/** JSON as records, so that neither its layout nor the order of its records and fields is a change. */

import { asObject, isNumber, isObject, type Json, tryParseJson } from "../../base/json/json.ts";
import { MAX_DEPTH } from "../../base/json/limits.ts";
import { type Comparison, pastLimit, type Side, stepOf } from "./comparison.ts";

/** The fields that identify an item of a list, best first. */
const KEYS = ["id", "_id", "Id", "ID", "uuid", "key", "slug", "name"];

/** Undefined unless every line is JSON. */
export function parseLines(text: string): Json[] | undefined {
  const lines = text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map(tryParseJson);
  return lines.every((line) => line !== undefined) ? lines : undefined;
}

/**
 * Texts as JSON if all are, and else as JSON Lines, since a file of one line could be either. Undefined if one of them
 * is neither.
 */
export function parseAlike(texts: readonly string[], asLines = false): Json[] | undefined {
  const plain = texts.map((text) => text.replace(/^\uFEFF/, ""));
  for (const parse of asLines ? [parseLines] : [tryParseJson, parseLines]) {
    const values = plain.map((text) => parse(text));
    if (values.every((value) => value !== undefined)) return values;
  }
  return undefined;
}

/** An object's plain fields are one record. Each object inside it is another, and so is each item of a list of objects. */
export function addRecords(into: Comparison, side: Side, target: string, value: Json, depth = 0): void {
  if (depth > MAX_DEPTH) throw pastLimit(`${target.slice(0, 80)} is nested more than ${MAX_DEPTH} deep`);
  if (Array.isArray(value)) {
    const keys = value.map(keyOf);
    const counts = new Map<string | undefined, number>();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    for (const [index, item] of value.entries())
      into.add(side, target, counts.get(keys[index]) === 1 ? keys[index] : undefined, item);
  } else if (isObject(value)) {
    const fields = Object.entries(asObject(into.ignored.withoutFields(target, value))).flatMap(
      ([name, item = null]) => {
        if (!isObject(item) && !(Array.isArray(item) && item.some(isObject))) return [[name, item]];
        addRecords(into, side, `${target}/${stepOf(name)}`, item, depth + 1);
        // An empty list stands for the items, so that the first of them changes no other record.
        return Array.isArray(item) ? [[name, []]] : [];
      },
    );
    into.set(side, target, Object.fromEntries(fields));
  } else into.set(side, target, value);
}

function keyOf(item: Json): string | undefined {
  const key = KEYS.map((name) => asObject(item)[name]).find((value) => typeof value === "string" || isNumber(value));
  return key === undefined ? undefined : stepOf(key);
}
