import type { IncomingMessage } from "node:http";
import type { WebSocket } from "ws";
import { MAX_MESSAGE_BYTES } from "../../base/json/limits.ts";
import type { Dial } from "../transport/link.ts";
import { withoutBom } from "./body.ts";
import { Duplex } from "./duplex.ts";
import { readRefusal } from "./http-refusal.ts";
import { agentFor, proxyFor } from "./outbound.ts";
import type { Remote } from "./remote.ts";
import { hangUp, SUBPROTOCOL, wireOf } from "./websocket.ts";

/** A server that takes one message per text frame. */
export function dialWebSocket(remote: Remote): Dial {
  return (listener) => {
    let socket: WebSocket | undefined;
    const link = new Duplex(listener, () => socket && hangUp(socket));

    const attempt = async (headers: Record<string, string>): Promise<{ refusal?: IncomingMessage }> => {
      const { WebSocket } = await import("ws");
      const agent = proxyFor(remote.url) && (await agentFor(new URL(remote.url.href.replace(/^http/, "ws"))));
      if (link.closed) return {};
      socket?.terminate();
      const options = { headers, agent, maxPayload: MAX_MESSAGE_BYTES, perMessageDeflate: false };
      const opening = new WebSocket(remote.url, SUBPROTOCOL, options);
      socket = opening;
      return new Promise((resolve, reject) => {
        opening.on("error", reject).on("unexpected-response", (_, refusal) => resolve({ refusal }));
        opening.on("message", (bytes: Buffer) => link.receive({ bytes: withoutBom(bytes) }));
        opening.on("open", () => {
          opening.on("error", (error) => link.lost(remote.unreachable(error)));
          opening.on("close", (code, reason) => {
            link.lost(`at ${remote.url.origin} closed the WebSocket (${`${code} ${reason}`.trim()})`);
          });
          link.opened(wireOf(opening, (congested) => listener.congested?.(congested)));
          resolve({});
        });
      });
    };
    remote
      .authorized(attempt)
      .then(async ({ refusal }) => refusal && link.lost((await readRefusal(remote, refusal)).cause))
      .catch((error: unknown) => link.lost(remote.unreachable(error)));
    return link;
  };
}
