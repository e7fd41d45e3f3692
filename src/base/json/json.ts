import { canonicalNumber, ExactNumber, parseNumber } from "./exact-number.ts";

export type Json = null | boolean | number | ExactNumber | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

export function isNumber(value: unknown): value is number | ExactNumber {
  return typeof value === "number" || value instanceof ExactNumber;
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Every number that a double would round has a long run of digits or a long exponent. */
const RISKY_NUMBER = /[\d.]{16}|\d[eE][+-]?\d{3}/;

/** `JSON.parse`, except that numbers keep their exact value. Throws what it throws. */
export function parseJson(text: string): Json {
  const value: Json = JSON.parse(text);
  return hasNumber(value) && RISKY_NUMBER.test(text) ? parseExactly(text, value) : value;
}

/** Looking through a value is cheaper than searching the long strings in its text. */
function hasNumber(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "number";
  for (const name in value) if (hasNumber((value as JsonObject)[name])) return true;
  return false;
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Parses valid JSON again with each inexact number disguised as a string, since Node 20's reviver sees no source. */
function parseExactly(text: string, rounded: Json): Json {
  let mark = "exact-number:";
  while (JSON.stringify(rounded).includes(mark)) mark += "!";
  const token = /"|-?\d[\d.eE+-]*/g;
  let disguised = "";
  let copied = 0;
  for (let found = token.exec(text); found; found = token.exec(text)) {
    if (found[0] === '"') token.lastIndex = endOfString(text, found.index);
    else if (RISKY_NUMBER.test(found[0]) && parseNumber(found[0]) instanceof ExactNumber) {
      disguised += `${text.slice(copied, found.index)}"${mark}${found[0]}"`;
      copied = token.lastIndex;
    }
  }
  if (copied === 0) return rounded;
  return JSON.parse(disguised + text.slice(copied), (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(mark) ? new ExactNumber(value.slice(mark.length)) : value,
  );
}

/** The index just past the string that opens at `start`, or the text's length if it never closes. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === "\\") before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length;
}

/** `JSON.stringify` for plain data, with exact numbers written as numbers. */
export function stringifyJson(value: unknown, indent = 0): string {
  const before = ExactNumber.stringified;
  const text = JSON.stringify(value, null, indent) ?? "null";
  return ExactNumber.stringified === before ? text : write(value, false, " ".repeat(indent), "\n");
}

/** Equal values give equal text: keys sorted, numbers by value. */
export function canonicalJson(value: Json | undefined): string {
  return write(value, true, "", "");
}

export function jsonEquals(a: Json | undefined, b: Json | undefined): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && canonicalJson(a) === canonicalJson(b));
}

function write(value: unknown, canonical: boolean, step: string, margin: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (value instanceof ExactNumber) return canonical ? canonicalNumber(value.text) : value.text;
  const inner = step && margin + step;
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += `${text && ","}${inner}${write(item, canonical, step, inner)}`;
    return `[${text}${text && step && margin}]`;
  }
  for (const key of canonical ? Object.keys(value).sort() : Object.keys(value)) {
    const item = (value as JsonObject)[key];
    if (item === undefined) continue;
    text += `${text && ","}${inner}${JSON.stringify(key)}:${step && " "}${write(item, canonical, step, inner)}`;
  }
  return `{${text}${text && step && margin}}`;
}

/** A copy with each string value replaced. `key` is the name of the nearest enclosing field. */
export function mapStrings(value: Json, replace: (text: string, key: string) => string, key = ""): Json {
  if (typeof value === "string") return replace(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, replace, key));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, item === undefined ? item : mapStrings(item, replace, name)]),
  );
}

export type Leaf = string | number | ExactNumber | boolean | null;

/** Every scalar in a value, each with the name of its nearest enclosing field. */
export function* leavesOf(value: Json | undefined, key = ""): Generator<[leaf: Leaf, key: string]> {
  if (Array.isArray(value)) for (const item of value) yield* leavesOf(item, key);
  else if (isObject(value)) for (const [name, item] of Object.entries(value)) yield* leavesOf(item, name);
  else if (value !== undefined) yield [value, key];
}

export function without(object: JsonObject, ...names: string[]): JsonObject {
  if (!names.some((name) => Object.hasOwn(object, name))) return object;
  return Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
}
