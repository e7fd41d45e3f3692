import type { IncomingMessage } from "node:http";
import { asObject, isNumber, isObject, type Json, type JsonObject, tryParseJson } from "../../base/json/json.ts";
import { envelopeOf, type Frame } from "../transport/link.ts";
import { refusalOf } from "../transport/refusal.ts";
import type { Message } from "../wire/message.ts";
import { ERROR } from "../wire/protocol.ts";
import { JSON_TYPE, mediaTypeOf, readBody, TooLarge } from "./body.ts";
import { HttpError } from "./http-error.ts";

/** A well-formed frame from a client. */
export interface Incoming {
  frame: Frame;
  first: Message;
  /** Of the first message. */
  params: JsonObject;
}

export async function readLimited(request: IncomingMessage, limit: number): Promise<Buffer> {
  const stated = Number(request.headers["content-length"]);
  try {
    if (stated > limit) throw new TooLarge(limit);
    return await readBody(request, limit);
  } catch (error) {
    if (!(error instanceof TooLarge)) throw new HttpError(400, "The request ended before its body did.");
    const size = stated ? `of ${stated} bytes ` : "";
    throw new HttpError(413, `A body ${size}is over the limit of ${limit} bytes, which --max-body sets.`);
  }
}

export async function readIncoming(request: IncomingMessage, limit: number): Promise<Incoming> {
  if (mediaTypeOf(request) !== JSON_TYPE) throw new HttpError(415, `Content-Type must be ${JSON_TYPE}.`);
  if (!/^(?:identity)?$/i.test(request.headers["content-encoding"] ?? ""))
    throw new HttpError(415, "Send the body without compression.");
  return incomingOf(await readLimited(request, limit));
}

/** Refuses what a server on stdio would drop in silence, which would leave the client waiting. */
export function incomingOf(bytes: Buffer): Incoming {
  const frame = { bytes };
  const { messages, batch } = envelopeOf(frame);
  const [first] = messages;
  const refusal = refusalOf(frame);
  if (refusal) throw new HttpError(400, `Refused: ${refusal.cause}.`, { id: batch ? "" : first?.id });
  const value = tryParseJson(bytes.toString());
  if (value === undefined) throw new HttpError(400, "The body is not valid JSON.", { code: ERROR.parse });
  const members = Array.isArray(value) ? value : [value];
  if (!first || members.length !== messages.length || !members.every(isWellFormed)) {
    const id = first?.kind === "request" && isId(asObject(value).id) ? first.id : "";
    throw new HttpError(400, "The body is not a JSON-RPC 2.0 message.", { code: ERROR.invalidRequest, id });
  }
  return { frame, first, params: asObject(asObject(members[0]).params) };
}

export function accepts({ headers: { accept = "*/*" } }: IncomingMessage, type: string): boolean {
  const ranges = accept.toLowerCase();
  return ranges.includes(type) || ranges.includes("*/*") || ranges.includes(type.replace(/\/.*/, "/*"));
}

function isWellFormed(message: Json): boolean {
  const { jsonrpc, id, method, params } = asObject(message);
  if (jsonrpc !== "2.0") return false;
  return method === undefined || ((id === undefined || isId(id)) && (params === undefined || isObject(params)));
}

function isId(id: Json | undefined): boolean {
  return typeof id === "string" || isNumber(id);
}
