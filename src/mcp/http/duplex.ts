import { Awaited } from "../transport/awaited.ts";
import { failureFrame } from "../transport/failure.ts";
import { envelopeOf, type Frame, type Link, type Listener } from "../transport/link.ts";

/** What a transport with one connection for all its messages can do once that is open. */
export interface Wire {
  write(frame: Frame): void;
  pause(paused: boolean): void;
}

/**
 * The link of such a transport. It holds frames until the connection is open, and stands in for the half-close that
 * neither SSE nor WebSocket has: after `end` it waits for the answers that are due, then hangs up.
 */
export class Duplex implements Link {
  readonly #listener: Listener;
  readonly #hangUp: () => void;
  readonly #awaited = new Awaited();
  #held: Frame[] = [];
  #wire: Wire | undefined;
  #ended = false;
  closed = false;

  constructor(listener: Listener, hangUp: () => void) {
    this.#listener = listener;
    this.#hangUp = hangUp;
  }

  send(frame: Frame): void {
    if (this.closed || envelopeOf(frame).messages.length === 0) return;
    this.#awaited.sent(frame);
    if (this.#wire) this.#wire.write(frame);
    else this.#held.push(frame);
  }

  end(): void {
    this.#ended = true;
    if (this.#awaited.size === 0) this.close();
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.#hangUp();
    queueMicrotask(() => this.#listener.closed({ cause: "was disconnected", asked: true, code: 0 }));
  }

  congested(congested: boolean): void {
    this.#wire?.pause(congested);
  }

  opened(wire: Wire): void {
    this.#wire = wire;
    for (const frame of this.#held.splice(0)) wire.write(frame);
  }

  receive(frame: Frame): void {
    if (this.closed) return;
    this.#awaited.received(frame);
    this.#listener.frame(frame);
    if (this.#ended) this.end();
  }

  /** One frame did not get through. Each `cause` completes "The server ...". */
  refused(frame: Frame, cause: string): void {
    for (const { kind, id } of envelopeOf(frame).messages) {
      if (kind === "request") this.receive(failureFrame(id, `the server ${cause}`, frame.channel));
    }
  }

  /** The connection is gone, or never came. */
  lost(cause: string): void {
    if (this.closed) return;
    this.closed = true;
    this.#hangUp();
    for (const error of this.#awaited.fail(`the server ${cause}`)) this.#listener.frame(error);
    this.#listener.closed({ cause, asked: false });
  }
}
