import type { KeyObject } from "node:crypto";
import { chmodSync, closeSync, constants, copyFileSync, existsSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { RepriseError } from "../../base/reprise-error.ts";
import { Restorer } from "../../cassette/contents.ts";
import { ByteReader } from "./byte-reader.ts";
import { readRecords } from "./cassette-records.ts";
import { BLOCK_BYTES, DamagedPack, MAGIC, MAX_MANIFEST_BYTES, MAX_STORED_BLOCK_BYTES, PACK_VERSION } from "./format.ts";
import { type Manifest, type PackEntry, parseManifest } from "./manifest.ts";
import { fingerprintOf, SIGNATURE_BYTES, signerOf } from "./signature.ts";

export interface Expected {
  /** Of the file, or of its contents. */
  sha256?: string;
  key?: KeyObject;
}

export interface PackFacts {
  manifest: Manifest;
  /** What `sha256sum` prints for it. */
  fileSha256: string;
  /** The fingerprint of the key that signed it. */
  signer: string | null;
}

/** Verifies a pack while writing its entries into a folder, which the caller discards if this throws. */
export async function readPack(
  name: string,
  chunks: AsyncIterable<Buffer>,
  folder: string,
  expected: Expected = {},
): Promise<PackFacts> {
  const file = new ByteReader(chunks);
  try {
    const version = await readHeader(name, file);
    const manifestBytes = decompress(await file.binary(MAX_MANIFEST_BYTES), MAX_MANIFEST_BYTES);
    const signer = signerOf(manifestBytes, await file.binary(SIGNATURE_BYTES), version);
    if (expected.key && signer !== fingerprintOf(expected.key)) {
      const found = signer ? `is signed by another key (${signer})` : "is not signed";
      throw new RepriseError("pack-signer", `${name} ${found}, so it was not opened. Check the pack and the key.`);
    }
    const manifest = parseManifest(manifestBytes);
    await extract(manifest.entries, new ByteReader(blocksOf(file)), folder);
    const checksum = file.hash.copy().digest();
    if (!checksum.equals(await file.binary(checksum.length))) throw new DamagedPack("its checksum does not match");
    if (!(await file.atEnd())) throw new DamagedPack("something follows its end");
    const fileSha256 = file.hash.digest("hex");
    if (expected.sha256 !== undefined && ![fileSha256, manifest.sha256].includes(expected.sha256)) {
      const message = `${name} has the SHA-256 ${fileSha256}, not ${expected.sha256}, so it was not opened.`;
      throw new RepriseError("pack-sha256", message);
    }
    return { manifest, fileSha256, signer };
  } catch (error) {
    if (!(error instanceof DamagedPack)) throw error;
    throw new RepriseError(error.code, `${name} is truncated or altered: ${error.message}. Get a fresh copy.`);
  } finally {
    await file.close();
  }
}

/** Resolves to the format version. */
async function readHeader(name: string, file: ByteReader): Promise<number> {
  if (await file.atEnd()) throw new RepriseError("pack-empty", `${name} is empty. Get a fresh copy.`);
  for (const byte of MAGIC) {
    if ((await file.read(1))[0] === byte) continue;
    throw new RepriseError("pack-foreign", `${name} is not a Reprise pack. Check the path.`);
  }
  const version = (await file.read(1)).readUInt8();
  if (version === 0) throw new DamagedPack("it has no format version");
  if (version > PACK_VERSION) {
    const message = `${name} has format version ${version}, newer than the ${PACK_VERSION} that this Reprise reads. Upgrade mcp-reprise.`;
    throw new RepriseError("pack-newer", message);
  }
  return version;
}

function decompress(bytes: Buffer, limit: number): Buffer {
  try {
    return brotliDecompressSync(bytes, { maxOutputLength: limit });
  } catch {
    throw new DamagedPack(`a compressed part is corrupt or expands past its limit of ${limit} bytes`);
  }
}

async function* blocksOf(file: ByteReader): AsyncGenerator<Buffer> {
  for (let full = true; ; ) {
    const stored = await file.binary(MAX_STORED_BLOCK_BYTES);
    if (stored.length === 0) return;
    // Otherwise a download could go on for ever without using up the declared size.
    if (!full) throw new DamagedPack("a short block is not the last");
    const block = decompress(stored, BLOCK_BYTES);
    full = block.length === BLOCK_BYTES;
    yield block;
  }
}

async function extract(entries: readonly PackEntry[], body: ByteReader, folder: string): Promise<void> {
  const written = new Map<string, string>();
  for (const { name, type, size, sha256 } of entries) {
    const path = join(folder, name);
    if (existsSync(path)) {
      throw new RepriseError("pack-name", `This file system takes ${name} for another name in the same pack.`);
    }
    const twin = type === "file" || type === "program" ? written.get(`${size} ${sha256}`) : undefined;
    body.begin(size);
    if (type === "folder") mkdirSync(path);
    else if (type === "cassette") await extractCassette(body, path);
    else {
      if (twin) copyFileSync(twin, path, constants.COPYFILE_EXCL);
      else await extractFile(body, path);
      chmodSync(path, type === "program" ? 0o755 : 0o644);
      written.set(`${size} ${sha256}`, path);
    }
    if (!twin && body.hash.digest("hex") !== sha256) throw new DamagedPack(`${name} does not match its SHA-256`);
  }
  if (!(await body.atEnd())) throw new DamagedPack("it expands past its declared size");
}

async function extractFile(body: ByteReader, path: string): Promise<void> {
  const descriptor = openSync(path, "wx");
  try {
    while (body.allowance > 0) writeFileSync(descriptor, await body.read(Math.min(body.allowance, 2 ** 20)));
  } finally {
    closeSync(descriptor);
  }
}

/** The database is built here, so SQLite never opens a file that a stranger made. */
async function extractCassette(body: ByteReader, path: string): Promise<void> {
  const restorer = new Restorer(path, (problem) => new DamagedPack(problem));
  try {
    for await (const item of readRecords(body, restorer.cassette)) restorer.add(item);
    restorer.commit();
  } finally {
    restorer.close();
  }
}
