import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringifyJson } from "../../../src/base/json/json.ts";
import { brief, changesAfter } from "./sandboxed.ts";

const run = (sql) => (dir) => new Database(join(dir, "shop.db")).exec(`PRAGMA synchronous = OFF; ${sql}`).close();
const SHOP = `CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT COLLATE NOCASE, updated_at TEXT DEFAULT CURRENT_TIMESTAMP);
  INSERT INTO orders VALUES (1, 'open', 't'), (2, 'open', 't');`;

test("rows change by key, with ignored fields left out and the fields that the database fills named", async () => {
  const sql =
    "UPDATE orders SET updated_at = 'u'; UPDATE orders SET status = 'OPEN' WHERE id = 1; INSERT INTO orders (status) VALUES ('new')";
  expect(await changesAfter(run(SHOP), run(sql), { ignore: ["row:shop.db/orders/*#updated_at"] })).toEqual([
    {
      target: "row:shop.db/orders/1",
      op: "changed",
      before: { id: 1, status: "open" },
      after: { id: 1, status: "OPEN" },
    },
    { target: "row:shop.db/orders/3", op: "added", after: { id: 3, status: "new" }, made: ["id", "updated_at"] },
  ]);
});

test("a WAL that its server still holds is read, and nothing is written beside the original", async () => {
  let held;
  let world;
  const seed = (dir) => {
    world = dir;
    run(`PRAGMA journal_mode = WAL; ${SHOP}`)(dir);
  };
  const changes = await changesAfter(seed, (dir) => {
    held = new Database(join(dir, "shop.db")).exec(
      "PRAGMA locking_mode = EXCLUSIVE; DELETE FROM orders WHERE id = 2; BEGIN; DELETE FROM orders",
    );
  });
  held.close();
  expect(brief(changes)).toEqual(["removed row:shop.db/orders/2"]);
  expect(readdirSync(world)).toEqual(["shop.db"]);
});

test("a schema is compared by meaning, not by the spelling of its SQL", async () => {
  const made = (sql) => changesAfter(run(SHOP), run(sql));
  const plain = await made(
    "CREATE TABLE notes (id INTEGER PRIMARY KEY, n INT NOT NULL CHECK (n > 0), t TEXT UNIQUE); CREATE INDEX by_n ON notes (n)",
  );
  const other = `create table if not exists "notes" ( -- ours
    [id] integer not null, t varchar(20), n bigint not null, primary key (id), unique (t), check("n">0)); create index "by_n" on notes(n asc)`;
  expect(await made(other)).toEqual(plain);
  expect(plain).toMatchObject([
    { target: "table:shop.db/notes", after: { key: ["id"], checks: ["n > 0"], unique: ["t"] } },
  ]);
  expect(brief(await made("ALTER TABLE orders ADD COLUMN note TEXT DEFAULT 'none'; VACUUM"))).toEqual([
    "changed table:shop.db/orders",
  ]);
  expect(brief(await made("DROP TABLE orders; CREATE VIEW v AS SELECT 1"))).toEqual([
    "removed row:shop.db/orders/1",
    "removed row:shop.db/orders/2",
    "removed table:shop.db/orders",
    "added table:shop.db/v",
  ]);
});

test("long integers, blobs, odd names and full-text tables are kept as they are", async () => {
  const seed = run(
    `CREATE TABLE "a""/b" (x, y, z, PRIMARY KEY (x, y)) WITHOUT ROWID; CREATE VIRTUAL TABLE words USING fts5(text)`,
  );
  const changes = await changesAfter(
    seed,
    run(`INSERT INTO "a""/b" VALUES ('p,q', 9007199254740993, x'00'); INSERT INTO words VALUES ('hi')`),
  );
  expect(changes.map(({ target }) => target)).toEqual([
    'row:shop.db/a"%2Fb/p%2Cq,9007199254740993',
    expect.stringMatching(/words\/~/),
  ]);
  expect(stringifyJson(changes[0].after)).toMatch(/"y":9007199254740993,"z":\{"size":1,/);
});

test("a database that is deleted loses its rows, and one that is overwritten is a changed file", async () => {
  expect(await changesAfter(run(SHOP), (dir) => rmSync(join(dir, "shop.db")))).toHaveLength(3);
  expect(brief(await changesAfter(run(SHOP), (dir) => writeFileSync(join(dir, "shop.db"), "oops")))).toEqual([
    "changed file:shop.db",
  ]);
});

test("a change to very many rows is one change, which is the same by any route", async () => {
  const seed = run(
    "CREATE TABLE t (id INTEGER PRIMARY KEY, n); WITH RECURSIVE i(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM i LIMIT 10001) INSERT INTO t SELECT n, 0 FROM i",
  );
  const first = await changesAfter(seed, run("UPDATE t SET n = 1"));
  expect(first).toEqual([
    {
      target: "row:shop.db/t/*",
      op: "changed",
      before: { rows: 10_001 },
      after: { rows: 10_001, digest: expect.any(String) },
    },
  ]);
  expect(await changesAfter(seed, run("REPLACE INTO t SELECT id, 1 FROM t"))).toEqual(first);
  expect(await changesAfter(seed, run("UPDATE t SET n = 1 + (id = 5)"))).not.toEqual(first);
});

test("for random statements, with and without a key, the changes equal a plain comparison of the rows", async () => {
  const small = fc.integer({ min: 0, max: 3 });
  const statement = fc
    .tuple(fc.constantFrom("keyed", "loose"), small, small, small)
    .map(
      ([table, kind, a, b]) =>
        [
          `INSERT OR REPLACE INTO ${table} VALUES (${a}, ${b || "NULL"})`,
          `INSERT OR IGNORE INTO ${table} VALUES (${a}, ${b})`,
          `UPDATE ${table} SET b = ${b} WHERE a >= ${a}`,
          `DELETE FROM ${table} WHERE a = ${a}; VACUUM`,
        ][kind],
    );
  const script = fc.array(statement, { maxLength: 8, size: "max" }).map((all) => all.join(";"));
  const rowsIn = (dir) => {
    const db = new Database(join(dir, "shop.db"));
    const rows = ["keyed", "loose"].flatMap((table) =>
      db
        .prepare(`SELECT * FROM ${table}`)
        .all()
        .map((row) => `${table} ${JSON.stringify(row)}`),
    );
    db.close();
    return rows;
  };
  const less = (rows, others) =>
    others.reduce((left, row) => (left.includes(row) ? left.toSpliced(left.indexOf(row), 1) : left), rows).sort();
  const property = fc.asyncProperty(script, script, async (seed, writes) => {
    let before;
    let after;
    const changes = await changesAfter(
      run(`CREATE TABLE keyed (a INTEGER PRIMARY KEY, b); CREATE TABLE loose (a, b); ${seed}`),
      (dir) => {
        before = rowsIn(dir);
        run(writes)(dir);
        after = rowsIn(dir);
      },
    );
    const side = (name) =>
      changes
        .flatMap((change) => (change[name] ? `${change.target.split("/")[1]} ${JSON.stringify(change[name])}` : []))
        .sort();
    expect([side("before"), side("after")]).toEqual([less(before, after), less(after, before)]);
  });
  await fc.assert(property, { seed: 14, numRuns: 40 });
});
