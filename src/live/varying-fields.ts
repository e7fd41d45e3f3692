/** The fields of an answer that another run of the same call is known to fill otherwise. */
import { isObject, type Json } from "../base/json/json.ts";
import { type Field, fieldsOf, isUnder, jsonIn } from "../mcp/tools/result-fields.ts";
import { Swaps } from "../mcp/tools/swaps.ts";
import type { History } from "../replay/history.ts";
import type { Recording } from "../replay/recording.ts";
import { underSameHistory } from "../replay/same-history.ts";
import { mapPayloads } from "../replay/shaping/records.ts";

/** Those in which another take of the world differs. `history` holds the recording's own earlier writes. */
export function fieldsThatVary(history: History, recording: Recording): Field[] {
  const { world } = history;
  const { call, era, take, connection } = recording;
  const others = call.ask.tool ? world.withKey(call.ask.key).filter((found) => found.take !== take) : [];
  const client = { era, capabilities: world.capabilitiesOf(recording), replies: [], connection };
  const twin = others.length > 0 ? underSameHistory(history, call, client, others) : undefined;
  if (!twin?.recording || twin.recording.failed || recording.failed || twin.note.queued) return [];
  const theirs = new Map(fieldsOf(twin.recording.body).map(({ path, value }) => [path, String(value)]));
  return fieldsOf(recording.body).filter(({ path, value }) => (theirs.get(path) ?? String(value)) !== String(value));
}

/** A result without what stands at these dotted paths. */
export function withoutFields(result: Json | undefined, paths: readonly string[]): Json | undefined {
  if (paths.length === 0 || !isObject(result) || !(result.content ?? result.structuredContent)) return result;
  const words = new Swaps();
  for (const { path, value, name, inProse } of fieldsOf(result))
    if (inProse && isUnder(path, paths)) words.add(String(value), { to: "", name });
  const visit = (value: Json, path: string): Json => {
    const inner = typeof value === "string" ? (jsonIn(value) ?? words.in(value)) : value;
    if (Array.isArray(inner)) return inner.map((item) => visit(item, path));
    if (!isObject(inner)) return inner;
    const fields = Object.entries(inner).map(
      ([key, item]) => [key, item ?? null, path ? `${path}.${key}` : key] as const,
    );
    return Object.fromEntries(
      fields.flatMap(([key, item, at]) => (isUnder(at, paths) ? [] : [[key, visit(item, at)]])),
    );
  };
  return mapPayloads(result, (payload) => visit(payload, ""));
}
