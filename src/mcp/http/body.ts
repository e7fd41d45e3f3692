import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";

export const JSON_TYPE = "application/json";
export const EVENT_STREAM = "text/event-stream";

const BOM = Buffer.from("\ufeff");

export class TooLarge extends Error {
  constructor(limit: number) {
    super(`a message is over Reprise's limit of ${limit / 2 ** 20} MiB`);
  }
}

/** The whole of a body. Above the limit it rejects with `TooLarge` and keeps none of the rest. */
export function readBody(stream: Readable, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    stream.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else {
        chunks.length = 0;
        reject(new TooLarge(limit));
      }
    });
    stream.on("end", () => resolve((chunks.length === 1 && chunks[0]) || Buffer.concat(chunks)));
    stream.on("error", reject);
  });
}

/** An HTTP client drops a byte order mark as it decodes a reply, so some servers send one and no one notices. */
export function withoutBom(bytes: Buffer): Buffer {
  return bytes[0] === BOM[0] && BOM.equals(bytes.subarray(0, BOM.length)) ? bytes.subarray(BOM.length) : bytes;
}

export function mediaTypeOf({ headers }: IncomingMessage): string {
  return (headers["content-type"]?.split(";", 1)[0] ?? "").trim().toLowerCase();
}

export function headerOf({ headers }: IncomingMessage, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(", ") : value;
}
