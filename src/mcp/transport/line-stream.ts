import type { Readable, Writable } from "node:stream";
import { LineSplitter } from "../../base/json/line-splitter.ts";
import type { Frame } from "./link.ts";
import { Pacer } from "./pacer.ts";

const EMPTY = Buffer.alloc(0);
const NEWLINE = Buffer.from("\n");
const COPY_LIMIT = 65_536;

export function readFrames(stream: Readable, onFrame: (frame: Frame) => void, onEnd?: () => void): void {
  const splitter = new LineSplitter({
    line: (bytes, terminated) => onFrame(terminated ? { bytes } : { bytes, unterminated: true }),
    oversized: (oversized) => onFrame({ bytes: EMPTY, oversized }),
  });
  let ended = false;
  const end = (): void => {
    if (ended) return;
    ended = true;
    splitter.end();
    onEnd?.();
  };
  stream.on("data", (chunk: Buffer) => splitter.push(chunk));
  stream.on("end", end).on("error", end);
}

/** A message that came over HTTP or WebSocket may span lines. In JSON a raw newline is only ever white space. */
function oneLine(bytes: Buffer): Uint8Array {
  return bytes.includes(0x0a) ? bytes.map((byte) => (byte === 0x0a ? 0x20 : byte)) : bytes;
}

/** Writes frames as lines, in order, and says when the reader falls behind. */
export class FrameWriter {
  readonly #stream: Writable;
  readonly #onCongested: (congested: boolean) => void;
  readonly #pacer = new Pacer((frame) => this.#writeLine(frame));
  #midLine = false;

  constructor(stream: Writable, onCongested: (congested: boolean) => void) {
    this.#stream = stream;
    this.#onCongested = onCongested;
    stream.on("drain", () => onCongested(false)).on("close", () => onCongested(false));
  }

  write(frame: Frame): void {
    this.#pacer.write(frame);
  }

  /** Calls back once all that was written has left this process, or never can. */
  flush(done: () => void): void {
    this.#pacer.after(() => (this.#stream.writable ? this.#stream.write(EMPTY, () => done()) : done()));
  }

  #writeLine(frame: Frame): void {
    if (!this.#stream.writable) return;
    if (this.#midLine) this.#stream.write(NEWLINE);
    this.#midLine = frame.unterminated === true;
    const bytes = oneLine(frame.bytes);
    let flowing = true;
    if (this.#midLine) flowing = this.#stream.write(bytes);
    else if (bytes.length < COPY_LIMIT) flowing = this.#stream.write(Buffer.concat([bytes, NEWLINE]));
    else for (const piece of [bytes, NEWLINE]) flowing = this.#stream.write(piece);
    if (!flowing && this.#stream.writable) this.#onCongested(true);
  }
}
