/** Which of a server's changes leave what was recorded true: those that only add, or only describe. */
import { asArray, asObject, isObject, type Json, type JsonObject, jsonEquals, without } from "../base/json/json.ts";
import { jsonIn } from "../mcp/tools/result-fields.ts";

const DESCRIBING = ["description", "title", "examples", "icons", "$schema", "$comment", "_meta"];
const MAPS_OF_SCHEMAS = ["properties", "$defs", "definitions"];
const LABEL = /^\W*([\w ]{1,40}?)\W{0,2}[:=] /;

export function breaksTool(before: JsonObject, after: JsonObject): boolean {
  const hints = ({ annotations }: JsonObject): Json => without(asObject(annotations), ...DESCRIBING);
  return (
    !onlyGrew(before.inputSchema, after.inputSchema, "input") ||
    (before.outputSchema !== undefined && !onlyGrew(before.outputSchema, after.outputSchema, "output")) ||
    !jsonEquals(hints(before), withoutAdditions(hints(after), hints(before)))
  );
}

/** A server may accept more than it did, and may promise more than it did. */
function onlyGrew(before: Json | undefined, after: Json | undefined, side: "input" | "output"): boolean {
  if (Array.isArray(before) && Array.isArray(after)) {
    return before.length === after.length && before.every((item, index) => onlyGrew(item, after[index], side));
  }
  if (!isObject(before) || !isObject(after)) return jsonEquals(before, after);
  const holds = (all: Json | undefined, some: Json | undefined): boolean =>
    asArray(some).every((item) => asArray(all).some((other) => jsonEquals(item, other)));
  return Object.keys(without({ ...before, ...after }, ...DESCRIBING)).every((keyword) => {
    const [was, now] = [before[keyword], after[keyword]];
    if (MAPS_OF_SCHEMAS.includes(keyword)) {
      return Object.entries(asObject(was)).every(([name, schema]) => onlyGrew(schema, asObject(now)[name], side));
    }
    if (keyword === "required") return side === "input" ? holds(was, now) : holds(now, was);
    if (side === "input" && keyword === "enum" && was !== undefined) return now === undefined || holds(now, was);
    return onlyGrew(was, now, side);
  });
}

/** An answer with the JSON in its texts parsed, so that it can be compared field by field. */
export function unfolded(value: Json): Json {
  if (typeof value === "string") return jsonIn(value) ?? value;
  if (Array.isArray(value)) return value.map(unfolded);
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unfolded(item ?? null)]))
    : value;
}

/** Today's answer without the fields that the recorded one lacks. In prose, such a field is a line with a new label. */
export function withoutAdditions(today: Json, recorded: Json | undefined): Json {
  if (Array.isArray(today)) return today.map((item, index) => withoutAdditions(item, asArray(recorded)[index]));
  if (typeof today === "string" && typeof recorded === "string") {
    const labels = new Set(recorded.split("\n").map((line) => LABEL.exec(line)?.[1]));
    const isOld = (line: string): boolean => !LABEL.test(line) || labels.has(LABEL.exec(line)?.[1]);
    return today.split("\n").filter(isOld).join("\n");
  }
  if (!isObject(today) || !isObject(recorded)) return today;
  const kept = Object.keys(today).filter((key) => Object.hasOwn(recorded, key));
  return Object.fromEntries(kept.map((key) => [key, withoutAdditions(today[key] ?? null, recorded[key])]));
}

/** Whether a list of prompts, resources or templates lacks an item that it had, or has changed one beyond its description. */
export function breaksList(recorded: Json[], today: Json[]): boolean {
  return recorded.some((item) => {
    const before = without(asObject(item), ...DESCRIBING);
    return !today.some((other) => jsonEquals(before, withoutAdditions(other, before)));
  });
}
