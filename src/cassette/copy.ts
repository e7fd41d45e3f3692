import { askOfMessage } from "../mcp/wire/key.ts";
import { readMessage } from "../mcp/wire/message.ts";
import { isHandshake, LISTS } from "../mcp/wire/protocol.ts";
import type { CassetteReader } from "./cassette-reader.ts";
import type { CassetteWriter } from "./cassette-writer.ts";
import type { Connection, Row, Take } from "./records.ts";

/** Copies a take whole, from this cassette or another. Messages that belong to no take are copied by `copyRows`. */
export function copyTake(from: CassetteReader, take: Take, to: CassetteWriter, changes: Partial<Take> = {}): Take {
  return to.transaction(() => {
    const wanted = { ...take, ...changes };
    const copy = to.startTake(wanted);
    copyRows(from, from.rows(take), to, copy);
    return to.updateTake(copy, { answer: wanted.answer, endedAt: wanted.endedAt });
  });
}

/** Copies messages into a take, under new connections like those that they came by. */
export function copyRows(from: CassetteReader, rows: Iterable<Row>, to: CassetteWriter, take: Pick<Take, "id">): void {
  const connections = new Map<number, Connection>();
  const requests = new Map<number, number>();
  to.transaction(() => {
    for (const row of rows) {
      const original = connections.has(row.connection) ? undefined : from.connection(row.connection);
      if (original) connections.set(original.id, to.openConnection({ ...original, take: take.id }));
      const connection = connections.get(row.connection)?.id ?? 0;
      const id = to.append({ ...row, take: take.id, connection, exchange: requests.get(row.exchange) ?? 0 });
      if (row.kind === "request") requests.set(row.id, id);
    }
    for (const connection of connections.values()) to.closeConnection(connection);
  });
}

/** Copies one exchange into a connection, marked as carried, so that the take there can be replayed alone. */
export function carryExchange(cassette: CassetteWriter, request: Row, into: Connection): void {
  const parts = cassette.parts(request);
  const place = { take: into.take, connection: into.id };
  const exchange = cassette.append({ ...request, ...place, note: { ...request.note, carried: true } });
  for (const part of parts) cassette.append({ ...part, ...place, exchange });
}

/** Ends a live take and starts the next. Its processes notice at their next request, and carry on there. */
export function cutTake(cassette: CassetteWriter, take: Take): Take {
  return cassette.transaction(() => {
    const next = cassette.startTake({ origin: take.origin, meta: take.meta, shared: true });
    const live = cassette.liveConnections(take);
    // The agent will not shake hands or list again, so the next take gets the latest of each.
    const openings = new Map<string, Row>();
    for (const row of cassette.rows(take)) {
      const message = row.kind === "request" ? readMessage(row.bytes) : undefined;
      if (!message || !(isHandshake(message.method) || LISTS.has(message.method))) continue;
      if (message.method !== "resources/list") openings.set(`${row.connection} ${askOfMessage("", message).key}`, row);
    }
    for (const connection of live) {
      const successor = cassette.openConnection({ ...connection, take: next.id }, connection.owner);
      for (const row of openings.values())
        if (row.connection === connection.id) carryExchange(cassette, row, successor);
      cassette.closeConnection(connection, successor);
    }
    return next;
  });
}
