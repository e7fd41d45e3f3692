import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changeLines } from "../../../src/scoring/changes-text.ts";
import { targetPattern } from "../../../src/scoring/task/target-pattern.ts";
import { scratch } from "../../support/paths.ts";
import { brief, changesAfter, writeFiles } from "./sandboxed.ts";

test("files are added, changed, removed and moved, and a rewrite of the same text is no change", async () => {
  const changes = await changesAfter(
    { "a.txt": "one", "b.txt": "two", "old/c.txt": "three", "same.txt": "x", "d.txt": "four" },
    (dir) => {
      writeFiles(dir, { "a.txt": "uno", "new/e.txt": "five", "same.txt": "x" });
      rmSync(join(dir, "b.txt"));
      renameSync(join(dir, "old/c.txt"), join(dir, "new/z.txt"));
    },
  );
  expect(changes).toEqual([
    { target: "file:a.txt", op: "changed", before: "one", after: "uno" },
    { target: "file:b.txt", op: "removed", before: "two" },
    { target: "file:new", op: "added", after: { folder: true } },
    { target: "file:new/e.txt", op: "added", after: "five" },
    { target: "file:new/z.txt", op: "moved", from: "file:old/c.txt", before: "three", after: "three" },
  ]);
});

test("a write that keeps the size and puts the time back is still seen", async () => {
  const changes = await changesAfter({ "a.txt": "one" }, async (dir) => {
    const { atime, mtime } = statSync(join(dir, "a.txt"));
    await new Promise((resolve) => setTimeout(resolve, 20));
    writeFileSync(join(dir, "a.txt"), "two");
    utimesSync(join(dir, "a.txt"), atime, mtime);
  });
  expect(brief(changes)).toEqual(["changed file:a.txt"]);
});

