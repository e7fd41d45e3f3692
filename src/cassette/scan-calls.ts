/** Passes over every request and answer of a cassette, in batches that leave other work a turn in between. */

import { setImmediate } from "node:timers/promises";
import type { CassetteReader } from "./cassette-reader.ts";
import { KINDS, type Row, servedOf } from "./records.ts";

const BATCH = 500;
const [REQUEST, ANSWER] = [KINDS.indexOf("request"), KINDS.indexOf("answer")];
const NEXT_BATCH = `WHERE message.id > ? AND kind IN (${REQUEST}, ${ANSWER}) ORDER BY message.id LIMIT ${BATCH}`;

/** A request with its bytes, or an answer with only its size. */
export interface ScannedCall extends Pick<Row, "id" | "exchange" | "served"> {
  size: number;
  take: string;
  server: string;
  request: Buffer | null;
}

export function scanCalls(reader: CassetteReader, after: number, see: (call: ScannedCall) => void): Promise<void> {
  const query = `SELECT message.id, exchange, served, length(bytes), take.name, server, iif(kind = ${REQUEST}, bytes, NULL)
    FROM message CROSS JOIN connection ON connection.id = connection CROSS JOIN take ON take.id = message.take`;
  type Columns = [number, number, number | null, number, string, string, Buffer | null];
  return scan<Columns>(reader, query, after, (id, exchange, served, size, take, server, request) =>
    see({ id, exchange, served: servedOf(served), size, take, server, request }),
  );
}

export function scanTexts(
  reader: CassetteReader,
  after: number,
  see: (id: number, exchange: number, text: string) => void,
): Promise<void> {
  return scan(reader, "SELECT id, exchange, CAST(bytes AS TEXT) FROM message", after, see);
}

async function scan<Columns extends [number, ...unknown[]]>(
  { store }: CassetteReader,
  query: string,
  after: number,
  see: (...columns: Columns) => void,
): Promise<void> {
  for (let from: number | undefined = after; from !== undefined; await setImmediate()) {
    const rows: Columns[] = store.all<Columns>(`${query} ${NEXT_BATCH}`, from);
    for (const row of rows) see(...row);
    from = rows[BATCH - 1]?.[0];
  }
}
