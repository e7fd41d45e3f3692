import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { type Dial, envelopeOf } from "../transport/link.ts";
import { Pacer } from "../transport/pacer.ts";
import { HttpError } from "./http-error.ts";
import { incomingOf } from "./incoming.ts";
import type { Limits } from "./limits.ts";
import { hangUp, SUBPROTOCOL, wireOf } from "./websocket.ts";

export interface Upgrade {
  request: IncomingMessage;
  socket: Duplex;
  head: Buffer;
}

/** Connects a WebSocket client to a link of its own, as on stdio. */
export function acceptWebSocket(dial: Dial, { request, socket, head }: Upgrade, limits: Limits): void {
  const server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: limits.maxBodyBytes,
    handleProtocols: (offered) => offered.has(SUBPROTOCOL) && SUBPROTOCOL,
  });
  server.handleUpgrade(request, socket, head, (client) => {
    const wire = wireOf(client, (congested) => link.congested?.(congested));
    const pacer = new Pacer(wire.write);
    const link = dial({
      frame: (frame) => envelopeOf(frame).messages.length > 0 && pacer.write(frame),
      congested: wire.pause,
      closed: ({ asked }) => pacer.after(() => hangUp(client, asked ? 1001 : 1011)),
    });
    // Only a write shows that a peer has vanished.
    const timer = setInterval(() => client.ping(), limits.keepAliveMs);
    client.on("message", (bytes: Buffer) => {
      try {
        link.send(incomingOf(bytes).frame);
      } catch (error) {
        if (error instanceof HttpError) pacer.write({ bytes: error.body });
        else hangUp(client, 1011);
      }
    });
    // "close" follows.
    client.on("error", () => {});
    client.on("close", () => {
      clearInterval(timer);
      link.close();
    });
  });
}
