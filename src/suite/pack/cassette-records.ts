/**
 * A cassette inside a pack: for each item a MessagePack list of numbers, then its text and bytes as binaries.
 * JSON stays JSON, since MessagePack has no form for an exact number or a lone surrogate.
 */

import { createHash } from "node:crypto";
import { z } from "zod";
import { stringifyJson, tryParseJson } from "../../base/json/json.ts";
import { MAX_DEPTH, MAX_MESSAGE_BYTES } from "../../base/json/limits.ts";
import { scanContainer } from "../../base/json/scan.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { connectionFields, idSchema, noteSchema, takeFields } from "../../cassette/content-schemas.ts";
import type { Item } from "../../cassette/contents.ts";
import { KINDS, type Row, servedOf } from "../../cassette/records.ts";
import { readMessage } from "../../mcp/wire/message.ts";
import { SERVED } from "../../mcp/wire/served.ts";
import type { ByteReader } from "./byte-reader.ts";
import { binaryHeader, DamagedPack, decode, encode } from "./format.ts";

const [TAKE, CONNECTION, MESSAGE] = [0, 1, 2] as const;
const MAX_HEAD_BYTES = 128;
const MAX_JSON_BYTES = 4 * 2 ** 20;
/** The compressor does better with a shorter payload than a reference would. */
const MIN_SHARED_BYTES = 256;
/** Past this many distinct payloads, new ones are not remembered, so that memory stays bounded. */
const MAX_REMEMBERED = 2_000_000;
const NOTHING = Buffer.alloc(0);

const step = z.int();
const headSchema = z.union([
  z.tuple([z.literal(MESSAGE), step, idSchema, idSchema, step, step, step, step, idSchema, idSchema]),
  z.tuple([z.literal(TAKE), idSchema, z.boolean()]),
  z.tuple([z.literal(CONNECTION), idSchema]),
]);
const takeSchema = z.strictObject(takeFields);
const connectionSchema = z.strictObject(connectionFields);

/** A message's params, result or error: the part that repeats under other ids. */
function payloadOf(bytes: Buffer | undefined): { payload: Buffer; start: number } | undefined {
  const body = bytes && bytes.length >= MIN_SHARED_BYTES ? readMessage(bytes)?.body : undefined;
  return bytes && body && { payload: bytes.subarray(body.start, body.end), start: body.start };
}

export interface RecordSink {
  write(bytes: Buffer): void;
  /** Counts a payload that is not written again. */
  spend(size: number): void;
}

/** Gives the function that writes each item of one cassette in turn. */
export function recordWriter(sink: RecordSink): (item: Item) => void {
  const firstUse = new Map<string, number>();
  let previous = { id: 0, at: 0 };
  const write = (head: unknown[], json: object | undefined, bytes?: Buffer): void => {
    const text = json ? Buffer.from(stringifyJson(json)) : NOTHING;
    if (text.length > MAX_JSON_BYTES || (bytes?.length ?? 0) > MAX_MESSAGE_BYTES) {
      const limits = `messages of ${MAX_MESSAGE_BYTES} bytes, and notes and a take's metadata of ${MAX_JSON_BYTES}`;
      throw new RepriseError("pack-limit", `A pack may hold ${limits}. Drop the take that has more.`);
    }
    for (const part of [encode(head), text, ...(bytes ? [bytes] : [])]) {
      sink.write(binaryHeader(part.length));
      sink.write(part);
    }
  };
  return (item) => {
    if ("take" in item) {
      const { id, name, world, origin, taskId, startedAt, endedAt, shared, meta, answer } = item.take;
      const fields = { name, world, origin, task_id: taskId, started_at: startedAt, ended_at: endedAt, shared, meta };
      write([TAKE, id, answer !== undefined], fields, Buffer.from(answer ?? ""));
    } else if ("connection" in item) {
      const { id, take, server, role, sandboxed, closed } = item.connection;
      write([CONNECTION, id], { take, server, role, sandboxed, closed });
    } else {
      const { id, take, connection, kind, exchange, at, served, note, bytes } = item.message;
      const { payload = NOTHING, start = 0 } = payloadOf(bytes) ?? {};
      const hash = payload.length >= MIN_SHARED_BYTES && createHash("sha256").update(payload).digest("binary");
      const earlier = hash ? firstUse.get(hash) : undefined;
      if (hash && !earlier && firstUse.size < MAX_REMEMBERED) firstUse.set(hash, id);
      // Distances repeat where ids and times do not, and so compress well.
      const place = [id - previous.id, take, connection, KINDS.indexOf(kind), exchange && exchange - id];
      const head = [MESSAGE, ...place, at - previous.at, served ? SERVED.indexOf(served) : -1];
      previous = { id, at };
      if (earlier) {
        sink.spend(payload.length);
        const envelope = Buffer.concat([bytes.subarray(0, start), bytes.subarray(start + payload.length)]);
        write([...head, earlier, start], note, envelope);
      } else write([...head, 0, 0], note, bytes);
    }
  };
}

/** Reads to the end of the entry. `built` holds the items given so far, where shared payloads are found. */
export async function* readRecords(entry: ByteReader, built: CassetteReader): AsyncGenerator<Item> {
  let previous: Pick<Row, "id" | "at"> = { id: 0, at: 0 };
  while (entry.allowance > 0) {
    const head = conform(headSchema, decode(await entry.binary(MAX_HEAD_BYTES)));
    const json = await entry.binary(MAX_JSON_BYTES);
    if (head[0] === CONNECTION) {
      yield { connection: { id: head[1], ...conformJson(connectionSchema, json) } };
      continue;
    }
    let bytes = await entry.binary(MAX_MESSAGE_BYTES);
    if (head[0] === TAKE) {
      const { task_id: taskId, started_at: startedAt, ended_at: endedAt, ...rest } = conformJson(takeSchema, json);
      yield { take: { id: head[1], ...rest, taskId, startedAt, endedAt, answer: head[2] ? `${bytes}` : undefined } };
      continue;
    }
    const [, idStep, take, connection, kindIndex, toExchange, atStep, servedIndex, earlier, start] = head;
    const [id, at] = [conform(idSchema, previous.id + idStep), conform(step, previous.at + atStep)];
    const [kind, served] = [KINDS[kindIndex], servedOf(servedIndex === -1 ? null : servedIndex)];
    if (!kind || servedIndex < -1) throw new DamagedPack("a message is of an unknown kind");
    if (earlier) {
      const payload = payloadOf(built.row(earlier)?.bytes)?.payload;
      if (!payload || payload.length + bytes.length > MAX_MESSAGE_BYTES) {
        throw new DamagedPack("a message refers to a payload that it cannot have");
      }
      entry.spend(payload.length);
      bytes = Buffer.concat([bytes.subarray(0, start), payload, bytes.subarray(start)]);
    }
    const exchange = conform(idSchema, toExchange && id + toExchange);
    const note = json.length > 0 ? conformJson(noteSchema, json) : undefined;
    previous = { id, at };
    yield { message: { id, take, connection, kind, exchange, at, served, note, bytes } };
  }
}

function conform<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (!result.success) throw new DamagedPack("a record of its cassette is malformed");
  return result.data;
}

function conformJson<Value>(schema: z.ZodType<Value>, json: Buffer): Value {
  const shallow = (scanContainer(json, 0)?.depth ?? Number.POSITIVE_INFINITY) <= MAX_DEPTH;
  return conform(schema, shallow ? tryParseJson(json.toString()) : undefined);
}
