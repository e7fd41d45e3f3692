import type { JsonObject } from "../../base/json/json.ts";
import type { CassetteWriter } from "../../cassette/cassette-writer.ts";
import type { Take } from "../../cassette/records.ts";
import { errorBytes, notificationBytes, requestBytes, resultBytes } from "../../mcp/wire/message.ts";
import type { Note } from "../../mcp/wire/outcome.ts";
import { LATEST_LEGACY_VERSION } from "../../mcp/wire/protocol.ts";

export interface ImportedServer {
  /** Its answer to `initialize`. Without one, replay shakes hands by itself. */
  handshake?: JsonObject;
  tools?: JsonObject[];
  /** The tools' schemas were made up from calls. */
  inferred?: boolean;
}

export interface ImportedCall {
  server: string;
  tool: string;
  arguments: JsonObject;
  /** Undefined if the source does not hold what the server said. */
  answer: { result: JsonObject } | { error: { code: number; message: string } } | undefined;
  /** Milliseconds since 1970. */
  startedAt?: number;
  endedAt?: number;
}

/** Another tool's record of an agent at work, reduced to what a take needs. */
export interface ImportedTake extends Partial<Pick<Take, "taskId" | "startedAt" | "endedAt" | "answer" | "meta">> {
  name: string;
  servers: ReadonlyMap<string, ImportedServer>;
  calls: readonly ImportedCall[];
}

/** Writes it as the messages that a client would have exchanged. Nothing depends on the clock, so an import repeats. */
export function writeTake(cassette: CassetteWriter, imported: ImportedTake): Take {
  const { name, taskId, startedAt = 0, endedAt = startedAt, answer, meta, calls } = imported;
  return cassette.transaction(() => {
    const take = cassette.startTake({ origin: "import", name, world: `import-${name}`, taskId, startedAt, meta });
    const gate = cassette.gate.with({});
    const names = new Set([...imported.servers.keys(), ...calls.map(({ server }) => server)]);
    const connections = new Map(
      [...names].map((server) => [server, cassette.openConnection({ take: take.id, server })]),
    );
    let nextId = 0;

    const exchange = (
      call: Pick<ImportedCall, "server" | "answer" | "startedAt" | "endedAt">,
      method: string,
      params?: JsonObject,
      note?: Note,
    ): void => {
      const { server, answer: reply, startedAt: asked = startedAt, endedAt: answered = asked } = call;
      const row = { take: take.id, connection: connections.get(server)?.id ?? 0, exchange: 0, at: asked * 1000 };
      const id = String(nextId++);
      const request = cassette.append({ ...row, kind: "request", bytes: requestBytes(id, method, params) }, gate);
      if (!reply) return;
      const bytes =
        "result" in reply ? resultBytes(id, reply.result) : errorBytes(id, reply.error.code, reply.error.message);
      cassette.append(
        { ...row, kind: "answer", exchange: request, at: answered * 1000, served: "live", note, bytes },
        gate,
      );
      if (method === "initialize")
        cassette.append({ ...row, kind: "client", bytes: notificationBytes("notifications/initialized") });
    };

    for (const [server, { handshake, tools, inferred }] of imported.servers) {
      if (handshake) {
        const { protocolVersion = LATEST_LEGACY_VERSION } = handshake;
        const opening = { protocolVersion, capabilities: {}, clientInfo: { name: "import", version: "1" } };
        exchange({ server, answer: { result: { ...handshake, protocolVersion } } }, "initialize", opening);
      }
      if (tools)
        exchange(
          { server, answer: { result: { tools } } },
          "tools/list",
          undefined,
          inferred ? { inferred } : undefined,
        );
    }
    for (const call of calls) exchange(call, "tools/call", { name: call.tool, arguments: call.arguments });
    for (const connection of connections.values()) cassette.closeConnection(connection);
    return cassette.endTake(take, { answer, endedAt }, gate);
  });
}
