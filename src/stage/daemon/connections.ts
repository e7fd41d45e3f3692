import { messageOf } from "../../base/reprise-error.ts";
import { Awaited } from "../../mcp/transport/awaited.ts";
import { failureFrame } from "../../mcp/transport/failure.ts";
import { type Dial, type Ending, envelopeOf, type Link, type Listener } from "../../mcp/transport/link.ts";

interface Connection {
  link: Link | undefined;
  awaited: Awaited;
  closed: Promise<void>;
  /** Stops a server that outstays the end of its input. */
  stopTimer?: NodeJS.Timeout;
}

const EXIT_MS = 1000;

/** The open links of one take, whichever face they serve, so that they can be counted, drained and closed. */
export class Connections {
  readonly #open = new Set<Connection>();
  /** Why no more requests are taken. */
  #refusing: string | undefined;
  #closed = false;

  get size(): number {
    return this.#open.size;
  }

  get busy(): boolean {
    return [...this.#open].some(({ awaited }) => awaited.size > 0);
  }

  /** The same dial, except that it never throws: a server that cannot start is one that closes at once. */
  track(dial: Dial, onFailure: (ending: Ending) => void): Dial {
    return (listener) => this.#connect(dial, listener, onFailure);
  }

  /** Requests in flight go on, and so do the client's replies to the server. */
  refuseRequests(why: string): void {
    this.#refusing = why;
  }

  async close(): Promise<void> {
    this.#closed = true;
    const open = [...this.#open];
    for (const connection of open) dismiss(connection);
    await Promise.all(open.map(({ closed }) => closed));
  }

  #connect(dial: Dial, listener: Listener, onFailure: (ending: Ending) => void): Link {
    const awaited = new Awaited();
    let settle: () => void;
    const connection: Connection = { link: undefined, awaited, closed: new Promise((resolve) => (settle = resolve)) };
    this.#open.add(connection);
    const finish = (ending: Ending): void => {
      if (!this.#open.delete(connection)) return;
      clearTimeout(connection.stopTimer);
      for (const error of awaited.fail(`the server ${ending.cause}`)) listener.frame(error);
      if (!ending.asked || ending.error !== undefined) onFailure(ending);
      listener.closed(ending);
      settle();
    };
    const finishSoon = (ending: Ending): void => queueMicrotask(() => finish(ending));
    try {
      if (this.#closed) finishSoon({ cause: "belongs to a take that has ended", asked: true });
      else {
        connection.link = dial({
          frame(frame) {
            awaited.received(frame);
            listener.frame(frame);
          },
          closed: (ending) => (connection.link ? finish(ending) : finishSoon(ending)),
          congested: (congested) => listener.congested?.(congested),
        });
      }
    } catch (error) {
      // Later than a microtask, so that the request which caused the dial is there to get the error.
      setImmediate(finish, { cause: `could not start: ${messageOf(error).replace(/\.$/, "")}`, asked: false, error });
    }
    return {
      send: (frame) => {
        const refusing = this.#open.has(connection) ? this.#refusing : "the connection has closed";
        const requests = refusing ? envelopeOf(frame).messages.filter(({ kind }) => kind === "request") : [];
        for (const { id } of requests) listener.frame(failureFrame(id, refusing ?? "", frame.channel));
        if (requests.length > 0 || !this.#open.has(connection)) return;
        awaited.sent(frame);
        connection.link?.send(frame);
      },
      end: () => connection.link?.end(),
      close: (signal) => {
        if (!this.#open.has(connection)) return;
        if (signal) connection.link?.close(signal);
        else dismiss(connection);
      },
      congested: (congested) => connection.link?.congested?.(congested),
    };
  }
}

/** An idle server is ended as a client on stdio would end it, since some save their state only then. */
function dismiss(connection: Connection): void {
  const { link, awaited } = connection;
  if (awaited.size > 0) link?.close();
  else if (link && !connection.stopTimer) {
    connection.stopTimer = setTimeout(() => link.close(), EXIT_MS);
    link.end();
  }
}
