import { generateKeyPairSync } from "node:crypto";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pack } from "../../../src/authoring/pack/pack.ts";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { CassetteWriter, writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { sha256 } from "../../../src/suite/pack/format.ts";
import { openSource } from "../../../src/suite/pack/open-source.ts";
import { unpack } from "../../../src/suite/pack/unpack.ts";
import { GOOD, planned, READ, recordedSuite, run } from "../../eval/harness/sales-suite.ts";
import { jsonLines, reprise } from "../../support/cli.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { scratch } from "../../support/paths.ts";
import { RawClient } from "../../support/raw-client.ts";
import { contents, filesIn, packed, putTogether, STOCK, shopSuite, takeApart, writeFiles } from "./packing.ts";

async function unpacked(file: string, expected = {}) {
  const out = join(scratch(), "copy");
  await unpack(file, { out }, expected);
  return out;
}

test("a pack and its unpacked folder give the verdicts of the original suite", async () => {
  const suite = await recordedSuite();
  const { out } = await packed(suite);
  const plan = { ...GOOD, "north#2": [READ, { say: "550" }], "total#2": [["fs__read_text_file", { path: "@/other" }]] };
  const verdicts = async (source) => (await run({ suite: source, agent: planned(plan), k: 2 })).verdicts;
  const original = await verdicts(suite);
  expect(original).toEqual({ "north#1": "pass", "north#2": "fail", "total#1": "pass", "total#2": "inconclusive" });
  expect([await verdicts(out), await verdicts(await unpacked(out))]).toEqual([original, original]);
});

test("the commands pack, describe, unpack, show and run a suite from another folder", async () => {
  const [suite, cwd] = [shopSuite({ ".env": "A=1", "old.pack": "x" }), scratch()];
  const made = await reprise(["pack", suite, "--out", "shop.pack"], { cwd });
  expect(made).toMatchObject({ code: 0, stderr: "reprise: Left out: .env, old.pack.\n" });
  const hash = sha256(readFileSync(join(cwd, "shop.pack")));
  const checked = await reprise(["unpack", "shop.pack", "--check", "--json", "--sha256", hash], { cwd });
  expect(jsonLines(checked.stdout)).toMatchObject([
    {
      name: "shop",
      version: "1.10",
      license: "MIT",
      recorded: { from: "2026-03-01T00:00:00.000Z", to: "2026-03-02T00:00:00.000Z" },
      counts: { tasks: 1, takes: 1, exchanges: 3 },
      sha256: hash,
      signer: null,
    },
  ]);
  expect(readdirSync(cwd)).toEqual(["shop.pack"]);
  expect((await reprise(["show", "shop.pack", "--json"], { cwd })).stdout).toContain("brass hinges");
  expect((await reprise(["run", "shop.pack", "--reference", "--min-pass", "1", "--out", "run"], { cwd })).code).toBe(0);
  expect(await reprise(["unpack", "shop.pack"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("either --out DIR or --check"),
  });
});

test("the manifest names each server's software and version", async () => {
  const { manifest } = await packed(await recordedSuite());
  expect(manifest.servers[0]).toEqual({
    name: "fs",
    software: "secure-filesystem-server",
    versions: [expect.any(String)],
  });
});

test("the same suite gives the same bytes, wherever and whenever its files were written", async () => {
  const suite = shopSuite({ "world/a.txt": "a", "seed.sh": "true" });
  const copy = join(scratch(), "another-name");
  cpSync(suite, copy, { recursive: true });
  utimesSync(join(copy, "world/a.txt"), 1, 1);
  writeCassette(join(copy, "suite.cassette"), (cassette) => cassette.store.run("VACUUM"));
  const { bytes, out } = await packed(suite);
  for (const same of [copy, await unpacked(out), out]) expect((await packed(same)).bytes).toEqual(bytes);
});

test("every byte, id and empty folder survives, and so does the right to execute", async () => {
  const odd = '{ "id":9007199254740993,"result":{"__proto__":1,"a":"\\ud800"} }\r';
  const suite = shopSuite(
    { "seed.sh": "true", "world/.hidden": "true", "world/é 読.bin": Buffer.of(0, 255) },
    (_, cassette) => {
      const dropped = madeUpTake(cassette).call("get", {}, "gone").take;
      const { take } = madeUpTake(cassette, { meta: JSON.parse('{"__proto__":{"a":"\\ud800"}}') }).call(
        "get",
        {},
        "kept",
      );
      const probe = cassette.openConnection({ take: 0, server: "s" });
      const row = { take: take.id, connection: 0, exchange: 0 };
      cassette.append({
        ...row,
        kind: "server",
        bytes: Buffer.from(odd),
        note: { source: 7, nearest: { take: "t", exchange: 9 } },
      });
      cassette.append({ ...row, take: 0, connection: probe.id, kind: "noise", bytes: Buffer.of(255, 0, 200) });
      cassette.dropTakes([dropped]);
    },
  );
  chmodSync(join(suite, "seed.sh"), 0o700);
  mkdirSync(join(suite, "world/empty"));
  const copy = await unpacked((await packed(suite)).out);
  expect(contents(join(copy, "suite.cassette"))).toEqual(contents(join(suite, "suite.cassette")));
  const ignored = { "suite.cassette": 0, "UNTRUSTED.txt": 0 };
  expect({ ...filesIn(copy), ...ignored }).toEqual({ ...filesIn(suite), ...ignored });
  expect(["seed.sh", "world/.hidden"].map((name) => statSync(join(copy, name)).mode & 0o777)).toEqual([0o755, 0o644]);
  expect(readdirSync(join(copy, "world/empty"))).toEqual([]);
});

test("equal payloads and files are stored once, across blocks", async () => {
  const noise = Buffer.alloc(9 * 2 ** 20, "\0data\0");
  const suite = shopSuite({ "world/a.bin": noise, "world/b.bin": noise });
  const { bytes, out } = await packed(suite);
  const { body } = takeApart(bytes);
  expect(body.length).toBeLessThan(noise.length + 2000);
  expect(body.indexOf(STOCK)).toBe(body.lastIndexOf(STOCK));
  expect(readFileSync(join(await unpacked(out), "world/b.bin")).equals(noise)).toBe(true);
});

test("a cassette that is being written is packed with the rows in its WAL, and unpacks as one file", async () => {
  const path = join(scratch(), "live.cassette");
  const writer = CassetteWriter.open(path);
  const take = madeUpTake(writer, { name: "live" }).call("get", {}, "only in the WAL");
  expect(readFileSync(path).includes("only in the WAL")).toBe(false);
  const busy = setInterval(() => take.call("get", {}, "later"), 0);
  const { out, manifest } = await packed(path).finally(() => clearInterval(busy));
  writer.close();
  const copy = await unpacked(out);
  expect(readdirSync(copy).sort()).toEqual(["UNTRUSTED.txt", "suite.cassette"]);
  expect((await openSource(copy)).kind).toBe("cassette");
  readCassette(join(copy, "suite.cassette"), (cassette) => {
    const { exchanges } = cassette.takeLog(cassette.take("live"));
    expect(exchanges[1].result.content[0].text).toBe("only in the WAL");
    expect([exchanges.length, cassette.status(cassette.take("live"))]).toEqual([
      manifest.counts.exchanges,
      "incomplete",
    ]);
    expect(cassette.store.value("PRAGMA integrity_check")).toBe("ok");
  });
});

test("a signature holds only for its own key and contents", async () => {
  const [own, other] = [generateKeyPairSync("ed25519"), generateKeyPairSync("ed25519")];
  const pem = (key, type) => key.export({ type, format: "pem" });
  const cwd = writeFiles(scratch(), { "key.pem": pem(own.privateKey, "pkcs8"), "key.pub": pem(own.publicKey, "spki") });
  const suite = shopSuite();
  expect((await reprise(["pack", suite, "--sign", "key.pem", "--out", "a.pack"], { cwd })).code).toBe(0);
  expect((await reprise(["unpack", "a.pack", "--check", "--key", "key.pub"], { cwd })).code).toBe(0);
  expect((await reprise(["pack", suite, "--sign", "key.pub", "--out", "b.pack"], { cwd })).stderr).toMatch(
    /Ed25519 private key/,
  );
  const parts = takeApart(readFileSync(join(cwd, "a.pack")));
  writeFiles(cwd, { "altered.pack": putTogether({ ...parts, manifest: { ...parts.manifest, name: "other" } }) });
  await expect(unpacked(join(cwd, "altered.pack"))).rejects.toThrow(/signature does not match/);
  await expect(unpacked(join(cwd, "a.pack"), { key: other.publicKey })).rejects.toThrow(/another key/);
  await expect(unpacked((await packed(suite)).out, { key: own.publicKey })).rejects.toThrow(/not signed/);
  await expect(unpacked(join(cwd, "a.pack"), { sha256: "0".repeat(64) })).rejects.toThrow(/has the SHA-256/);
});

test("--without-tasks keeps prompts and traffic, and nothing of the scoring", async () => {
  const probe = { kind: "state_condition", probe: { command: ["sh", "./judge.sh"] } };
  const files = {
    "judge.sh": "expected-figure",
    "tasks/deep/b.json": { task_id: "b", prompt: "B?", checkpoints: [probe] },
    "tasks/c.json": { task_id: "c", prompt: "Turned down?", claims: ["Yes."] },
    "reviews.json": { rejected: ["c"] },
  };
  const suite = shopSuite(files, ({ take }, cassette) =>
    cassette.addEvent(take, { type: "probe", output: "expected-figure" }),
  );
  const { bytes, out, manifest } = await packed(suite, { withoutTasks: true });
  expect(manifest.entries.map(({ name }) => name)).toEqual(["reprise.yaml", "suite.cassette", "prompts.jsonl"]);
  expect(takeApart(bytes).body.toString()).not.toMatch(
    /expected-figure|stock-reference|Twelve hinges|contains_all|Turned down/,
  );
  const copy = await unpacked(out);
  expect(jsonLines(readFileSync(join(copy, "prompts.jsonl"), "utf8"))).toContainEqual({ task_id: "b", prompt: "B?" });
  const [take] = contents(join(copy, "suite.cassette"));
  expect([take.take.name, take.take.taskId, manifest.counts]).toEqual([
    "take-1",
    undefined,
    { tasks: 0, takes: 1, exchanges: 3 },
  ]);
});

test("an output is replaced only with --force, and never if that would delete the input", async () => {
  const suite = shopSuite();
  const { out, bytes } = await packed(suite);
  const source = await openSource(suite);
  await expect(pack(source, { out })).rejects.toThrow(/already exists.*--force/);
  await expect(pack(source, { out: source.cassette, force: true })).rejects.toThrow(/would delete/);
  await pack(source, { out, force: true });
  expect(readFileSync(out)).toEqual(bytes);

  const folder = writeFiles(scratch(), { "mine.txt": "mine" });
  await expect(unpack(out, { out: folder })).rejects.toThrow(/already exists/);
  await expect(unpack(out, { out: join(out, ".."), force: true })).rejects.toThrow(/would delete/);
  await expect(unpack(source.cassette, { out: folder, force: true })).rejects.toThrow(/not a Reprise pack/);
  expect(readdirSync(folder)).toEqual(["mine.txt"]);
  await unpack(out, { out: folder, force: true });
  expect([existsSync(join(folder, "mine.txt")), existsSync(join(folder, "reprise.yaml"))]).toEqual([false, true]);
});

test("a link is refused, not followed", async () => {
  const suite = shopSuite();
  symlinkSync(join(writeFiles(scratch(), { "private.txt": "private" }), "private.txt"), join(suite, "link.txt"));
  await expect(packed(suite)).rejects.toThrow(/link\.txt is a link/);
});

test("a pack carries the suite's reviews and simulators, and a run of it leaves out what was rejected", async () => {
  const files = {
    "tasks/bad.json": { task_id: "bad", prompt: "?", reference_take: "stock-reference", claims: ["Never."] },
    "reviews.json": '{"rejected":["bad"]}',
    "simulators/s.js": "// a simulator",
    "simulators/s.state.json": "{}",
  };
  const { out } = await packed(shopSuite(files));
  expect(Object.keys(filesIn(await unpacked(out)))).toEqual(expect.arrayContaining(Object.keys(files)));
  const flags = ["--reference", "-k", "1", "--min-pass", "1", "--out", join(scratch(), "run")];
  expect((await reprise(["run", out, ...flags])).code).toBe(0);
});

test("the folder that a killed command unpacked into goes when a pack is next opened, and a live one stays", async () => {
  const [{ out }, env] = [await packed(shopSuite()), { TMPDIR: scratch() }];
  const check = () => reprise(["unpack", out, "--check"], { env });
  const client = RawClient.reprise(["replay", out], env);
  await client.request("ping");
  await check();
  expect(readdirSync(env.TMPDIR)).toEqual([expect.stringContaining(`-${client.child.pid}-`)]);
  client.child.kill("SIGKILL");
  await client.exited;
  await check();
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
