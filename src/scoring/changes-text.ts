/** A change as lines for a person. Each starts with `+`, `-` or a space, as in a diff. */

import { structuredPatch } from "diff";
import { asObject, isObject, type Json, type JsonObject, jsonEquals, stringifyJson } from "../base/json/json.ts";
import type { Change } from "../cassette/changes.ts";

const MAX_EDITS = 5000;

export function changeHeading({ op, target, from }: Change): string {
  return op === "moved" ? `moved ${from} -> ${target}` : `${op} ${target}`;
}

/** Of a text, the lines that differ with a little around them. Of a row or record, the fields that differ. */
export function changeLines({ op, before, after }: Change): string[] {
  if (op === "moved" || (asObject(before ?? after).folder === true && op !== "changed")) return [];
  return typeof (before ?? "") === "string" && typeof (after ?? "") === "string" && before !== null && after !== null
    ? textLines(String(before ?? ""), String(after ?? ""))
    : fieldLines(before, after, "");
}

function textLines(before: string, after: string): string[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MAX_EDITS });
  const whole = (sign: string, text: string): string[] => (text ? text.split("\n").map((line) => sign + line) : []);
  if (!patch) return [...whole("-", before), ...whole("+", after)];
  const lines = patch.hunks.flatMap((hunk, index) => [...(index > 0 ? [" ..."] : []), ...hunk.lines]);
  // The want of a last line break is worth a line only where one side has it and the other does not.
  const differs = before !== "" && after !== "" && before.endsWith("\n") !== after.endsWith("\n");
  return lines.flatMap((line) => (line.startsWith("\\") ? (differs ? " (no line break at the end)" : []) : line));
}

function fieldLines(before: Json | undefined, after: Json | undefined, path: string): string[] {
  if (jsonEquals(before, after)) return [];
  const [was, is] = [asObject(before), asObject(after)];
  const names = Object.keys({ ...was, ...is });
  if (names.length > 0 && [before, after].every((side) => side === undefined || isObject(side))) {
    const own = (side: JsonObject, name: string): Json | undefined =>
      Object.hasOwn(side, name) ? side[name] : undefined;
    return names.flatMap((name) => fieldLines(own(was, name), own(is, name), path ? `${path}.${name}` : name));
  }
  const line = (sign: string, value: Json | undefined): string[] =>
    value === undefined ? [] : [`${sign}${path && `${path}: `}${stringifyJson(value)}`];
  return [...line("-", before), ...line("+", after)];
}
