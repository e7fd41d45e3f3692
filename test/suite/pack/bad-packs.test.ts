import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { RepriseError } from "../../../src/base/reprise-error.ts";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { problemWithName } from "../../../src/suite/pack/entry-name.ts";
import { encode, MAGIC, sha256 } from "../../../src/suite/pack/format.ts";
import { readPack } from "../../../src/suite/pack/read-pack.ts";
import { unpack } from "../../../src/suite/pack/unpack.ts";
import { scratch } from "../../support/paths.ts";
import { seeded } from "../../support/random.ts";
import { packed, packOf, putTogether, STOCK, shopSuite, takeApart, writeFiles } from "./packing.ts";

/** The refusal's message, once it is certain that nothing was left behind. */
async function refusal(bytes: Buffer) {
  const folder = writeFiles(scratch(), { "bad.pack": bytes });
  const error = await unpack(join(folder, "bad.pack"), { out: join(folder, "new/deeper/out") }).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(RepriseError);
  expect([error.exitCode, readdirSync(folder)]).toEqual([2, ["bad.pack"]]);
  return error.message;
}

test.each([
  ["../x", /plain relative/],
  ["a/../../x", /plain relative/],
  [join(scratch(), "absolute"), /plain relative/],
  ["C:x", /plain relative/],
  ["..\\x", /plain relative/],
  ["", /plain relative/],
  ["a\u0000b", /control character/],
  ["x".repeat(300), /too long/],
  [".envrc", /hidden/],
  ["reprise.yaml", /twice/],
  ["reprise.yaml/x", /no listed folder/],
  ["untrusted.TXT", /reserved/],
  ["suite.cassette-wal", /reserved/],
  ["Suite.CASSETTE", /cassette/],
])("an entry named %j is refused", async (name, cause) => {
  expect(await refusal(packOf([{ name, content: "x" }]))).toMatch(cause);
});

test("names that Windows would read another way are refused there", () => {
  const names = ["ab:stream", "UNTRUSTED.txt.", "world/nul.txt", "UNTRUS~1.TXT"];
  expect(names.map((name) => problemWithName(name, "win32"))).toEqual(names.map(() => "cannot be used on Windows"));
});

test("a link, a database in place of records, and sizes that lie are refused", async () => {
  const database = readFileSync(join(shopSuite(), "suite.cassette"));
  expect(await refusal(packOf([{ name: "a", type: "link", content: ".." }]))).toMatch(/malformed/);
  expect(await refusal(packOf([{ name: "suite.cassette", type: "cassette", content: database }]))).toMatch(/altered/);
  expect(await refusal(packOf([{ name: "a", size: 9 * 2 ** 30 }]))).toMatch(/may expand to 8 GiB/);
  expect(await refusal(packOf([{ name: "a", size: 2 ** 30, content: "x" }]))).toMatch(/ends too early/);
  const parts = takeApart(packOf([]));
  const padded = (size) => putTogether({ ...parts, body: Buffer.concat([parts.body, Buffer.alloc(size)]) });
  expect(await refusal(padded(1))).toMatch(/past its declared size/);
  expect(await refusal(padded(2 ** 26))).toMatch(/past its limit/);
  expect(await refusal(putTogether({ ...parts, manifest: Buffer.alloc(2 ** 23) }))).toMatch(/past its limit/);
});

test("a payload that is stored once counts each time against the declared size", async () => {
  const parts = takeApart((await packed(join(shopSuite(), "suite.cassette"))).bytes);
  parts.manifest.entries[0].size = parts.body.length;
  expect(await refusal(putTogether(parts))).toMatch(/past its declared size/);
});

