import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { pack } from "../../../src/authoring/pack/pack.ts";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { readContents } from "../../../src/cassette/contents.ts";
import { binaryHeader, decode, encode, MAGIC, sha256 } from "../../../src/suite/pack/format.ts";
import { hashOfEntries } from "../../../src/suite/pack/manifest.ts";
import { openSource } from "../../../src/suite/pack/open-source.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { scratch } from "../../support/paths.ts";

export function writeFiles(folder: string, files: Record<string, string | Buffer | object>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isData = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isData ? content : JSON.stringify(content));
  }
  return folder;
}

/** Every file below a folder, by name. */
export function filesIn(folder: string): Record<string, Buffer> {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name))]));
}

export const contents = (cassette: string) => [...readContents(cassette)];

export const STOCK = "Shelf 4 holds twelve brass hinges and a box of screws. ".repeat(8);

/** A small suite whose one task passes. `script` adds to its take, and `files` to its folder. */
export function shopSuite(files = {}, script = (_take, _cassette) => {}) {
  const suite = writeFiles(join(scratch(), "shop"), {
    "reprise.yaml": "name: shop\nversion: 1.10\nlicense: MIT\nservers:\n  s: {}\n",
    "tasks/stock.yaml": `task_id: stock
prompt: What is on shelf 4?
reference_take: stock-reference
checkpoints:
  - { kind: value_produced, predicate: { contains_all: [brass hinges] } }
`,
    ...files,
  });
  writeCassette(join(suite, "suite.cassette"), (cassette) => {
    const take = madeUpTake(cassette, { name: "stock-reference", taskId: "stock", startedAt: Date.UTC(2026, 2, 1) });
    take.call("get_shelf", { shelf: 4 }, STOCK).call("get_shelf", { shelf: "four" }, STOCK);
    cassette.endTake(take.take, { answer: "Twelve hinges.", endedAt: Date.UTC(2026, 2, 2) });
    script(take, cassette);
  });
  return suite;
}

export async function packed(path: string, options = {}) {
  const out = join(scratch(), "out.pack");
  return { out, ...(await pack(await openSource(path), { out, ...options })), bytes: readFileSync(out) };
}

export const binary = (bytes: Buffer) => Buffer.concat([binaryHeader(bytes.length), bytes]);
const squeeze = (bytes: Buffer) =>
  binary(brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } }));

/** A pack's manifest, signature and decompressed entries. */
export function takeApart(bytes: Buffer) {
  const parts: Buffer[] = [];
  for (let at = MAGIC.length + 1; at < bytes.length; ) {
    const width = 1 << (bytes[at] - 0xc4);
    const start = at + 1 + width;
    at = start + bytes.readUIntBE(at + 1, width);
    parts.push(bytes.subarray(start, at));
  }
  const body = Buffer.concat(parts.slice(2, -2).map((block) => brotliDecompressSync(block)));
  return { manifest: decode(brotliDecompressSync(parts[0])), signature: parts[1], body };
}

/** A pack of any parts, with a right checksum. `manifest` may be bytes. */
export function putTogether({ manifest, body, signature = Buffer.alloc(0) }) {
  const bytes = Buffer.isBuffer(manifest) ? manifest : encode({ ...manifest, sha256: hashOfEntries(manifest.entries) });
  const parts = [MAGIC, Buffer.of(1), squeeze(bytes), binary(signature), squeeze(body), binary(Buffer.alloc(0))];
  const front = Buffer.concat(parts);
  return Buffer.concat([front, binary(createHash("sha256").update(front).digest())]);
}

/** A well-formed pack of entries that `pack` would never write. */
export function packOf(entries: { name: string; type?: string; size?: number; content?: string | Buffer }[]) {
  const all = [{ name: "reprise.yaml", content: "{}" }, ...entries].map(({ content = "", ...entry }) => {
    const bytes = Buffer.from(content);
    return { bytes, entry: { type: "file", size: bytes.length, sha256: sha256(bytes), ...entry } };
  });
  const about = { kind: "suite", name: null, version: null, license: null, servers: [], recorded: null };
  const manifest = { ...about, counts: { tasks: 0, takes: 0, exchanges: 0 }, entries: all.map(({ entry }) => entry) };
  return putTogether({ manifest, body: Buffer.concat(all.map(({ bytes }) => bytes)) });
}
