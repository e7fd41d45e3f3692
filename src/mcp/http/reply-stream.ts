import type { ServerResponse } from "node:http";
import type { Channel } from "../transport/link.ts";
import { eventBytes, openEventStream } from "./event-stream.ts";
import { sendJson } from "./http-error.ts";

const MAX_KEPT_EVENTS = 1000;
const MAX_KEPT_BYTES = 16 * 1024 * 1024;
/** A client this far behind is cut off, so that it holds up neither the server nor its other clients. */
const MAX_BACKLOG_BYTES = 64 * 1024 * 1024;

export interface ReplyOptions {
  /** How many answers end it. */
  due: number;
  keepAliveMs: number;
  /** Makes it resumable: its events get ids that start with this, and the latest are kept. */
  name?: string;
  onDone?(): void;
}

/** All that a server says in reply to one POST: a JSON body if the answer comes first and soon, else an event stream. */
export class ReplyStream implements Channel {
  paramHeaders?: Record<string, string>;
  status?: number;
  keptBytes = 0;
  readonly #options: ReplyOptions;
  readonly #kept: Buffer[] = [];
  #due: number;
  #events = 0;
  #delivered = 0;
  #response: ServerResponse | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(response: ServerResponse | undefined, options: ReplyOptions) {
    this.#response = response;
    this.#options = options;
    this.#due = options.due;
    if (response) this.#timer = setTimeout(() => this.#open(), options.keepAliveMs);
  }

  get done(): boolean {
    return this.#due <= 0;
  }

  get connected(): boolean {
    return this.#response !== undefined && !this.#response.destroyed && !this.done;
  }

  /** Its client has an event's id to come back with. */
  get resumable(): boolean {
    return this.#delivered > 0;
  }

  /** `answers` is how many of the due ones are in these bytes. */
  write(bytes: Buffer, answers = 0): void {
    if (this.done) return;
    if (answers >= this.#due && this.#response?.headersSent === false) {
      sendJson(this.#response, this.status ?? 200, bytes);
      this.#finish();
      return;
    }
    const { name } = this.#options;
    const event = eventBytes(bytes, "message", name && `${name}-${++this.#events}`);
    if (name) this.#keep(event);
    const response = this.#open();
    if (response && response.writableLength > MAX_BACKLOG_BYTES) response.destroy();
    else if (response) {
      response.write(event);
      this.#delivered = this.#events;
    }
    this.forgo(answers);
  }

  /** That many answers will not be written. */
  forgo(answers: number): void {
    if (this.done) return;
    this.#due = answers >= this.#due ? 0 : this.#due - answers;
    if (!this.done) return;
    this.#open()?.end();
    this.#finish();
  }

  /** Goes on in another response, after an event or where it left off. False if the events between are gone. */
  resume(response: ServerResponse, after?: number): boolean {
    const dropped = this.#events - this.#kept.length;
    if (after !== undefined && (after < dropped || after > this.#events)) return false;
    const missed = this.#kept.slice(Math.max(0, (after ?? this.#delivered) - dropped));
    if (this.done && missed.length === 0) {
      // The status that tells an event stream's client to stop reconnecting.
      response.writeHead(204).end();
      return true;
    }
    this.#response?.end();
    this.#response = response;
    this.#open();
    for (const event of missed) response.write(event);
    this.#delivered = this.#events;
    if (this.done) response.end();
    return true;
  }

  #open(): ServerResponse | undefined {
    const response = this.#response;
    if (!response || response.destroyed) return undefined;
    if (!response.headersSent) openEventStream(response, this.#options.keepAliveMs);
    return response;
  }

  #keep(event: Buffer): void {
    this.#kept.push(event);
    this.keptBytes += event.length;
    while (this.#kept.length > MAX_KEPT_EVENTS || (this.keptBytes > MAX_KEPT_BYTES && this.#kept.length > 1))
      this.keptBytes -= this.#kept.shift()?.length ?? 0;
  }

  #finish(): void {
    this.#due = 0;
    this.#response = undefined;
    clearTimeout(this.#timer);
    this.#options.onDone?.();
  }
}
