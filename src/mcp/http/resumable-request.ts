import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { EVENT_STREAM, mediaTypeOf, TooLarge } from "./body.ts";
import type { Readers } from "./readers.ts";
import { decoded, type Remote, type RemoteRequest } from "./remote.ts";
import { SseReader } from "./sse-reader.ts";

const DEFAULT_RETRY_MS = 500;
const MAX_RETRY_MS = 60_000;
const MAX_FAILED_RESUMPTIONS = 3;

export interface Following {
  onData(data: Buffer): void;
  /** Whether to go on once a connection has ended. `resumable` says that the server gave a place to go on from. */
  again(resumable: boolean): boolean;
  headers(): OutgoingHttpHeaders;
}

/** One request to a remote server, with the requests that resume its stream. It can be broken off at any point. */
export class ResumableRequest {
  aborted = false;
  readonly #remote: Remote;
  readonly #readers: Readers;
  #abort: (() => void) | undefined;

  constructor(remote: Remote, readers: Readers) {
    this.#remote = remote;
    this.#readers = readers;
  }

  request(request: RemoteRequest): Promise<IncomingMessage> {
    request.started = (abort) => {
      this.#abort = abort;
      if (this.aborted) abort();
    };
    return this.#remote.request(request);
  }

  /** Reads a stream of messages across reconnections. Resolves to why it stopped, completing "The server ...". */
  async follow(first: IncomingMessage, { onData, again, headers }: Following): Promise<string> {
    const at = `at ${this.#remote.url.origin}`;
    const reader = new SseReader(({ type, data }) => type === "message" && onData(data));
    let response: IncomingMessage | undefined = first;
    for (let failures = 0; failures < MAX_FAILED_RESUMPTIONS; ) {
      const error = response && (await reader.read(this.#readers.add(decoded(response))));
      if (error instanceof TooLarge) return this.#remote.unreachable(error);
      if (this.aborted || !again(reader.lastId !== undefined)) return `${at} ended its stream before it answered`;
      await this.#wait(Math.min(reader.retryMs ?? DEFAULT_RETRY_MS, MAX_RETRY_MS));
      const from = reader.lastId === undefined ? {} : { "last-event-id": reader.lastId };
      const resuming = { ...headers(), ...from, accept: EVENT_STREAM };
      response = await this.request({ method: "GET", headers: resuming }).catch(() => undefined);
      failures = response ? 0 : failures + 1;
      if (response && !isEventStream(response)) {
        response.destroy();
        return `${at} ended its stream before it answered, and refused to resume it with HTTP ${response.statusCode}`;
      }
    }
    return `${at} ended its stream before it answered, and could not be reached to resume it`;
  }

  abort(): void {
    this.aborted = true;
    this.#abort?.();
  }

  #wait(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#abort = () => resolve(clearTimeout(timer));
    });
  }
}

export function isEventStream(response: IncomingMessage): boolean {
  return response.statusCode === 200 && mediaTypeOf(response) === EVENT_STREAM;
}
