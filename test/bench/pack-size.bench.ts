// A pack's size over the gzipped JSON Lines of the same messages, which hold no times, takes or manifest.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { writeCassette } from "../../src/cassette/cassette-writer.ts";
import { readContents } from "../../src/cassette/contents.ts";
import { reprise } from "../support/cli.ts";
import { madeUpTake } from "../support/made-up-cassette.ts";
import { ROOT, scratch } from "../support/paths.ts";
import { seeded } from "../support/random.ts";
import { report } from "./timing.ts";

const random = seeded(1);
const WORDS = Array.from({ length: 5000 }, () => random.below(36 ** (2 + random.below(5))).toString(36));
const word = () => WORDS[Math.floor(random.next() ** 3 * WORDS.length)];
const bytes = (length) => Buffer.from(Uint8Array.from({ length }, () => random.below(256)));

function madeUp(calls: number, answer: () => string) {
  const path = join(scratch(), "bench.cassette");
  writeCassette(path, (cassette) =>
    cassette.transaction(() => {
      const take = madeUpTake(cassette);
      for (let n = 0; n < calls; n++) take.call("get_text", { key: `${word()}-${n}` }, answer());
    }),
  );
  return path;
}

const CASES = {
  "the starter suite's recording": () => join(ROOT, "cassettes/starter/suite.cassette"),
  "5,000 distinct texts of 2 KB": () => madeUp(5000, () => Array.from({ length: 400 }, word).join(" ")),
  "20,000 answers of one word": () => madeUp(20_000, word),
  "100 incompressible images of 50 KB": () => madeUp(100, () => bytes(50_000).toString("base64")),
};

for (const [label, make] of Object.entries(CASES)) {
  const [cassette, out] = [make(), join(scratch(), "bench.pack")];
  const lines = [...readContents(cassette)].flatMap(({ message }) => (message ? [message.bytes, Buffer.of(10)] : []));
  const { stderr } = await reprise(["pack", cassette, "--out", out]);
  if (!existsSync(out)) throw new Error(stderr);
  report(`pack over gzipped JSON Lines, ${label}`, statSync(out).size, gzipSync(Buffer.concat(lines)).length, "bytes");
}
