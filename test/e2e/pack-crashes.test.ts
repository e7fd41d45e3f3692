import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { beginRedaction, commitRedaction } from "../../src/authoring/redact/commit.ts";
import { contents, filesIn, packed, shopSuite, writeFiles } from "../suite/pack/packing.ts";
import { BARE_ENV, reprise } from "../support/cli.ts";
import { BIN, scratch } from "../support/paths.ts";
import { seeded } from "../support/random.ts";

const random = seeded(3);
const noise = () => Array.from({ length: 150 }, () => random.below(2 ** 30).toString(36)).join(" ");
const letters = Array.from({ length: 40 }, (_, n) => [`world/${n}.txt`, `From buyer${n}@brasswork.test`]);
const ORIGINAL = shopSuite(Object.fromEntries(letters), (take, cassette) =>
  cassette.transaction(() => {
    for (let n = 0; n < 1000; n++) take.call("get_order", { n }, `buyer${n}@brasswork.test ${noise()}`);
  }),
);

function copy() {
  const suite = join(scratch(), "shop");
  cpSync(ORIGINAL, suite, { recursive: true });
  return suite;
}

const hiddenIn = (folder) => readdirSync(folder).filter((name) => name.startsWith("."));

/** Runs a command, and kills it `delay` ms after it begins to stage in `folder`. Resolves to how long it staged. */
async function staged(args: string[], folder: string, delay?: number) {
  const before = hiddenIn(folder);
  const child = spawn(process.execPath, [BIN, ...args], { env: BARE_ENV, stdio: "ignore" });
  const ended = once(child, "exit");
  while (child.exitCode === null && hiddenIn(folder).every((name) => before.includes(name))) await setTimeout(2);
  const start = performance.now();
  if (delay !== undefined) await Promise.race([setTimeout(delay), ended]).then(() => child.kill("SIGKILL"));
  await ended;
  return performance.now() - start;
}

test("a killed pack or unpack leaves a whole output or none, and the next run clears its remains", async () => {
  const { out: whole, bytes } = await packed(ORIGINAL);
  const unpacked = (out) => contents(join(out, "suite.cassette"));
  for (const [command, input, read, expected] of [
    ["pack", ORIGINAL, (out) => readFileSync(out).toString("hex"), bytes.toString("hex")],
    ["unpack", whole, (out) => unpacked(out).length, unpacked(ORIGINAL).length],
  ]) {
    const folder = scratch();
    const args = [command, input, "--out", join(folder, "out"), "--force"];
    await staged(args, folder, 0);
    expect(readdirSync(folder)).toEqual([expect.stringMatching(/^\.reprise-/)]);
    const span = await staged(args, folder);
    for (let round = 0; round < 6; round++) {
      await staged(args, folder, random.next() * span);
      if (existsSync(args[3])) expect(read(args[3])).toBe(expected);
    }
    expect([(await reprise(args)).code, readdirSync(folder), read(args[3])]).toEqual([0, ["out"], expected]);
  }
});

test("after a killed redact every file is whole, and running it again gives the result of one run", async () => {
  const [before, clean] = [filesIn(ORIGINAL), copy()];
  const span = await staged(["redact", clean, "--personal"], clean);
  const after = filesIn(clean);
  expect(after["world/0.txt"]).not.toEqual(before["world/0.txt"]);
  for (let round = 0; round < 6; round++) {
    const suite = copy();
    await staged(["redact", suite, "--personal"], suite, random.next() * span);
    const left = filesIn(suite);
    expect(
      Object.keys(before).filter((name) => !left[name].equals(before[name]) && !left[name].equals(after[name])),
    ).toEqual([]);
    await reprise(["redact", suite, "--personal"]);
    expect(
      Object.entries(filesIn(suite))
        .filter(([name, bytes]) => !after[name]?.equals(bytes))
        .map(([name]) => name),
    ).toEqual([]);
  }
});

test("a redaction that was cut short among its renames blocks pack until redact finishes it", async () => {
  const suite = shopSuite({ "a.txt": "old" });
  const staging = writeFiles(beginRedaction({ kind: "suite", path: suite }), { 1: "new", owner: "0:" });
  commitRedaction(staging, [
    [".reprise-redact/0", "reprise.yaml"],
    [".reprise-redact/1", "a.txt"],
  ]);
  await expect(packed(suite)).rejects.toThrow(/cut short/);
  expect((await reprise(["redact", suite])).code).toBe(0);
  expect([readFileSync(join(suite, "a.txt"), "utf8"), hiddenIn(suite)]).toEqual(["new", []]);
});

test("when no more can be written, each command says so, exits 4 and changes nothing", async () => {
  const [suite, cwd] = [copy(), scratch()];
  const { out: whole } = await packed(suite);
  const commands = [
    ["pack", suite, "--out", "out"],
    ["unpack", whole, "--out", "out"],
    ["export", "jsonl", suite, "--out", "out"],
    ["redact", suite, "--personal"],
  ];
  for (const args of commands) {
    const child = spawn("sh", ["-c", 'ulimit -f 500; exec "$@"', "sh", process.execPath, BIN, ...args], {
      cwd,
      env: BARE_ENV,
    });
    const [[code], said] = await Promise.all([once(child, "exit"), child.stderr.toArray()]);
    expect([code, said.join("")], args[0]).toEqual([
      4,
      expect.stringContaining("the disk is full. Nothing was changed"),
    ]);
  }
  expect([readdirSync(cwd), hiddenIn(suite)]).toEqual([[], []]);
  expect((await packed(suite)).bytes.equals(readFileSync(whole))).toBe(true);
});
