import { createHash, type Hash } from "node:crypto";
import { DamagedPack } from "./format.ts";

/** Reads a stream by exact amounts and hashes what it gives out. It holds no more than the caller allows. */
export class ByteReader {
  /** Of the bytes read so far. */
  hash: Hash = createHash("sha256");
  /** How many more bytes may be read. */
  #allowance = Number.POSITIVE_INFINITY;
  readonly #chunks: AsyncIterator<Buffer>;
  #held: Buffer = Buffer.alloc(0);

  constructor(chunks: AsyncIterable<Buffer>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  get allowance(): number {
    return this.#allowance;
  }

  /** Starts an entry of this size, with a hash of its own. */
  begin(size: number): void {
    this.#allowance = size;
    this.hash = createHash("sha256");
  }

  /** Counts bytes that are not in the stream, because they were stored once for several uses. */
  spend(size: number): void {
    this.#allowance -= size;
    if (this.#allowance < 0) throw new DamagedPack("an entry expands past its declared size");
  }

  async atEnd(): Promise<boolean> {
    while (this.#held.length === 0) {
      const { done, value } = await this.#chunks.next();
      if (done) return true;
      this.#held = value;
    }
    return false;
  }

  async read(size: number): Promise<Buffer> {
    this.spend(size);
    const pieces: Buffer[] = [];
    for (let wanted = size; wanted > 0; ) {
      if (this.#held.length === 0 && (await this.atEnd())) throw new DamagedPack("it ends too early");
      const piece = this.#held.subarray(0, wanted);
      this.#held = this.#held.subarray(piece.length);
      this.hash.update(piece);
      pieces.push(piece);
      wanted -= piece.length;
    }
    return (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
  }

  /** One MessagePack binary, refused by its header if it is longer than `limit`. */
  async binary(limit: number): Promise<Buffer> {
    const width = [1, 2, 4][(await this.read(1)).readUInt8() - 0xc4];
    if (!width) throw new DamagedPack("one of its parts is of an unknown kind");
    const length = (await this.read(width)).readUIntBE(0, width);
    if (length > limit) throw new DamagedPack(`one of its parts has ${length} bytes, over the limit of ${limit}`);
    return this.read(length);
  }

  /** Lets go of the file or connection behind the stream. */
  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
