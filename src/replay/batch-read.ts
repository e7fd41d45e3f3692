/** A read of several things, put together from the recorded reads of each by the same tool. */
import { isObject, type Json, jsonEquals, stringifyJson } from "../base/json/json.ts";
import { isListing } from "../mcp/tools/meaning.ts";
import { jsonIn } from "../mcp/tools/result-fields.ts";
import { isEvidence } from "../mcp/wire/outcome.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import { idsOf } from "./shaping/records.ts";

const MAX_ITEMS = 64;

/** `find` answers a read of one. How the server would join the parts is a guess, so the whole is never faithful. */
export function batchRead(call: Call, client: Client, find: (call: Call) => Choice | undefined): Choice | undefined {
  const { params, tool, method } = call.ask;
  const name = call.effect === "read" && !isListing(tool) ? call.subjects[0]?.name : undefined;
  const items = name === undefined ? undefined : call.arguments[name];
  if (!name || !Array.isArray(items) || items.length < 2 || items.length > MAX_ITEMS) return undefined;
  const parts: Choice[] = [];
  for (const item of items) {
    const part = find(call.with({ ...params, arguments: { ...call.arguments, [name]: [item] } }));
    if (!part?.recording || part.recording.failed) return undefined;
    parts.push(part);
  }
  const whole = parts
    .map(({ result, recording }): Json => resultFor("legacy", method, result ?? recording?.body))
    .reduce((sum, part) => join(sum, part));
  const detail = "It was put together from the recorded reads of each item.";
  const note = { reasons: ["option" as const], detail, ...(parts.every(isEvidence) && { untouched: true as const }) };
  return { served: "approximate", result: resultFor(client.era, method, whole), note };
}

function join(first: Json, second: Json): Json {
  if (jsonEquals(first, second)) return first;
  if (typeof first === "string" && typeof second === "string") {
    const [a, b] = [jsonIn(first), jsonIn(second)];
    // Two records side by side are a list, and not one record with the fields of both.
    const isRecord = isObject(a) && idsOf(a).length > 0;
    return a === undefined || b === undefined || isRecord ? `${first}\n\n${second}` : stringifyJson(join(a, b), 2);
  }
  if (Array.isArray(first) && Array.isArray(second)) {
    const isOneText = [first, second].every(([block, more]) => isObject(block) && block.type === "text" && !more);
    if (isOneText) return [join(first[0] ?? null, second[0] ?? null)];
    return [...first, ...second.filter((item) => !first.some((other) => jsonEquals(item, other)))];
  }
  if (!isObject(first) || !isObject(second)) return first;
  const keys = Object.keys({ ...first, ...second });
  return Object.fromEntries(
    keys.map((key) => [key, join(first[key] ?? second[key] ?? null, second[key] ?? first[key] ?? null)]),
  );
}
