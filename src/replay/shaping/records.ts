/** The record of one thing inside an answer: where it is, and how to put another in its place. */
import {
  asArray,
  asObject,
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  stringifyJson,
} from "../../base/json/json.ts";
import { isIdName } from "../../mcp/tools/made-values.ts";
import { framedJson, isPlainWord, isTime, jsonIn, payloadsOf } from "../../mcp/tools/result-fields.ts";
import { plainName, singular } from "../../mcp/tools/vocabulary.ts";

const OWN_ID = /^_?(?:(?:uu|gu|i)?id|key|number|slug|identifier)$/i;

/** The values by which a record names itself. A comment's `issue_id` names another thing, unless it has no other id. */
export function idsOf(record: JsonObject): string[] {
  const scalars = Object.keys(record).filter(
    (key) => record[key] !== null && !isObject(record[key]) && !Array.isArray(record[key]),
  );
  const own = scalars.filter((key) => OWN_ID.test(key));
  const keys = own.length > 0 ? own : scalars.filter(isIdName).slice(0, 1);
  const named = [...keys, ...scalars.filter((key) => key === "name")].map((key) => String(record[key]));
  // Whatever it is called, a record's id tends to come first.
  const first = record[scalars[0] ?? ""];
  const isToken = typeof first === "string" && /^\S+$/.test(first) && !isPlainWord(first) && !isTime(first);
  return named.length === 0 && isToken ? [first] : named;
}

/** The outermost record with this id, or with any. */
export function recordIn(result: Json | undefined, id?: string): JsonObject | undefined {
  const queue = payloadsOf(result);
  for (const value of queue) {
    if (isObject(value) && idsOf(value).some((own) => own === (id ?? own))) return value;
    const inner =
      typeof value === "string"
        ? [jsonIn(value) ?? framedJson(value)?.json]
        : isObject(value)
          ? Object.values(value)
          : asArray(value);
    for (const item of inner) if (item !== undefined) queue.push(item);
  }
  return undefined;
}

/** A result with each of its payloads changed. JSON in a text is parsed for that, and keeps its indent. */
export function mapPayloads(result: Json | undefined, change: (payload: Json) => Json): JsonObject {
  const { structuredContent, content } = asObject(result);
  const inText = (text: string): string => {
    const payload = jsonIn(text);
    const framed = payload === undefined ? framedJson(text) : undefined;
    if (framed) {
      const json = text.slice(framed.before.length, text.length - framed.after.length);
      return String(change(framed.before)) + inText(json) + String(change(framed.after));
    }
    const changed = change(payload ?? text);
    if (payload === undefined) return String(changed);
    return jsonEquals(changed, payload) ? text : stringifyJson(changed, /^.\n( +)/.exec(text)?.[1]?.length);
  };
  const inStructure = (value: Json): Json => {
    // A server that returns only text may wrap that very text as its structured content.
    const [only, other] = Object.entries(asObject(value));
    const isWrapper = only && !other && asArray(content).some((block) => asObject(block).text === only[1]);
    return isWrapper ? { [only[0]]: inText(String(only[1])) } : change(value);
  };
  const blocks = asArray(content).map((block) =>
    isObject(block) && typeof block.text === "string" ? { ...block, text: inText(block.text) } : block,
  );
  return {
    ...asObject(result),
    content: blocks,
    ...(structuredContent !== undefined && { structuredContent: inStructure(structuredContent) }),
  };
}

/** A result in which the record with this id is changed. */
export function mapRecord(
  result: Json | undefined,
  id: string,
  change: (record: JsonObject) => JsonObject,
): JsonObject {
  const visit = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(visit);
    if (!isObject(value)) return value;
    if (idsOf(value).includes(id)) return change(value);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item ?? null)]));
  };
  return mapPayloads(result, visit);
}

/** `assignee_id`, `assigneeIds` and `assignee` are one field. */
export function fieldName(name: string): string {
  return singular(plainName(name)).replace(/(?<=.{3})id$/, "");
}

export function keyFor(record: JsonObject, name: string): string | undefined {
  return Object.hasOwn(record, name) ? name : Object.keys(record).find((key) => fieldName(key) === fieldName(name));
}

/** What stands in for a value that belongs to another thing. */
export function blank(value: Json | undefined): Json {
  return Array.isArray(value) ? [] : null;
}
