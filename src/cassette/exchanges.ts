import { asObject, asString, canonicalJson, type JsonObject, tryParseJson, without } from "../base/json/json.ts";
import { askOfMessage } from "../mcp/wire/key.ts";
import { bodyOf, readMessage } from "../mcp/wire/message.ts";
import { needsInput } from "../mcp/wire/protocol.ts";
import { isGap, isMiss } from "../mcp/wire/served.ts";
import type { Connection, Exchange, Row, TakeEvent } from "./records.ts";

/** An exchange that waits this long for its answer is given out unanswered, so that memory stays flat. */
const WINDOW = 10_000;

/** Pairs a take's messages into exchanges, in order of arrival. Events met on the way are added to `events`. */
export function* pairExchanges(
  rows: Iterable<Row>,
  connectionOf: (id: number) => Connection | undefined,
  events: TakeEvent[] = [],
): Generator<Exchange> {
  /** Those not yet given out, in order. */
  const queue = new Set<Exchange>();
  const byRequest = new Map<number, Exchange>();
  /** Calls whose last answer asked for input, by what their next round will repeat. */
  const awaitingRound = new Map<string, Exchange[]>();
  let seq = 0;

  for (const row of rows) {
    const exchange = byRequest.get(row.exchange);
    if (row.kind === "event") events.push(tryParseJson(row.bytes.toString()) as TakeEvent);
    else if (row.kind === "request") {
      const opened = openExchange(row, connectionOf(row.connection), seq + 1);
      if (!opened) continue;
      const { inputResponses, requestState } = opened.params;
      const continues = inputResponses !== undefined || requestState !== undefined;
      const earlier = continues ? awaitingRound.get(roundKey(opened, requestState))?.pop() : undefined;
      if (earlier && queue.has(earlier)) {
        Object.assign(earlier, { params: opened.params, rounds: earlier.rounds + 1 });
        byRequest.set(row.id, earlier);
      } else {
        seq++;
        queue.add(opened);
        byRequest.set(row.id, opened);
      }
    } else if (exchange && row.kind === "answer") {
      byRequest.delete(row.exchange);
      closeExchange(exchange, row);
      if (needsInput(exchange.result)) {
        const key = roundKey(exchange, asObject(exchange.result).requestState);
        awaitingRound.set(key, [...(awaitingRound.get(key) ?? []), exchange]);
      }
    } else if (exchange && row.kind === "client" && readMessage(row.bytes)?.method === "notifications/cancelled") {
      exchange.cancelled = true;
    }
    for (const first of queue) {
      if (queue.size < WINDOW && (first.answerId === undefined || needsInput(first.result))) break;
      queue.delete(first);
      yield first;
    }
  }
  yield* queue;
}

function roundKey({ server, method, params }: Exchange, state: JsonObject[string]): string {
  return canonicalJson([server, method, without(params, "_meta", "inputResponses", "requestState"), state ?? null]);
}

export function argumentsOf(method: string, params: JsonObject): JsonObject {
  return method === "tools/call" || method === "prompts/get" ? asObject(params.arguments) : without(params, "_meta");
}

export function openExchange(row: Row, connection: Connection | undefined, seq: number): Exchange | undefined {
  const message = readMessage(row.bytes);
  if (!message || !connection) return undefined;
  const body = bodyOf(message);
  const params = body === asObject(body) ? body : askOfMessage(connection.server, message).params;
  return {
    id: row.id,
    seq,
    connection: connection.id,
    server: connection.server,
    method: message.method,
    tool: message.method === "tools/call" ? asString(params.name) : undefined,
    params,
    arguments: argumentsOf(message.method, params),
    result: undefined,
    error: undefined,
    served: undefined,
    note: row.note ?? {},
    answerId: undefined,
    at: row.at,
    answeredAt: undefined,
    cancelled: false,
    rounds: 1,
    probe: connection.role === "probe",
  };
}

export function closeExchange(exchange: Exchange, row: Row): void {
  const text = row.bytes.toString();
  const answer = asObject(tryParseJson(text) ?? { result: text });
  exchange.error = answer.error ?? undefined;
  exchange.result = exchange.error === undefined ? answer.result : undefined;
  // A call is as faithful as its least faithful round.
  if (!isGap(exchange.served) || isMiss(row.served)) exchange.served = row.served;
  if (row.note) exchange.note = { ...exchange.note, ...row.note };
  exchange.answerId = row.id;
  exchange.answeredAt = row.at;
}
