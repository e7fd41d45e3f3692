import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { contents, scriptedAgent } from "../../eval/harness/sales-suite.ts";
import { listen } from "../../fixtures/sdk-server/listen.js";
import { brief, changesAfter, writeFiles } from "../../suite/state/sandboxed.ts";
import { BARE_ENV, jsonLines, reprise, shownCalls } from "../../support/cli.ts";
import { BIN, FILESYSTEM_SERVER, MEMORY_SERVER, ROOT, scratch } from "../../support/paths.ts";
import { startCluster } from "../postgres-cluster.ts";
import { pythonEnvironment } from "../python.ts";
import { suiteOf } from "./live-then-replay.ts";

const modules = (path) => join(ROOT, "test/e2e/node_modules", path);
const node = (...args) => ({ command: process.execPath, args });
const WHO = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "t@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "t@example.com",
};
const ORDERS =
  "CREATE TABLE orders (id INTEGER PRIMARY KEY, status text); INSERT INTO orders VALUES (1, 'open'), (2, 'open'), (3, 'open'), (4, 'open')";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
  cluster.ask("postgres", "CREATE DATABASE shop");
  cluster.ask("shop", ORDERS);
});
afterAll(() => cluster.remove());

const database = () => ({
  setup: cluster.psql("postgres", "CREATE DATABASE ${sandbox_id} TEMPLATE shop"),
  teardown: cluster.psql("postgres", "DROP DATABASE IF EXISTS ${sandbox_id} WITH (FORCE)"),
  state: { shop: { postgres: `${cluster.url}/\${sandbox_id}` } },
});
const postgresServer = () =>
  node(modules("enhanced-postgres-mcp-server/dist/index.js"), `${cluster.url}/\${sandbox_id}`);
const sandboxDatabases = () =>
  cluster.ask("postgres", "SELECT count(*) FROM pg_database WHERE datname LIKE 'reprise%'");
const TASK = {
  task_id: "job",
  prompt: "Work in ${workdir}",
  checkpoints: [{ kind: "change", target: "row:shop/orders/*", op: "changed" }],
};

async function run(suite, plan, ...flags) {
  const out = join(scratch(), "run");
  const { code, stderr } = await reprise(["run", suite, "--out", out, "--agent", scriptedAgent(plan), ...flags]);
  expect(code, stderr).toBe(0);
  return { out, changes: jsonLines((await reprise(["show", out, "--changes", "--json"])).stdout) };
}

test("one attempt uses five real local servers beside a replayed one that is gone, and its changes are those made", async () => {
  const [python, remote] = await Promise.all([
    pythonEnvironment(join(ROOT, "test/e2e/requirements-sqlite.txt")),
    listen(),
  ]);
  const gitEnv = {
    ...WHO,
    GIT_BASE_DIR: "${workdir}/shop",
    HOME: "${workdir}",
    LOGS_DIR: "${workdir}/logs",
    MCP_TRANSPORT_TYPE: "stdio",
    GIT_SIGN_COMMITS: "false",
  };
  const servers = {
    fs: node(FILESYSTEM_SERVER, "${workdir}"),
    memory: { ...node(MEMORY_SERVER), env: { MEMORY_FILE_PATH: "${workdir}/memory.jsonl" } },
    git: { ...node(modules("@cyanheads/git-mcp-server/dist/index.js")), cwd: "${workdir}/shop", env: gitEnv },
    lite: { command: join(python, "mcp-server-sqlite"), args: ["--db-path", "${workdir}/shop.db"] },
    pg: postgresServer(),
    web: { url: `${remote.url}/mcp` },
  };
  const seedGit =
    'git -C "$0" init -qb main && git -C "$0" add . && git -C "$0" -c user.name=Test -c user.email=t@example.com commit -qm First && exec "$@"';
  const sandbox = {
    ...database(),
    setup: ["sh", "-c", seedGit, "${workdir}/shop", ...database().setup],
    copy: "world",
    ignore: ["logs/**"],
    local: ["fs", "memory", "git", "lite", "pg"],
  };
  const suite = suiteOf({ servers, sandbox }, TASK);
  writeFiles(join(suite, "world"), { "shop/price.txt": "10\n" });
  new Database(join(suite, "world/shop.db")).exec(`PRAGMA journal_mode = WAL; ${ORDERS}`).close();

  const ask = ["web__test_simple_text", {}];
  await run(suite, { job: [ask] }, "--mode", "record", "-k", "1");
  await remote.close();
  const cassette = readFileSync(join(suite, "suite.cassette"));
  const job = [
    ["fs__edit_file", { path: "@/shop/price.txt", edits: [{ oldText: "10", newText: "12" }] }],
    ask,
    ["git__git_add", { path: "@/shop", paths: ["price.txt"] }],
    ["git__git_commit", { path: "@/shop", message: "Raise the price" }],
    ["memory__create_entities", { entities: [{ name: "Price", entityType: "fact", observations: ["is 12"] }] }],
    ["lite__write_query", { query: "delete from orders where id = 2" }],
    ["pg__execute", { sql: "update orders set status='refunded' where id=3;" }],
  ];
  const { out, changes } = await run(suite, { job }, "-k", "1");

  expect((await shownCalls(out)).map(({ server, served }) => `${server} ${served}`)).toEqual([
    "fs live",
    "web exact",
    "git live",
    "git live",
    "memory live",
    "lite live",
    "pg live",
  ]);
  expect(changes).toMatchObject([
    { op: "changed", target: "file:shop/price.txt", before: "10\n", after: "12\n" },
    { op: "changed", target: "git:shop/branch/main" },
    {
      op: "added",
      target: "git:shop/commit/main/1",
      after: { message: "Raise the price", files: { "price.txt": "changed" } },
    },
    { op: "added", target: "record:memory.jsonl/Price", after: { observations: ["is 12"] } },
    { op: "removed", target: "row:shop.db/orders/2", before: { id: 2, status: "open" } },
    {
      op: "changed",
      target: "row:shop/orders/3",
      before: { id: 3, status: "open" },
      after: { id: 3, status: "refunded" },
    },
  ]);
  expect(contents(out).attempts).toMatchObject([{ verdict: "pass", faithful: true }]);
  expect(readFileSync(join(suite, "suite.cassette")).equals(cassette)).toBe(true);
});

