import { createHash, type Hash, type KeyObject } from "node:crypto";
import { closeSync, createReadStream, fsyncSync, openSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import { RepriseError } from "../../base/reprise-error.ts";
import type { RecordSink } from "../../suite/pack/cassette-records.ts";
import { BLOCK_BYTES, binaryHeader, encode, MAGIC, MAX_MANIFEST_BYTES, PACK_VERSION } from "../../suite/pack/format.ts";
import type { Manifest, PackEntry } from "../../suite/pack/manifest.ts";
import { signManifest } from "../../suite/pack/signature.ts";

/** Writes a pack in bounded memory. Its blocks wait in a file of their own, since the manifest goes first. */
export class PackWriter implements RecordSink {
  readonly #path: string;
  readonly #blocks: number;
  readonly #block: Buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  #filled = 0;
  #hash: Hash = createHash("sha256");
  #size = 0;

  constructor(path: string) {
    this.#path = path;
    this.#blocks = openSync(`${path}.blocks`, "w");
  }

  write(bytes: Buffer): void {
    this.#hash.update(bytes);
    this.#size += bytes.length;
    for (let copied = 0; copied < bytes.length; ) {
      const count = bytes.copy(this.#block, this.#filled, copied);
      copied += count;
      this.#filled += count;
      if (this.#filled === BLOCK_BYTES) this.#flush();
    }
  }

  spend(size: number): void {
    this.#size += size;
  }

  /** Ends the entry that was being written. */
  endEntry(): Pick<PackEntry, "size" | "sha256"> {
    const entry = { size: this.#size, sha256: this.#hash.digest("hex") };
    [this.#size, this.#hash] = [0, createHash("sha256")];
    return entry;
  }

  /** Resolves to the file's SHA-256. */
  async finish(manifest: Manifest, key?: KeyObject): Promise<string> {
    const manifestBytes = encode(manifest);
    if (manifestBytes.length > MAX_MANIFEST_BYTES) {
      throw new RepriseError("pack-limit", `A manifest may have ${MAX_MANIFEST_BYTES} bytes. Pack fewer files.`);
    }
    if (this.#filled > 0) this.#flush();
    const hash = createHash("sha256");
    const file = openSync(this.#path, "w");
    const put = (bytes: Buffer): void => {
      hash.update(bytes);
      writeFileSync(file, bytes);
    };
    try {
      put(Buffer.concat([MAGIC, Buffer.of(PACK_VERSION)]));
      put(binary(compress(manifestBytes)));
      put(binary(key ? signManifest(manifestBytes, key) : Buffer.alloc(0)));
      for await (const chunk of createReadStream(`${this.#path}.blocks`)) put(chunk);
      put(binary(Buffer.alloc(0)));
      put(binary(hash.copy().digest()));
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    return hash.digest("hex");
  }

  close(): void {
    closeSync(this.#blocks);
  }

  #flush(): void {
    writeFileSync(this.#blocks, binary(compress(this.#block.subarray(0, this.#filled))));
    this.#filled = 0;
  }
}

function binary(bytes: Buffer): Buffer {
  return Buffer.concat([binaryHeader(bytes.length), bytes]);
}

/** The best quality is some fifty times slower, which only a small input can afford. */
function compress(bytes: Buffer): Buffer {
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: bytes.length < 2 ** 18 ? 10 : 6,
    [constants.BROTLI_PARAM_LGWIN]: Math.max(16, Math.min(23, Math.ceil(Math.log2(bytes.length + 16)))),
    [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length,
  };
  return brotliCompressSync(bytes, { params });
}
