import type { CassetteReader } from "../cassette/cassette-reader.ts";
import type { Row, Take } from "../cassette/records.ts";
import { asObject, type Json, type JsonObject } from "../wire/json.ts";
import { bodyOf, idKey, readMessage } from "../wire/message.ts";
import { isCall, META, metaOf } from "../wire/protocol.ts";

export interface Step {
  server: string;
  method: string;
  /** As stored, since only the bytes tell the folder's placeholder from text that says the same. */
  request: Buffer;
  /** What the client answered to the server's own requests during the call. */
  replies: Json[];
}

export interface Script {
  steps: Step[];
  /** What the client declared to each server. */
  capabilities: Map<string, JsonObject>;
  answer: string | undefined;
}

/** The calls of a take that a server answered. The others changed nothing that is known. */
export function scriptOf(cassette: CassetteReader, take: Take): Script {
  const script: Script = { steps: [], capabilities: new Map(), answer: take.answer };
  for (const { id, server, method, params, probe, served } of cassette.exchanges(take)) {
    const declared = method === "initialize" ? params.capabilities : metaOf(params)[META.capabilities];
    if (declared && !probe) script.capabilities.set(server, asObject(declared));
    const answered = served !== undefined && served !== "fault" && served !== "miss";
    const request = answered && !probe && isCall(method) ? cassette.row(id) : undefined;
    if (request)
      script.steps.push({ server, method, request: request.bytes, replies: repliesIn(cassette.parts(request)) });
  }
  return script;
}

/** Without those to `ping` and `roots/list`, which are answered before an agent is asked. */
function repliesIn(parts: readonly Row[]): Json[] {
  const asked = new Set<string>();
  return parts.flatMap(({ kind, bytes }) => {
    const message = kind === "answer" ? undefined : readMessage(bytes);
    if (message?.kind === "request" && message.method !== "ping" && message.method !== "roots/list")
      asked.add(idKey(message.id));
    return message?.kind === "response" && !message.isError && asked.has(idKey(message.id))
      ? [bodyOf(message) ?? {}]
      : [];
  });
}