const twoServers = () =>
  suiteOf(
    {
      servers: { fs: node(FILESYSTEM_SERVER, "${workdir}"), pg: postgresServer() },
      sandbox: { ...database(), local: ["fs", "pg"] },
    },
    TASK,
  );

test("four jobs at once never see each other's sandbox", async () => {
  const ids = [1, 2, 3, 4];
  const steps = (id) => [
    ["fs__write_file", { path: `@/${id}.txt`, content: "mine" }],
    ["pg__execute", { sql: `UPDATE orders SET status = 'mine' WHERE id = ${id}` }],
    ["pg__query", { sql: "SELECT pg_sleep(2)" }],
    ["fs__list_directory", { path: "@/" }],
  ];
  const { out, changes } = await run(
    twoServers(),
    Object.fromEntries(ids.map((id) => [`job#${id}`, steps(id)])),
    "-k",
    "4",
    "--jobs",
    "4",
  );
  expect(changes.map(({ take, target }) => `${take} ${target}`).sort()).toEqual(
    ids.flatMap((id) => [`job#${id} file:${id}.txt`, `job#${id} row:shop/orders/${id}`]),
  );
  const listings = (await shownCalls(out)).filter(({ tool }) => tool === "list_directory");
  expect(listings.map(({ take, result }) => `${take} ${result.content[0].text}`).sort()).toEqual(
    ids.map((id) => `job#${id} [FILE] ${id}.txt`),
  );
});

test("a killed run leaves no server, folder or database behind after the next one", async () => {
  const [suite, temporary, hang] = [twoServers(), scratch(), join(scratch(), "hanging")];
  const plan = { job: [["pg__execute", { sql: "UPDATE orders SET status = 'x'" }], { hang }] };
  const args = ["run", suite, "-k", "1", "--out", join(scratch(), "run"), "--agent", scriptedAgent(plan)];
  const child = spawn(process.execPath, [BIN, ...args], { env: { ...BARE_ENV, TMPDIR: temporary }, stdio: "ignore" });
  await expect.poll(() => existsSync(hang)).toBe(true);
  const id = JSON.parse(readFileSync(hang, "utf8")).folder.split("/").at(-1);
  const servers = () =>
    readdirSync("/proc").filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(id);
      } catch {
        return false;
      }
    });
  expect(servers().length).toBeGreaterThanOrEqual(2);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(sandboxDatabases()).toBe("1");

  expect((await reprise(args, { env: { TMPDIR: temporary } })).code).toBe(0);
  expect([
    servers(),
    sandboxDatabases(),
    readdirSync(join(temporary, `reprise-sandboxes-${process.getuid()}`)),
  ]).toEqual([[], "0", []]);
});

const inPostgres = (seed, sql, ignore = []) => {
  const sandbox = {
    ...database(),
    ignore,
    setup: [
      "sh",
      "-c",
      '"$0" -Xq "$1/postgres" -c "CREATE DATABASE $2" && "$0" -Xq -v ON_ERROR_STOP=1 "$1/$2" -c "$3"',
      join(cluster.bin, "psql"),
      cluster.url,
      "${sandbox_id}",
      seed,
    ],
  };
  return changesAfter({}, (_, { id }) => (typeof sql === "function" ? sql(id) : cluster.ask(id, sql)), sandbox);
};

