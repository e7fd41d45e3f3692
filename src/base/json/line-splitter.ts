import { MAX_MESSAGE_BYTES } from "./limits.ts";

const NEWLINE = 0x0a;
const EDGE_BYTES = 4096;

/** What is kept of a message that was too big to hold: its two ends, where its id will be. */
export interface Oversized {
  size: number;
  head: Buffer;
  tail: Buffer;
}

export interface LineHandlers {
  /** `bytes` holds everything up to the newline, a carriage return included. */
  line(bytes: Buffer, terminated: boolean): void;
  oversized(message: Oversized): void;
}

/** Cuts a byte stream at 0x0A and nowhere else, in linear time, before any decoding. */
export class LineSplitter {
  readonly #handlers: LineHandlers;
  readonly #limit: number;
  #chunks: Buffer[] = [];
  #size = 0;
  /** Set while skipping to the end of an oversized line. */
  #head: Buffer | undefined;

  constructor(handlers: LineHandlers, limit: number = MAX_MESSAGE_BYTES) {
    this.#handlers = handlers;
    this.#limit = limit;
  }

  push(chunk: Buffer): void {
    let start = 0;
    while (start < chunk.length) {
      const end = chunk.indexOf(NEWLINE, start);
      this.#hold(chunk.subarray(start, end === -1 ? chunk.length : end));
      if (end === -1) return;
      this.#emit(true);
      start = end + 1;
    }
  }

  end(): void {
    if (this.#size > 0) this.#emit(false);
  }

  #hold(piece: Buffer): void {
    this.#size += piece.length;
    this.#chunks.push(piece);
    if (this.#size <= this.#limit) return;
    this.#head ??= Buffer.concat(this.#chunks, Math.min(this.#size, EDGE_BYTES));
    let first = this.#chunks.length;
    for (let kept = 0; first > 0 && kept < EDGE_BYTES; ) kept += this.#chunks[--first]?.length ?? 0;
    this.#chunks = this.#chunks.slice(first);
  }

  #emit(terminated: boolean): void {
    const bytes = (this.#chunks.length === 1 && this.#chunks[0]) || Buffer.concat(this.#chunks);
    const head = this.#head;
    const size = this.#size;
    this.#chunks = [];
    this.#size = 0;
    this.#head = undefined;
    if (head) this.#handlers.oversized({ size, head, tail: bytes.subarray(-EDGE_BYTES) });
    else this.#handlers.line(bytes, terminated);
  }
}
