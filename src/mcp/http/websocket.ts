import type { WebSocket } from "ws";
import type { Wire } from "./duplex.ts";

export const SUBPROTOCOL = "mcp";

const HIGH_WATER_BYTES = 1024 * 1024;
const GOODBYE_MS = 1000;

export function wireOf(socket: WebSocket, onCongested: (congested: boolean) => void): Wire {
  let congested = false;
  const measure = (): void => {
    const behind = socket.readyState === socket.OPEN && socket.bufferedAmount > HIGH_WATER_BYTES;
    if (behind === congested) return;
    congested = behind;
    onCongested(behind);
  };
  return {
    write({ bytes }) {
      socket.send(bytes, { binary: false }, measure);
      measure();
    },
    pause: (paused) => (paused ? socket.pause() : socket.resume()),
  };
}

/** Closes politely, without waiting long for a peer that does not reply. */
export function hangUp(socket: WebSocket, code = 1000): void {
  socket.close(code);
  setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
}
