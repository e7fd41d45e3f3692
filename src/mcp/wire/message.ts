import {
  asObject,
  canonicalJson,
  type Json,
  type JsonObject,
  stringifyJson,
  tryParseJson,
} from "../../base/json/json.ts";
import {
  type Container,
  OPEN_ARRAY,
  type Span,
  scanContainer,
  skipSpace,
  splice,
  stringAt,
} from "../../base/json/scan.ts";

/** One JSON-RPC message, located but not rebuilt. */
export interface Message {
  kind: "request" | "notification" | "response";
  bytes: Buffer;
  /** The id's JSON text as it was written; empty if there is none. */
  id: string;
  idSpan: Span | undefined;
  /** Empty for a response. */
  method: string;
  /** Where `params`, `result` or `error` is. */
  body: Span | undefined;
  /** A response that holds `error`. */
  isError: boolean;
}

/** What one line, event or HTTP body holds. No messages means noise. */
export interface Envelope {
  messages: Message[];
  batch: boolean;
  depth: number;
}

const NOISE: Envelope = { messages: [], batch: false, depth: 0 };

export function readEnvelope(bytes: Buffer): Envelope {
  const top = scanContainer(bytes, skipSpace(bytes, 0));
  if (!top || skipSpace(bytes, top.end) !== bytes.length) return NOISE;
  if (bytes[top.start] !== OPEN_ARRAY) {
    const message = toMessage(bytes, top);
    return message ? { messages: [message], batch: false, depth: top.depth } : NOISE;
  }
  const messages = top.members.flatMap(({ start, end }) => {
    const member = bytes.subarray(start, end);
    const container = scanContainer(member, 0);
    return (container && toMessage(member, container)) ?? [];
  });
  return { messages, batch: true, depth: top.depth };
}

/** The one message in bytes that are not a batch. */
export function readMessage(bytes: Buffer): Message | undefined {
  return readEnvelope(bytes).messages[0];
}

function toMessage(bytes: Buffer, { members }: Container): Message | undefined {
  let idSpan: Span | undefined;
  let method: string | undefined;
  let params: Span | undefined;
  let result: Span | undefined;
  let error: Span | undefined;
  for (const member of members) {
    if (member.name === "id") idSpan = member;
    else if (member.name === "method") method = stringAt(bytes, member.start, member.end);
    else if (member.name === "params") params = member;
    else if (member.name === "result") result = member;
    // Some servers write `"error": null` beside a result.
    else if (member.name === "error" && bytes[member.start] !== 0x6e) error = member;
  }
  const id = idSpan ? bytes.toString("utf8", idSpan.start, idSpan.end) : "";
  if (method !== undefined) {
    return { kind: idSpan ? "request" : "notification", bytes, id, idSpan, method, body: params, isError: false };
  }
  const body = error ?? result;
  if (!body || !(idSpan || members.some(({ name }) => name === "jsonrpc"))) return undefined;
  return { kind: "response", bytes, id, idSpan, method: "", body, isError: error !== undefined };
}

/** A message's `params`, `result` or `error`; undefined if it has none or that is not JSON. */
export function bodyOf({ bytes, body }: Message): Json | undefined {
  return body && tryParseJson(bytes.toString("utf8", body.start, body.end));
}

export function paramsOf(message: Message): JsonObject {
  return asObject(bodyOf(message));
}

const PLAIN_ID = /^(?:\d{1,15}|"[^\\]*")$/;

/** Pairs an id with its echo: `1` and `"1"` differ, while `"é"` and `"\u00e9"` do not. */
export function idKey(id: string): string {
  return PLAIN_ID.test(id) ? id : canonicalJson(tryParseJson(id) ?? id);
}

export function withId(message: Message, id: string): Buffer {
  return message.idSpan && message.id !== id ? splice(message.bytes, message.idSpan, id) : message.bytes;
}

/** In all the builders, `id` is JSON text, so that it is echoed exactly. */
export function requestBytes(id: string, method: string, params?: JsonObject): Buffer {
  return Buffer.from(`{"jsonrpc":"2.0","id":${id},${stringifyJson({ method, params }).slice(1)}`);
}

export function notificationBytes(method: string, params?: JsonObject): Buffer {
  return Buffer.from(stringifyJson({ jsonrpc: "2.0", method, params }));
}

export function resultBytes(id: string, result: Json): Buffer {
  return Buffer.from(`{"jsonrpc":"2.0","id":${id},"result":${stringifyJson(result)}}`);
}

export function errorBytes(id: string, code: number, message: string, data?: Json): Buffer {
  return Buffer.from(`{"jsonrpc":"2.0","id":${id || "null"},"error":${stringifyJson({ code, message, data })}}`);
}

export function batchBytes(members: readonly Buffer[]): Buffer {
  const parts = members.flatMap((member, index) => [Buffer.from(index === 0 ? "[" : ","), member]);
  return Buffer.concat([...parts, Buffer.from("]")]);
}
