/** What a write does to the record or the text of the thing that it is aimed at, as far as its arguments tell. */
import { asArray, asObject, isObject, type Json, type JsonObject, leavesOf } from "../../base/json/json.ts";
import { familyOf } from "../../mcp/tools/meaning.ts";
import { adds, nounsOf } from "../../mcp/tools/subject.ts";
import { LOCATOR_NAME, plainName, wordsOf } from "../../mcp/tools/vocabulary.ts";
import { idsOf, keyFor } from "./records.ts";

export interface Change {
  tool: string;
  /** The arguments but for the one that names the thing. */
  fields: JsonObject;
  /** What the tool was recorded setting by itself, such as a status. */
  effects: JsonObject;
  /** The record of what it added, if its answer has one. */
  added?: JsonObject;
}

/** Undefined if the write must have changed the record in a way that is not known. */
export function applyToRecord(record: JsonObject, { tool, fields, effects, added }: Change): JsonObject | undefined {
  const named = nounsOf(tool).flatMap((noun) => keyFor(record, noun) ?? []);
  const listKey = named.findLast((key) => Array.isArray(record[key]));
  const given = Object.values(fields).flatMap((value): Json[] => (Array.isArray(value) ? value : [value ?? null]));
  if (listKey !== undefined && (adds(tool) || familyOf(tool) === "removes")) {
    const list = asArray(record[listKey]);
    const isGiven = (item: Json): boolean => [...leavesOf(item)].some(([leaf]) => given.includes(leaf));
    if (!adds(tool)) return { ...record, [listKey]: list.filter((item) => !isGiven(item)) };
    const own = fields[keyFor(fields, listKey) ?? ""];
    const whole = isObject(list[0]) || (list.length === 0 && own === undefined) ? added : undefined;
    const items: Json = whole ?? (isObject(list[0]) ? fields : (own ?? (added ? idsOf(added).slice(0, 1) : given)));
    return { ...record, [listKey]: [...list, ...(Array.isArray(items) ? items : [items])] };
  }
  if (adds(tool)) return record;
  const placed = Object.entries(fields).flatMap(([name, value]) => {
    const key = keyFor(record, name) ?? (given.length === 1 && name === "value" ? named.at(-1) : undefined);
    if (key === undefined) return [];
    const isShown = isObject(record[key]) && [...leavesOf(record[key])].some(([leaf]) => leaf === value);
    return [[key, isShown ? record[key] : isObject(value) ? { ...asObject(record[key]), ...value } : value]];
  });
  const set = placed.length > 0 ? Object.fromEntries(placed) : Object.keys(effects).length > 0 ? {} : fields;
  return Object.keys({ ...effects, ...set }).length > 0 ? { ...record, ...effects, ...set } : undefined;
}

/** A text follows an edit that says what it replaces, and a field that it labels, as in `Assignee: lee`. */
export function applyToText(text: string, { fields }: Pick<Change, "fields">): string | undefined {
  const edits = editsIn(fields);
  let changed = text;
  for (const [before, after] of edits) {
    if (!changed.includes(before)) return undefined;
    changed = changed.replace(before, () => after);
  }
  if (edits.length > 0) return changed;
  const values = Object.entries(fields).filter(([, value]) => !isObject(value));
  for (const [name, value] of values) {
    const said = [value ?? "none"].flat().join(", ");
    const label = new RegExp(String.raw`(\b${wordsOf(name).join(".?")}\W{0,3}[:=]\**[ \t]*)[^\n,;|)]*`, "i");
    if (label.test(changed)) changed = changed.replace(label, (_, start: string) => start + said);
    else if (!changed.includes(said)) return undefined;
  }
  return values.length > 0 ? changed : undefined;
}

function editsIn(value: Json | undefined): [before: string, after: string][] {
  if (Array.isArray(value)) return value.flatMap(editsIn);
  const entries = Object.entries(asObject(value));
  const [before, after] = [LOCATOR_NAME, /^(?:new|replace)/].map(
    (pattern) => entries.find(([name]) => pattern.test(plainName(name)))?.[1],
  );
  if (typeof before === "string" && typeof after === "string") return [[before, after]];
  return entries.flatMap(([, item]) => (Array.isArray(item) ? editsIn(item) : []));
}