test("PostgreSQL: schemas by meaning, keys that it makes, other schemas, odd values and bulk changes", async () => {
  const seed = `${ORDERS}; CREATE SCHEMA "Odd"; CREATE TABLE "Odd".t (t json, n numeric, at timestamptz); CREATE TABLE big AS SELECT generate_series(1, 60000) AS n;
    CREATE TABLE notes (id serial PRIMARY KEY, text text, made timestamptz DEFAULT now())`;
  const changes = await inPostgres(
    seed,
    `ALTER TABLE orders ADD COLUMN paid boolean DEFAULT false; UPDATE orders SET paid = true WHERE id = 1;
    INSERT INTO "Odd".t VALUES (E'{"a":\\n1}', 12345678901234567890.5, '2026-01-01 01:00+01'); UPDATE big SET n = -n WHERE n > 1000;
    INSERT INTO notes (text) VALUES ('hi'); CREATE FUNCTION one() RETURNS int AS 'SELECT 1' LANGUAGE sql`,
    ["row:shop/notes/*#made"],
  );
  expect(changes).toMatchObject([
    { op: "added", after: { t: { a: 1 }, n: { text: "12345678901234567890.5" }, at: "2026-01-01T00:00:00+00:00" } },
    { target: "row:shop/big/*", after: { rows: 60_000 } },
    { target: "row:shop/notes/1", after: { id: 1, text: "hi" }, made: ["id", "made"] },
    { target: "row:shop/orders/1", before: { paid: false }, after: { paid: true } },
    { target: "table:shop/one()", op: "added" },
    { target: "table:shop/orders", after: { columns: { paid: { type: "boolean", default: "false" } } } },
  ]);
  expect(
    await inPostgres(seed, (id) => ["VACUUM FULL", "UPDATE orders SET id = id"].map((sql) => cluster.ask(id, sql))),
  ).toEqual([]);
  expect(
    brief(await inPostgres(ORDERS, "TRUNCATE orders; INSERT INTO orders VALUES (1, 'open'), (2, 'open'), (3, 'open')")),
  ).toEqual(["removed row:shop/orders/4"]);
  expect(await inPostgres(ORDERS, "create table t (b int4 not null, a varchar, primary key (b))")).toEqual(
    await inPostgres(ORDERS, 'CREATE TABLE "t" (a character varying, b integer PRIMARY KEY)'),
  );
  await expect(changesAfter({}, () => {}, { state: { shop: { postgres: `${cluster.url}/absent` } } })).rejects.toThrow(
    /state of "shop".*"absent" does not exist/,
  );
});

test("PostgreSQL: odd texts, arrays and the rows of a dropped table keep their values", async () => {
  const texts = ['a,"b" (c)\\', "", null, " ", '""'];
  const odd = await inPostgres(
    "CREATE TABLE t (id int PRIMARY KEY, t text, list int[])",
    `INSERT INTO t SELECT n, value #>> '{}', '{1,2}' FROM json_array_elements('${JSON.stringify(texts)}') WITH ORDINALITY AS j(value, n)`,
  );
  expect(odd.map(({ after }) => [after.t, after.list])).toEqual(texts.map((text) => [text, [1, 2]]));
  expect((await inPostgres(ORDERS, "DROP TABLE orders"))[0].before).toEqual({ id: 1, status: "open" });
});

test("PostgreSQL: for random statements, the changes equal a plain comparison of the rows", async () => {
  const seed = "CREATE TABLE t (a int, b int); INSERT INTO t SELECT n % 9000, 0 FROM generate_series(1, 40000) n";
  const statement = fc
    .tuple(fc.nat(3), fc.nat(9000), fc.nat(2))
    .map(
      ([kind, a, b]) =>
        [
          `INSERT INTO t VALUES (${a}, ${b})`,
          `UPDATE t SET b = ${b} WHERE a = ${a}`,
          `DELETE FROM t WHERE a BETWEEN ${a} AND ${a + b}`,
          "VACUUM t",
        ][kind],
    );
  const property = fc.asyncProperty(fc.array(statement, { minLength: 3, maxLength: 8 }), async (statements) => {
    const counts = new Map();
    const tally = (rows, sign) => {
      for (const row of rows) counts.set(row, (counts.get(row) ?? 0) + sign);
    };
    const changes = await inPostgres(seed, (id) => {
      tally(cluster.ask(id, "SELECT * FROM t").split("\n"), 1);
      for (const sql of statements) cluster.ask(id, sql);
      tally(cluster.ask(id, "SELECT * FROM t").split("\n"), -1);
    });
    const listed = (side) =>
      changes.flatMap((change) => (change[side] ? `${change[side].a}|${change[side].b}` : [])).sort();
    const plain = (sign) => [...counts].flatMap(([row, count]) => Array(Math.max(0, sign * count)).fill(row)).sort();
    expect([listed("before"), listed("after")]).toEqual([plain(1), plain(-1)]);
  });
  await fc.assert(property, { seed: 14, numRuns: 6 });
});
