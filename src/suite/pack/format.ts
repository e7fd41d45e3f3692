/**
 * A pack is a stream of MessagePack values: the magic string, the format version, then binaries. These are the
 * manifest, its signature, the entries' bytes in compressed blocks, an empty one, and the SHA-256 of all before it.
 */
import { createHash } from "node:crypto";
import { Packr } from "msgpackr/index-no-eval";
import { RepriseError } from "../../base/reprise-error.ts";

/** "reprise-pack" as a MessagePack string. */
export const MAGIC: Buffer = Buffer.from("\xacreprise-pack", "latin1");
export const PACK_VERSION = 2;

/** Every block but the last holds exactly this much once decompressed. */
export const BLOCK_BYTES: number = 8 * 2 ** 20;
/** Brotli adds a few bytes to what it cannot shrink. */
export const MAX_STORED_BLOCK_BYTES: number = BLOCK_BYTES + 2 ** 16;
export const MAX_MANIFEST_BYTES: number = 4 * 2 ** 20;
export const MAX_ENTRIES = 25_000;
export const MAX_UNPACKED_BYTES: number = 8 * 2 ** 30;

/** Plain MessagePack, with none of the library's extensions. */
const codec = new Packr({ useRecords: false, variableMapSize: true, int64AsType: "number", structuredClone: false });

export function encode(value: unknown): Buffer {
  return Buffer.from(codec.pack(value));
}

/** Undefined for what is not MessagePack. */
export function decode(bytes: Buffer): unknown {
  try {
    return codec.unpack(bytes);
  } catch {
    return undefined;
  }
}

/** What precedes a MessagePack binary of this length. */
export function binaryHeader(length: number): Buffer {
  const width = length < 2 ** 8 ? 1 : length < 2 ** 16 ? 2 : 4;
  const header = Buffer.alloc(1 + width, 0xc4 + (width >> 1));
  header.writeUIntBE(length, 1, width);
  return header;
}

export function sha256(bytes: Buffer): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** Names no file: the reader adds that, and what to do next. */
export class DamagedPack extends RepriseError {
  constructor(problem: string) {
    super("pack-damaged", problem);
  }
}
