import { closeSync, existsSync, openSync, readSync } from "node:fs";

export interface WholeLine {
  text: string;
  /** From 1. */
  number: number;
  /** The offset just past its newline. */
  end: number;
}

const CHUNK_BYTES = 262_144;

/** A file's lines as a stream. A last line without its newline is one that a killed writer left, and is not given. */
export function* wholeLines(path: string): Generator<WholeLine> {
  if (!existsSync(path)) return;
  const file = openSync(path, "r");
  try {
    let pending: Buffer[] = [];
    let number = 0;
    for (let offset = 0; ; ) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const chunk = buffer.subarray(0, readSync(file, buffer, 0, CHUNK_BYTES, offset));
      if (chunk.length === 0) return;
      let start = 0;
      for (let end = chunk.indexOf(0x0a); end !== -1; end = chunk.indexOf(0x0a, start)) {
        const text = Buffer.concat([...pending, chunk.subarray(start, end)]).toString();
        pending = [];
        start = end + 1;
        yield { text, number: ++number, end: offset + start };
      }
      pending.push(chunk.subarray(start));
      offset += chunk.length;
    }
  } finally {
    closeSync(file);
  }
}
