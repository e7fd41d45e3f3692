import type { Row } from "../../cassette/records.ts";
import { groupOf } from "../../mcp/tools/rules.ts";
import { askOfMessage } from "../../mcp/wire/key.ts";
import { readMessage } from "../../mcp/wire/message.ts";
import type { Histories } from "../../replay/library.ts";
import type { ConnectionLog } from "./connection-log.ts";

/** Keeps a replay process's history up with what other processes have served in the same take of a log. */
export function followLog(log: ConnectionLog, histories: Histories): () => void {
  const { cassette } = log;
  const group = groupOf(histories.library.rules, log.server);
  let take: number | undefined;
  let seen = 0;

  const observe = (row: Row): void => {
    if (row.kind !== "answer" || row.connection === log.joined?.id || !(row.note?.wrote || row.note?.queued)) return;
    const server = cassette.connection(row.connection)?.server ?? "";
    const request = group.includes(server) ? cassette.row(row.exchange) : undefined;
    const message = request && readMessage(request.bytes);
    if (!message) return;
    const history = histories.of(server);
    history.observe(history.world.call(askOfMessage(server, message)), row);
  };

  return () => {
    const connection = log.joined;
    if (!connection) return;
    if (connection.take !== take) {
      take = connection.take;
      histories.reset();
      for (const row of cassette.rows({ id: take })) observe(row);
    } else if (cassette.contended) {
      for (const row of cassette.notedByOthers(connection, seen)) observe(row);
    }
    seen = cassette.lastId;
  };
}
