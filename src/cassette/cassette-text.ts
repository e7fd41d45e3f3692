/** A cassette as JSON Lines: a header, then a line for each take, connection and message. Both ways, without loss. */
import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { type Json, stringifyJson, tryParseJson } from "../base/json/json.ts";
import { MAX_DEPTH } from "../base/json/limits.ts";
import { scanContainer } from "../base/json/scan.ts";
import { SERVED } from "../mcp/wire/served.ts";
import { connectionFields, idSchema, noteSchema, takeFields } from "./content-schemas.ts";
import type { Item } from "./contents.ts";
import { KINDS } from "./records.ts";

export const TEXT_HEADER = { type: "reprise-cassette", format: 2 } as const;

export function lineOf(item: Item): object {
  if ("connection" in item) return { type: "connection", ...item.connection };
  if ("take" in item) {
    const { id, name, world, origin, taskId, startedAt, endedAt, shared, meta, answer } = item.take;
    const times = { started_at: startedAt, ended_at: endedAt };
    return { type: "take", id, name, world, origin, task_id: taskId, ...times, shared, meta, answer };
  }
  const { id, take, connection, kind, exchange, at, served, note, bytes } = item.message;
  return { type: "message", id, take, connection, kind, exchange, at, served, note, ...contentOf(bytes) };
}

/** The most readable form that gives the same bytes back. */
function contentOf(bytes: Buffer): { json: Json } | { text: string } | { base64: string } {
  if (!isUtf8(bytes)) return { base64: bytes.toString("base64") };
  const text = bytes.toString();
  const json = (scanContainer(bytes, 0)?.depth ?? MAX_DEPTH) < MAX_DEPTH - 1 ? tryParseJson(text) : undefined;
  return json !== undefined && stringifyJson(json) === text ? { json } : { text };
}

const message = z
  .strictObject({
    type: z.literal("message"),
    id: idSchema,
    take: idSchema,
    connection: idSchema,
    kind: z.enum(KINDS),
    exchange: idSchema,
    at: z.int(),
    served: z
      .string()
      .transform((name) => SERVED.find((known) => known === name) ?? "approximate")
      .optional(),
    note: noteSchema.optional(),
    json: z.custom<Json>().optional(),
    text: z.string().optional(),
    base64: z.base64().optional(),
  })
  .refine(
    ({ json, text, base64 }) => [json, text, base64].filter((form) => form !== undefined).length === 1,
    "a message needs exactly one of json, text and base64",
  );

export const lineSchema: z.ZodType<Item> = z
  .discriminatedUnion("type", [
    z.strictObject({ type: z.literal("take"), id: idSchema, ...takeFields, answer: z.string().optional() }),
    z.strictObject({ type: z.literal("connection"), id: idSchema, ...connectionFields }),
    message,
  ])
  .transform((line): Item => {
    if (line.type === "connection") return { connection: line };
    if (line.type === "take") {
      const { task_id: taskId, started_at: startedAt, ended_at: endedAt, answer } = line;
      return { take: { ...line, taskId, startedAt, endedAt, answer } };
    }
    const { json, text = stringifyJson(json), base64, ...row } = line;
    return { message: { ...row, bytes: base64 === undefined ? Buffer.from(text) : Buffer.from(base64, "base64") } };
  });
