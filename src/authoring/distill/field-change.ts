/** What is demanded of a row, a record or a table's schema, field by field. */

import { asObject, isObject, type Json, type JsonObject, jsonEquals } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import { kindOfField } from "../../mcp/tools/made-values.ts";
import { isProse, roleOf } from "../../mcp/tools/meaning.ts";
import { editOf } from "../../scoring/task/edit-items.ts";
import { MATCHER_WORDS } from "../../scoring/task/value-pattern.ts";
import type { Draft } from "./draft.ts";
import { freeText, isFreeText } from "./free-text.ts";
import { editedList, editedText } from "./text-change.ts";

/** The fields that the change set. Those that the store filled by itself are free. */
export function fieldsSet(change: Change, draft: Draft): Json {
  if (!isObject(change.after)) return change.after ?? null;
  const [was, is] = [asObject(change.before), change.after];
  const names = Object.keys({ ...was, ...is }).filter((name) => !jsonEquals(was[name], is[name]));
  const context = [
    change.target,
    ...Object.entries(is).map(([name, value]) =>
      typeof value === "string" && !isFreeText(name, value, draft.sources) ? value : "",
    ),
  ].join("\n");
  const fields = names.flatMap((name): [string, Json][] => {
    if (!isFilled(change, name, draft)) return [[name, patternOf(change, name, context, draft)]];
    return change.op === "added" ? [] : [[name, { any: true }]];
  });
  return fieldPatterns(Object.fromEntries(fields));
}

/** A map whose keys could be read as a matcher's words has them marked as fields. */
export function fieldPatterns(fields: JsonObject): JsonObject {
  const isAmbiguous = Object.keys(fields).every((name) => MATCHER_WORDS.includes(name));
  return isAmbiguous ? Object.fromEntries(Object.entries(fields).map(([name, value]) => [`.${name}`, value])) : fields;
}

export function literal(value: Json): Json {
  return typeof value === "object" && value !== null && (Array.isArray(value) || isObject(value))
    ? { equals: value }
    : value;
}

/** Whether the store chose a field's value: a new row's key, or an id or a time that no write and no prompt gave. */
export function isFilled({ after, made, target }: Change, name: string, { sources }: Draft): boolean {
  const value = asObject(after)[name];
  if (value === undefined || typeof value === "object" || target.startsWith("table:")) return false;
  const text = String(value);
  if (made?.includes(name)) return !(sources.prompt.holds(text) && sources.wasWritten(text));
  const kind = kindOfField({ name, value, path: name, inProse: false });
  if (kind === "time") return sources.isNow(text) && !sources.prompt.holds(text);
  return kind === "id" && !sources.wasWritten(text) && !sources.prompt.holds(text) && !sources.wasRead(text);
}

/** A new index may have any name, unless the prompt gives it one. */
function indexPattern(before: Json | undefined, after: Json, { sources }: Draft): Json {
  const added = Object.entries(asObject(after)).filter(([name]) => !Object.hasOwn(asObject(before), name));
  if (editOf(before, after).removed.length > 0 || added.some(([name]) => sources.prompt.holds(name)))
    return literal(after);
  const adds = added.map(([, sql]) => {
    const escaped = String(sql).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return { regex: `^${escaped.replace(/(?<= index ).*?(?= on )/i, ".*")}$` };
  });
  return { adds };
}

function patternOf(change: Change, name: string, context: string, draft: Draft): Json {
  const { sources, made, warn } = draft;
  const [was, value = null] = [asObject(change.before)[name], asObject(change.after)[name]];
  if (change.target.startsWith("table:") && name === "indexes") return indexPattern(was, value, draft);
  if (change.target.startsWith("table:") || isObject(value)) return literal(value);
  if (Array.isArray(value)) return editedList(name, was, value, context, draft);
  const matcher = made.matcherFor(name, value, change);
  if (matcher || typeof value !== "string") return matcher ?? value;
  if (typeof was === "string" && was.trim().includes("\n")) return editedText(was, value, context, draft);
  const isWhole =
    !/\s/.test(value.trim()) ||
    (sources.isCopy(value) && value.length > 60) ||
    (isProse(name, value) && !sources.wasWritten(value));
  if (!isWhole && isFreeText(name, value, sources)) return freeText(value, context, draft) as Json;
  if (roleOf(name, value) !== "label" || !change.target.startsWith("record:") || change.op !== "added") return value;
  // JSON has no schema to say how a kind of thing is spelt, or whether a named record needs this one.
  const spellings = [...new Set([value, value.replaceAll("_", " "), value.replaceAll(" ", "_")])];
  if (change.target.includes("/~") || sources.prompt.holds(spellings))
    return { facts: [spellings.length > 1 ? spellings : value] };
  warn(
    `The prompt does not give the ${name} of ${change.target}, so any will do. To require "${value}", put it in the task.`,
  );
  return { any: true };
}