test("binary and large files go by size and hash, and a link that leaves the sandbox is not followed", async () => {
  const outside = scratch();
  writeFiles(outside, { "private.txt": "not yours" });
  const [binary, large] = [Buffer.of(255, 0, 1), Buffer.alloc(2 ** 20 + 1, "a")];
  const changes = await changesAfter({}, (dir) => {
    writeFiles(dir, { "a.bin": binary, "b.txt": large });
    symlinkSync(outside, join(dir, "out"));
    execFileSync("mkfifo", [join(dir, "pipe")]);
  });
  const hashed = (bytes) => ({ size: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex") });
  expect(changes.map(({ after }) => after)).toEqual([
    hashed(binary),
    hashed(large),
    { link: outside },
    { special: true },
  ]);
});

test("what the set-up wrote is the state before, and no change", async () => {
  const script =
    "const fs = require('fs'); process.chdir(process.argv[1]); fs.writeFileSync('a.txt', 'set'); fs.writeFileSync('b.txt', 'new')";
  let sandbox;
  const changes = await changesAfter(
    { "a.txt": "one", "c.txt": "old" },
    (dir, opened) => {
      sandbox = opened;
      writeFiles(dir, { "a.txt": "two", "c.txt": "odd" });
    },
    { setup: [process.execPath, "-e", script, "${workdir}"] },
  );
  expect(changes.map(({ before, after }) => [before, after])).toEqual([
    ["set", "two"],
    ["old", "odd"],
  ]);
  expect(existsSync(sandbox.scratch)).toBe(false);
});

test.each(["logs/**", "logs", "logs/", "./logs", "${workdir}/logs/**", "file:logs/**", "logs\\**"])(
  "ignore: [%s] hides a server's logs",
  async (pattern) => {
    const write = (dir) => writeFiles(dir, { "logs/.today/server.log": "started", "logs.txt": "kept" });
    expect(brief(await changesAfter({}, write, { ignore: [pattern] }))).toEqual(["added file:logs.txt"]);
  },
);

test("JSON is compared by record and field, whatever its layout, order or byte order mark", async () => {
  const users = [
    { id: 1, name: "Ann", seen: 1 },
    { id: 2, name: "Bo", seen: 1 },
  ];
  const after = {
    users: [{ seen: 2, name: "Bob", id: 2 }, { ...users[0], seen: 2 }, { id: "a/b" }],
    server: { port: 80 },
    title: "t",
  };
  const changes = await changesAfter(
    { "data.json": JSON.stringify({ title: "t", server: { port: 80 }, users }) },
    (dir) => writeFiles(dir, { "data.json": `\uFEFF${JSON.stringify(after, null, 2).replaceAll("\n", "\r\n")}` }),
    { ignore: ["record:data.json/users/*#seen"] },
  );
  expect(changes).toEqual([
    { target: "record:data.json/users/2", op: "changed", before: { id: 2, name: "Bo" }, after: { id: 2, name: "Bob" } },
    { target: "record:data.json/users/a%2Fb", op: "added", after: { id: "a/b" } },
  ]);
});

test("lines with no key are told apart by content, and an edited one is paired with what it was", async () => {
  const lines = (...items) => items.map((item) => JSON.stringify(item)).join("\n");
  const [a, b] = [
    { from: "a", to: "b", kind: "knows" },
    { from: "x", to: "y", kind: "pays" },
  ];
  const changes = await changesAfter({ "m.json": lines(a, b, b) }, (dir) =>
    writeFiles(dir, { "m.json": lines(b, { ...a, to: "c" }) }),
  );
  expect(changes.map(({ op, before, after }) => [op, before, after]).sort()).toEqual([
    ["changed", a, { ...a, to: "c" }],
    ["removed", b, undefined],
  ]);
});

test("JSON that was broken, or only moved, is a change of the file", async () => {
  const changes = await changesAfter({ "a.json": '{"a":1}', "b.json": '{"b":1}' }, (dir) => {
    writeFiles(dir, { "a.json": "{oops" });
    renameSync(join(dir, "b.json"), join(dir, "c.json"));
  });
  expect(brief(changes)).toEqual(["changed file:a.json", "moved file:c.json"]);
});

test("a command is a source, and one that fails or prints no JSON is a set-up error", async () => {
  const source = (script) => ({
    state: { orders: { command: [process.execPath, "-e", script, "${workdir}/n"] } },
    ignore: ["n"],
  });
  const print = "console.log(JSON.stringify([{ id: 7, n: require('fs').readFileSync(process.argv[1], 'utf8') }]))";
  const act = (dir) => writeFiles(dir, { n: "2" });
  expect(await changesAfter({ n: "1" }, act, source(print))).toEqual([
    { target: "record:orders/7", op: "changed", before: { id: 7, n: "1" }, after: { id: 7, n: "2" } },
  ]);
  await expect(changesAfter({}, act, source("console.error('no db'); process.exit(3)"))).rejects.toThrow(
    /"orders".*code 3: no db/,
  );
  await expect(changesAfter({}, act, source("console.log('hello')"))).rejects.toThrow(/neither JSON nor JSON Lines/);
});

test("changes past the limit are refused, with the cure", async () => {
  const many = Array.from({ length: 100_001 }, (_, id) => `{"id":${id}}`).join("\n");
  await expect(changesAfter({}, (dir) => writeFiles(dir, { "a.jsonl": many }))).rejects.toThrow(
    /more than 100000 changes.*sandbox.ignore/,
  );
});

function plainState(root) {
  const names = readdirSync(root, { recursive: true });
  const read = (path) => (statSync(path).isDirectory() ? { folder: true } : readFileSync(path, "utf8"));
  return Object.fromEntries(names.map((name) => [`file:${name}`, read(join(root, name))]));
}

test("for random writes, the changes turn the state before into the state after, and none is idle", async () => {
  const path = fc
    .array(fc.constantFrom("a", "b", "c d", "é"), { minLength: 1, maxLength: 3 })
    .map((steps) => steps.join("/"));
  const step = fc.tuple(
    fc.constantFrom("write", "write", "remove", "move", "folder"),
    path,
    path,
    fc.constantFrom("", "x", "y", "x\n"),
  );
  const play = (steps, dir) => {
    for (const [op, from, to, text] of steps) {
      try {
        if (op === "write") writeFiles(dir, { [from]: text });
        else if (op === "remove") rmSync(join(dir, from), { recursive: true });
        else if (op === "move") renameSync(join(dir, from), join(dir, to));
        else mkdirSync(join(dir, from));
      } catch {
        // The file system refuses many random steps.
      }
    }
  };
  const steps = fc.array(step, { maxLength: 12, size: "max" });
  const property = fc.asyncProperty(steps, steps, async (seed, writes) => {
    let before;
    let after;
    const changes = await changesAfter(
      (dir) => play(seed, dir),
      (dir) => {
        before = plainState(dir);
        play(writes, dir);
        after = plainState(dir);
      },
    );
    for (const change of changes) {
      expect(change.before).toEqual(before[change.from ?? change.target]);
      expect(after[change.target]).not.toEqual(before[change.target]);
      delete before[change.from ?? change.target];
      if (change.op !== "removed") before[change.target] = change.after;
    }
    expect(before).toEqual(after);
  });
  await fc.assert(property, { seed: 14, numRuns: 60 });
});

test("in a target's pattern only * and ** are special", () => {
  const cases = [
    ["file:docs/*.txt", "file:docs/.a b.txt", true],
    ["file:docs/*", "file:docs/a/b", false],
    ["file:**/b", "file:b", true],
    ["file:a[1] (x).txt", "file:a[1] (x).txt", true],
    ["file:a?.txt", "file:ab.txt", false],
    ["git:./branch/*", "git:./branch/main", true],
    ["row:shop.db/orders/*", "row:shop.db/orders/*", true],
    ["row:shop.db/orders/1", "row:shop.db/orders/*", false],
  ];
  expect(cases.map(([pattern, target]) => [pattern, target, targetPattern(pattern)(target)])).toEqual(cases);
});

test("a change reads as a diff of its lines or its fields", () => {
  expect(changeLines({ op: "changed", before: "a\nb\n", after: "a\nc\n" })).toEqual([" a", "-b", "+c"]);
  expect(changeLines({ op: "added", after: "a" })).toEqual(["+a"]);
  expect(changeLines({ op: "changed", before: { id: 1, s: "open" }, after: { id: 1, s: "paid" } })).toEqual([
    '-s: "open"',
    '+s: "paid"',
  ]);
});