test("an empty, foreign, newer, cut, altered or lengthened pack each gets its own cause", async () => {
  const { bytes } = await packed(shopSuite());
  const changed = (at, value) => Buffer.from(bytes).fill(value, at, at + 1);
  expect(await refusal(Buffer.alloc(0))).toMatch(/is empty/);
  expect(await refusal(Buffer.from("<html>"))).toMatch(/not a Reprise pack/);
  expect(await refusal(changed(MAGIC.length, 3))).toMatch(/format version 3, newer.*Upgrade/);
  expect(await refusal(bytes.subarray(0, -100))).toMatch(/truncated.*ends too early/);
  expect(await refusal(changed(bytes.length - 1, bytes.at(-1) ^ 1))).toMatch(/checksum/);
  expect(await refusal(Buffer.concat([bytes, bytes]))).toMatch(/follows its end/);
  const parts = takeApart(bytes);
  expect(await refusal(putTogether({ ...parts, body: parts.body.fill("X", 0, 1) }))).toMatch(
    /reprise.yaml does not match/,
  );
});

test("3,500 seeded mutations are refused or read, and none writes outside its folder", async () => {
  const random = seeded(7);
  const mutate = (original: Buffer) => {
    let bytes = Buffer.from(original);
    for (let edits = 1 + random.below(3); edits > 0; edits--) {
      const at = random.below(bytes.length);
      const piece = random.pick([
        () => Buffer.of(bytes[at] ^ (1 << random.below(8))),
        () => Buffer.of(random.pick([0, 0xff, 0xc1, 0xc6, 0xcb, 0xcf, 0xd4, 0xdd, 0xdf, 0x91, 0x2f, 0x2e])),
        () => Buffer.from("../"),
        () => Buffer.alloc(0),
        () => bytes.subarray(random.below(bytes.length)).subarray(0, 20),
      ])();
      const rest = random.next() < 0.05 ? bytes.length : at + random.pick([piece.length, piece.length, 1]);
      bytes = Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(rest)]);
    }
    return bytes;
  };
  const files = takeApart(
    packOf([
      { name: "a", type: "folder" },
      { name: "a/b", content: "text" },
    ]),
  );
  const whole = (await packed(writeFiles(scratch(), { "reprise.yaml": "name: shop", "world/a.txt": STOCK }))).bytes;
  const records = takeApart((await packed(join(shopSuite(), "suite.cassette"))).bytes);
  // Past the first kind, hashes are made right again, so that the mutation reaches the parsers behind them.
  const kinds = {
    file: [2000, () => mutate(whole)],
    manifest: [1000, () => putTogether({ ...files, manifest: mutate(encode(files.manifest)) })],
    name: [
      250,
      () => packOf([{ name: "a", type: "folder" }, { name: mutate(Buffer.from("a/b.c")).toString("latin1") }]),
    ],
    records: [
      250,
      () => {
        const body = mutate(records.body);
        const [entry] = records.manifest.entries;
        const size = entry.size + body.length - records.body.length;
        return putTogether({
          body,
          manifest: { ...records.manifest, entries: [{ ...entry, size, sha256: sha256(body) }] },
        });
      },
    ],
  };
  const outer = scratch();
  const folder = join(outer, "inner/out");
  const read = new Set();
  for (const [kind, [count, make]] of Object.entries(kinds)) {
    for (let round = 0; round < count; round++) {
      const bytes = make();
      mkdirSync(folder, { recursive: true });
      const error = await readPack("fuzz", Readable.from([bytes]), folder).then(
        () => undefined,
        (thrown) => thrown,
      );
      if (error && !(error instanceof RepriseError)) throw new Error(`${kind} ${round} crashed`, { cause: error });
      if (!error && !bytes.equals(whole)) read.add(kind);
      if (!error && kind === "records")
        readCassette(join(folder, "suite.cassette"), (one) => [...one.takes()].map((take) => one.takeLog(take)));
      rmSync(folder, { recursive: true });
    }
  }
  expect(readdirSync(outer, { recursive: true })).toEqual(["inner"]);
  expect([...read]).toEqual(["manifest", "name", "records"]);
});
