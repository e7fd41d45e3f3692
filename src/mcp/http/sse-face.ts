import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { type Dial, envelopeOf, type Frame, type Link } from "../transport/link.ts";
import { Pacer } from "../transport/pacer.ts";
import { eventBytes, openEventStream } from "./event-stream.ts";

/** A client of the 2024 transport. It lasts as long as its event stream. */
export class SseSession {
  readonly id: string = randomUUID();
  /** Its server is gone, though a client that has stalled may still hold the stream. */
  ended = false;
  readonly #link: Link;

  /** `path` is where it was opened, and where it is told to post. */
  constructor(dial: Dial, response: ServerResponse, path: string, keepAliveMs: number) {
    openEventStream(response, keepAliveMs);
    response.write(eventBytes(Buffer.from(`${path}?sessionId=${this.id}`), "endpoint"));
    const pacer = new Pacer((frame) => {
      if (response.destroyed || response.writableEnded) return;
      if (!response.write(eventBytes(frame.bytes, "message"))) this.#link.congested?.(true);
    });
    this.#link = dial({
      frame: (frame) => envelopeOf(frame).messages.length > 0 && pacer.write(frame),
      closed: () => {
        this.ended = true;
        pacer.after(() => response.end());
      },
    });
    response.on("drain", () => this.#link.congested?.(false)).on("close", () => this.#link.close());
  }

  post(frame: Frame): void {
    this.#link.send(frame);
  }
}
