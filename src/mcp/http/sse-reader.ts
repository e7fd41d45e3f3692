import type { Readable } from "node:stream";
import { MAX_MESSAGE_BYTES } from "../../base/json/limits.ts";
import { TooLarge, withoutBom } from "./body.ts";

const LF = 0x0a;
const CR = 0x0d;
const COLON = 0x3a;
const SPACE = 0x20;
const NEWLINE = Buffer.from("\n");

export interface SseEvent {
  type: string;
  data: Buffer;
}

/**
 * Reads an event stream on bytes, in linear time, so that no character is cut and U+2028 is only a character.
 * https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation
 */
export class SseReader {
  /** Of the last whole event: the place to resume from. */
  lastId: string | undefined;
  retryMs: number | undefined;
  readonly #onEvent: (event: SseEvent) => void;
  readonly #limit: number;
  #line: Buffer[] = [];
  #data: Buffer[] = [];
  #size = 0;
  #type = "";
  #id: string | undefined;
  #afterCr = false;
  #first = true;

  constructor(onEvent: (event: SseEvent) => void, limit: number = MAX_MESSAGE_BYTES) {
    this.#onEvent = onEvent;
    this.#limit = limit;
  }

  /** Reads a connection to its end, and resolves to the error that ended it, if any. Half an event is dropped. */
  read(stream: Readable): Promise<unknown> {
    this.#line = [];
    this.#reset();
    this.#id = this.lastId;
    this.#afterCr = false;
    this.#first = true;
    return new Promise((resolve) => {
      stream.on("data", (chunk: Buffer) => {
        try {
          this.push(chunk);
        } catch (error) {
          resolve(error);
          stream.destroy();
        }
      });
      stream.on("error", resolve).on("close", () => resolve(undefined));
    });
  }

  /** Throws `TooLarge` for an event over the limit. */
  push(chunk: Buffer): void {
    if (chunk.length === 0) return;
    let start = this.#afterCr && chunk[0] === LF ? 1 : 0;
    this.#afterCr = chunk.at(-1) === CR;
    let lf = chunk.indexOf(LF, start);
    let cr = chunk.indexOf(CR, start);
    while (start < chunk.length) {
      if (lf !== -1 && lf < start) lf = chunk.indexOf(LF, start);
      if (cr !== -1 && cr < start) cr = chunk.indexOf(CR, start);
      const end = lf === -1 || (cr !== -1 && cr < lf) ? cr : lf;
      const piece = chunk.subarray(start, end === -1 ? chunk.length : end);
      this.#size += piece.length;
      if (this.#size > this.#limit) throw new TooLarge(this.#limit);
      this.#line.push(piece);
      if (end === -1) return;
      start = end === cr && lf === end + 1 ? end + 2 : end + 1;
      this.#accept(joined(this.#line.splice(0)));
    }
  }

  #accept(whole: Buffer): void {
    const line = this.#first ? withoutBom(whole) : whole;
    this.#first = false;
    if (line.length === 0) {
      const event = { type: this.#type || "message", data: joined(this.#data) };
      this.lastId = this.#id;
      this.#reset();
      if (event.data.length > 0) this.#onEvent(event);
      return;
    }
    const colon = line.includes(COLON) ? line.indexOf(COLON) : line.length;
    const field = line.toString("latin1", 0, Math.min(colon, 6));
    const value = line.subarray(line[colon + 1] === SPACE ? colon + 2 : colon + 1);
    if (field === "data") {
      this.#data.push(...(this.#data.length > 0 ? [NEWLINE, value] : [value]));
      return;
    }
    this.#size -= line.length;
    if (field === "event") this.#type = value.toString();
    // Headers are written as Latin-1, so this gives the server its own bytes back.
    else if (field === "id" && !value.includes(0)) this.#id = value.toString("latin1") || undefined;
    else if (field === "retry" && /^\d+$/.test(value.toString())) this.retryMs = Number(value.toString());
  }

  #reset(): void {
    this.#data = [];
    this.#size = 0;
    this.#type = "";
  }
}

function joined(pieces: Buffer[]): Buffer {
  return (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
}
