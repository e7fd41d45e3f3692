import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { exportSource } from "../../../src/authoring/export/export.ts";
import { redact } from "../../../src/authoring/redact/redact.ts";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { changesIn } from "../../../src/cassette/changes.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { openStage } from "../../../src/stage/open-stage.ts";
import { openSource } from "../../../src/suite/pack/open-source.ts";
import { loadSuite } from "../../../src/suite/suite.ts";
import { filesIn, packed, shopSuite, writeFiles } from "../../suite/pack/packing.ts";
import { FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";

const KEY = "q7Zk2Wv9XbT4mJc8Rf3LyH6d";
const redacted = async (suite, options?) => redact(await openSource(suite), options);

test("whatever pack refuses in a recording, redact removes, and pack and export then take", async () => {
  const texts = [
    "postgres://postgres:postgres@localhost/shop",
    "mysql://root:root@db/shop and mongodb+srv://a1:b2c3d4@cluster.shop.test/x",
    `https://deploy:${KEY}1@git.shop.test/shop.git`,
    `Host=db;Password=${KEY}2;Port=1`,
    btoa("url: postgres://admin:admin1@localhost:5432/shop"),
    JSON.stringify({ url: "postgresql://shop:sh0p@localhost/shop", client_secret: `${KEY}3` }),
  ];
  const suite = shopSuite({ "world/notes.txt": texts.join("\n") }, (take) => {
    for (const text of texts) take.call("get", { password: "hunter2-of-mine" }, text);
  });
  await expect(packed(suite)).rejects.toThrow("holds secrets");
  await redacted(suite);
  expect(Object.values(filesIn(suite)).join()).not.toMatch(/q7Zk|postgres:postgres|hunter2|sh0p/);
  await packed(suite);
  for (const format of ["jsonl", "dmcp"])
    await exportSource(format, await openSource(suite), { out: join(scratch(), "out") });
  expect((await redacted(suite)).secrets.size).toBe(0);
});

const CONFIG = (more = "") => `# Mine
servers:
  s:
    command: server
    args: [--user, postgres, --password, postgres, "postgres://me:me@db/\${sandbox_id}"] # as shipped
    env: &shared
      REGION: eu-west-1
      SHOP: 023e105f4ecef8ad9ca31a8372d0c353
      TENANT_ID: 72f1c0de-86f1-41af-91ab-2d7cd0aa0b47
  t: { command: server, env: *shared }
sandbox:
  state: { db: { postgres: "postgresql://me:${KEY}@db/\${sandbox_id}" } }
${more}`;

test("a config is packed only without secrets and random values, which redact makes variables", async () => {
  const suite = shopSuite({ "reprise.yaml": CONFIG() }, (take) =>
    take.call("get", {}, "023e105f4ecef8ad9ca31a8372d0c353 72f1c0de-86f1-41af-91ab-2d7cd0aa0b47"),
  );
  const { message } = await packed(suite).catch((error) => error);
  for (const hit of ["s.args[3]: a secret", "s.args[4]: a secret", "s.env.SHOP: looks random", "db.postgres: a secret"])
    expect(message).toContain(hit);
  expect(message).not.toMatch(/q7Zk|023e1/);

  expect([...(await redacted(suite)).variables]).toEqual(["SHOP", "TENANT_ID", "PASSWORD", "ARG_5", "POSTGRES"]);
  expect(readFileSync(join(suite, "reprise.yaml"), "utf8")).toMatch(/^# Mine\n.*# as shipped/s);
  expect(readFileSync(join(suite, "suite.cassette"), "latin1")).toContain("${secret:SHOP} 72f1c0de-");
  expect(Object.fromEntries((await packed(suite)).literals)).toEqual({
    "servers.s.command": "server",
    "servers.s.env.REGION": "eu-west-1",
    "servers.s.args": "--user postgres --password ${env:PASSWORD} postgres://me:${env:ARG_5}@db/${sandbox_id}",
    "servers.t.command": "server",
    "servers.t.env.REGION": "eu-west-1",
    "sandbox.state.db.postgres": "postgresql://me:${env:POSTGRES}@db/${sandbox_id}",
  });
});

test("redact.keep lets a random value ship", async () => {
  const suite = shopSuite({ "reprise.yaml": CONFIG("redact: { keep: [SHOP, TENANT_ID] }") });
  await redacted(suite);
  expect((await packed(suite)).literals).toContainEqual(["servers.s.env.SHOP", "023e105f4ecef8ad9ca31a8372d0c353"]);
});

test("the rows of a SQLite file are rewritten, with its index of words, and no trigger fires", async () => {
  const suite = shopSuite({ "world/keep": "" });
  const path = join(suite, "world/shop.db");
  const db = new Database(path);
  db.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE person (mail TEXT PRIMARY KEY, note TEXT, edits INTEGER);
    CREATE VIRTUAL TABLE words USING fts5(body);
    INSERT INTO person VALUES ('odile@brasswork.test', '${"x ".repeat(4000)}api_key=${KEY}', 0);
    INSERT INTO words VALUES ('Marchbanks called');
    CREATE TRIGGER counted AFTER UPDATE OF note ON person BEGIN UPDATE person SET edits = edits + 1; END`);
  db.close();
  await expect(packed(suite)).rejects.toThrow("world/shop.db: api_key");
  const done = await redacted(suite, { personal: { names: ["Odile Marchbanks"] } });
  expect([done.changed, done.uncleaned]).toEqual([["world/shop.db"], []]);
  expect(readFileSync(path, "latin1")).not.toMatch(/q7Zk|odile|marchbanks/i);
  await packed(suite);
  const after = new Database(path);
  onTestFinished(() => after.close());
  expect(after.prepare("SELECT mail, edits FROM person").all()).toEqual([
    { mail: "person1@domain1.example", edits: 0 },
  ]);
  expect(after.prepare("UPDATE person SET note = ''").run() && after.prepare("SELECT edits FROM person").get()).toEqual(
    { edits: 1 },
  );
});

test("changes, change checkpoints and answers are redacted alike, and the task passes on the local server as before", async () => {
  const [mail, phone] = ["odile@brasswork.test", "415-555-0132"];
  const card = `Odile Marchbanks ${mail} ${phone} api_key=${KEY}`;
  const suite = writeFiles(scratch(), {
    "reprise.yaml": {
      servers: { fs: { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] } },
      sandbox: { copy: "world", local: ["fs"] },
    },
    "world/card.txt": card,
    "tasks/copy.json": {
      task_id: "copy",
      prompt: "File the card in ${workdir}.",
      checkpoints: [
        { kind: "change", target: `file:${mail}.txt`, op: "added", after: { contains_all: ["Odile Marchbanks", KEY] } },
        { kind: "change", target: `file:paid/${phone}.txt`, op: "added" },
      ],
      nothing_else: true,
      answer: [mail, phone],
    },
    "world/paid/old.txt": "",
  });
  const attempt = async (mode) => {
    const stage = await openStage({ source: suite, mode });
    const take = await stage.openTake({ taskId: "copy" });
    const caller = await Caller.connect(take.dial("fs"));
    const { result } = await caller.callTool("read_text_file", { path: `${take.workdir}/card.txt` });
    const content = result.content[0].text;
    const [, , address, number] = content.split(" ");
    for (const name of [address, `paid/${number}`])
      await caller.callTool("write_file", { path: `${take.workdir}/${name}.txt`, content });
    await caller.close();
    const verdict = await take.end({ answer: `ANSWER: ${address} and ${number}` });
    await stage.close();
    return verdict;
  };
  expect(await attempt("record")).toMatchObject({ verdict: "pass" });
  expect((await redacted(suite, { personal: { names: ["Odile Marchbanks"] } })).broken).toEqual([]);
  expect(Object.values(filesIn(suite)).join()).not.toMatch(/q7Zk|odile|555-0132/i);
  const { changes } = readCassette(join(suite, "suite.cassette"), (cassette) =>
    changesIn(cassette.events([...cassette.takes()][0])),
  );
  expect(changes.map(({ target }) => target)).toEqual([
    "file:paid/415-000-0001.txt",
    "file:person1@domain1.example.txt",
  ]);
  expect((await loadSuite(suite)).tasks[0].answer).toEqual(["person1@domain1.example", "415-000-0001"]);
  expect(await attempt("replay")).toMatchObject({ verdict: "pass" });
  await packed(suite);
});
