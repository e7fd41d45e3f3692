import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { CassetteReader, readCassette } from "../../src/cassette/cassette-reader.ts";
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { MIGRATIONS, migrate, versionOf } from "../../src/cassette/schema.ts";
import { reprise } from "../support/cli.ts";
import { BIN, ROOT } from "../support/paths.ts";
import { newCassette, recordArgs, recorded, recorder } from "../support/sessions.ts";

let good;
beforeAll(async () => {
  good = await recorded((client) => client.call("get_big", { bytes: 100_000 }));
});

function fileOf(bytes) {
  const path = newCassette();
  writeFileSync(path, bytes);
  return path;
}

function altered(path, sql) {
  const db = new Database(path);
  db.exec(sql);
  db.close();
  return path;
}

test.each([
  ["text", () => fileOf("my notes\n".repeat(99)), "cassette-foreign"],
  ["one byte", () => fileOf("x"), "cassette-foreign"],
  ["another program's database", () => altered(newCassette(), "CREATE TABLE mine (a)"), "cassette-foreign"],
  ["cut in half", () => fileOf(readFileSync(good).subarray(0, 2 ** 17)), "cassette-damaged"],
  ["short of its last bytes", () => fileOf(readFileSync(good).subarray(0, -10)), "cassette-damaged"],
  ["cut in its first page", () => fileOf(readFileSync(good).subarray(0, 500)), "cassette-damaged"],
  ["newer", () => altered(fileOf(readFileSync(good)), "PRAGMA user_version = 99"), "cassette-newer"],
])("a file that is %s is refused by readers and writers, and left as it was", (_name, make, code) => {
  const path = make();
  const before = readFileSync(path);
  for (const opener of [CassetteReader, CassetteWriter])
    expect(() => opener.open(path)).toThrow(expect.objectContaining({ code, exitCode: 2 }));
  expect(readFileSync(path).equals(before)).toBe(true);
  expect(readdirSync(dirname(path))).toHaveLength(1);
});

test("a missing or empty file cannot be replayed, but can be recorded into", async () => {
  for (const [path, text] of [
    [newCassette(), "does not exist"],
    [fileOf(""), "is empty"],
  ]) {
    const existed = existsSync(path);
    for (const args of [
      ["replay", path],
      ["show", path],
      ["takes", path, "--drop", "x"],
    ]) {
      expect(await reprise(args)).toEqual({
        code: 2,
        stdout: "",
        stderr: expect.stringMatching(new RegExp(`^reprise: .*${text}.*\n$`)),
      });
    }
    expect(existsSync(path)).toBe(existed);
    await reprise(recordArgs(path), { input: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n' });
    expect(readCassette(path, (cassette) => [...cassette.takes()])).toHaveLength(1);
  }
});

test("a cassette opens in a read-only folder, and so does the WAL that a killed writer left", async () => {
  const killed = newCassette();
  const client = await recorder(killed);
  await client.call("get", { key: "a" });
  client.child.kill("SIGKILL");
  await client.exited;
  // Root ignores permissions, so the reader gives them up once its code is loaded.
  const script = `import { readCassette } from "./src/cassette/cassette-reader.ts";
    readCassette(process.argv[1], () => {});
    if (process.getuid() === 0) process.setuid(65534);
    console.log(readCassette(process.argv[2], (cassette) => cassette.takeLog(cassette.take("take-1")).exchanges.length));`;
  for (const [source, suffixes] of [
    [good, [""]],
    [killed, ["", "-wal"]],
  ]) {
    const path = newCassette();
    for (const suffix of suffixes) copyFileSync(source + suffix, path + suffix);
    for (let folder = dirname(path); /reprise-/.test(folder); folder = dirname(folder)) chmodSync(folder, 0o755);
    chmodSync(dirname(path), 0o555);
    const output = execFileSync(
      process.execPath,
      ["--import", "tsx", "--input-type=module", "-e", script, good, path],
      { cwd: ROOT },
    );
    chmodSync(dirname(path), 0o755);
    expect(String(output).replace(/\D\[\d+m|\s/g, "")).toBe("3");
    expect(readdirSync(dirname(path))).toHaveLength(suffixes.length);
  }
});

test("migrations run in order from the file's version, and a failed one changes nothing", () => {
  const db = new Database(fileOf(readFileSync(good)));
  const add = (step) => step.exec("ALTER TABLE take ADD COLUMN extra TEXT");
  expect(() => migrate(db, [...MIGRATIONS, add, (step) => step.exec("nonsense")])).toThrow();
  expect(versionOf(db)).toBe(MIGRATIONS.length);
  migrate(db, [...MIGRATIONS, add, (step) => step.exec("UPDATE take SET extra = name")]);
  expect([versionOf(db), db.prepare("SELECT extra FROM take").pluck().get()]).toEqual([
    MIGRATIONS.length + 2,
    "take-1",
  ]);
  db.close();
});

test("a held lock is waited for once, for 30 seconds, and then named", () => {
  // SQLite is told not to wait, and the test adds up how long it would have.
  const { pragma } = Database.prototype;
  const statement = Object.getPrototypeOf(new Database(":memory:").prepare("SELECT 1"));
  const { run } = statement;
  let [patience, waited] = [0, 0];
  vi.spyOn(Database.prototype, "pragma").mockImplementation(function (text, options) {
    const [, ms] = /^busy_timeout = (\d+)/.exec(text) ?? [];
    patience = Number(ms ?? patience);
    return pragma.call(this, ms ? "busy_timeout = 0" : text, options ?? {});
  });
  vi.spyOn(statement, "run").mockImplementation(function (...values) {
    try {
      return run.apply(this, values);
    } catch (error) {
      waited += patience;
      throw error;
    }
  });
  onTestFinished(() => void vi.restoreAllMocks());

  const path = fileOf(readFileSync(good));
  const writer = CassetteWriter.open(path);
  const holder = new Database(path).exec("BEGIN IMMEDIATE");
  expect(() => writer.startTake({ origin: "record" })).toThrow(
    expect.objectContaining({ code: "cassette-locked", exitCode: 4 }),
  );
  writer.close();
  holder.close();
  expect(Math.floor(waited / 10_000)).toBe(3);
});

test.each([
  ["init", (out) => ["init", out, "--cassette", good]],
  ["unpack", (out) => ["unpack", "starter", "--out", out]],
])("at a limit on the size of files, %s names its output and the cure", (_name, words) => {
  const out = newCassette();
  const limited = ["-c", 'ulimit -f 2 && exec "$@"', "sh", process.execPath, BIN, ...words(out)];
  const { status, stderr } = spawnSync("sh", limited, { encoding: "utf8" });
  expect([status, stderr]).toEqual([4, expect.stringMatching(/^reprise: Cannot write .*raise ulimit -f/)]);
  expect(stderr).toContain(out);
});

test("the index can be thrown away", () => {
  const read = (path) => readCassette(path, (cassette) => cassette.takeLog(cassette.take("take-1")));
  expect(read(altered(fileOf(readFileSync(good)), "DELETE FROM posting"))).toEqual(read(good));
});
