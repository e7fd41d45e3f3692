/**
 * Files that release 0.1.0 wrote, which every later one must open. They are never made anew: a new format version gets
 * a folder of its own. A scripted agent read a note and added eggs to it; in the run's second attempt it only read.
 */

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { beforeEach, expect, test } from "vitest";
import { readCassette } from "../src/cassette/cassette-reader.ts";
import { writeCassette } from "../src/cassette/cassette-writer.ts";
import { isFaithful, isGap } from "../src/mcp/wire/served.ts";
import { jsonLines, reprise } from "./support/cli.ts";
import { ROOT, scratch } from "./support/paths.ts";

const said = (text) => ({ content: [{ type: "text", text }] });
const NOTE = said("milk\nShared with key ${secret:NOTES_TOKEN}");
const callsIn = (folder) => [
  { tool: "read_note", arguments: { path: `${folder}/todo.txt` }, result: NOTE },
  {
    tool: "write_note",
    arguments: { path: `${folder}/todo.txt`, text: "milk, eggs" },
    result: said(`Wrote ${folder}/todo.txt`),
  },
];

let cwd;
// A later version may migrate what it opens.
beforeEach(() => {
  cwd = scratch();
  cpSync(join(ROOT, "test/fixtures/format-1"), cwd, { recursive: true });
});

async function output(command, { code = 0, input = "" } = {}) {
  const ended = await reprise(command.split(" "), { cwd, input });
  expect(ended.code, ended.stderr).toBe(code);
  return ended.stdout;
}

const lines = async (command, options?) => jsonLines(await output(command, options));
const calls = async (file) => (await lines(`show ${file} --json`)).filter(({ method }) => method === "tools/call");
const agentOf = async (run) => JSON.parse(await output(`report ${run} --format json`)).agents[0];

test("the cassette shows its calls, with the secret and the folder as placeholders", async () => {
  expect(await calls("notes.cassette")).toMatchObject(
    callsIn("${workdir}").map((call) => ({ ...call, take: "eggs#1", server: "notes", served: "live" })),
  );
});

test("the cassette replays exactly in another folder, and the log passes a task", async () => {
  const wanted = callsIn("/elsewhere");
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const input = [
    { method: "initialize", params: hello },
    ...wanted.map((call) => ({ method: "tools/call", params: { name: call.tool, arguments: call.arguments } })),
  ]
    .map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`)
    .join("");
  const answers = await lines("replay notes.cassette --workdir /elsewhere --log log.cassette", { input });
  expect(answers.slice(1).map(({ result }) => result)).toEqual(wanted.map(({ result }) => result));
  expect((await calls("log.cassette")).map(({ served }) => served)).toEqual(["exact", "exact"]);

  const equivalence_set = [{ server_id: "notes", tool_name: "write_note" }];
  const task = { task_id: "eggs", prompt: "Add eggs.", checkpoints: [{ kind: "tool_effect", equivalence_set }] };
  writeFileSync(join(cwd, "task.json"), JSON.stringify(task));
  expect(await lines("check log.cassette --task task.json --json")).toMatchObject([{ verdict: "pass" }]);
});

test("the run is reported, and its log is shown", async () => {
  expect(await agentOf("run")).toMatchObject({
    agent: "scripted",
    tasks: 1,
    k: 2,
    pass_at_1: 0.5,
    pass_at_k: 1,
    pass_hat_k: 0,
    faithful: 1,
    calls: 3,
    verdicts: { pass: 1, fail: 1, inconclusive: 0, error: 0, missing: 0 },
  });
  expect((await calls("run/run.cassette")).map(({ take, tool, served }) => [take, tool, served])).toEqual([
    ["eggs#1", "read_note", "exact"],
    ["eggs#1", "write_note", "exact"],
    ["eggs#2", "read_note", "exact"],
  ]);
});

test("the pack unpacks to its files and its cassette, and its task scores the other two", async () => {
  await output("unpack notes.pack --out suite");
  expect(readFileSync(join(cwd, "suite/world/todo.txt"), "utf8")).toBe("milk");
  expect(await calls("suite/suite.cassette")).toEqual(await calls("notes.cassette"));
  const checked = async (log, code) =>
    (await lines(`check ${log} --task suite/tasks --json`, { code })).map(({ take, verdict, checkpoints }) => [
      take,
      verdict,
      checkpoints.map(({ passed }) => passed),
    ]);
  const passing = ["eggs#1", "pass", [true, true, true]];
  expect(await checked("notes.cassette", 0)).toEqual([passing]);
  expect(await checked("run/run.cassette", 1)).toEqual([passing, ["eggs#2", "fail", [true, false, null]]]);
});

test("the pack runs offline, with its verifier's recorded outcome", async () => {
  await output("run notes.pack --reference -k 2 --out again");
  expect(await agentOf("again")).toMatchObject({ tasks: 1, k: 2, pass_hat_k: 1, faithful: 1, calls: 4 });
});

test("reading changes no byte, and a writer migrates the file and loses nothing", async () => {
  const path = join(cwd, "notes.cassette");
  const inspect = (sql) => {
    const db = new Database(path, { readonly: true });
    const rows = db.prepare(sql).all();
    db.close();
    return rows;
  };
  const everything = () => ["take", "connection", "message"].map((table) => inspect(`SELECT * FROM ${table}`));
  const [bytes, rows] = [readFileSync(path), everything()];
  await output("show notes.cassette --changes");
  expect(readFileSync(path).equals(bytes)).toBe(true);
  expect(inspect("PRAGMA user_version")).toEqual([{ user_version: 1 }]);
  writeCassette(path, () => {});
  expect(inspect("PRAGMA user_version")).toEqual([{ user_version: 2 }]);
  expect(everything()).toEqual(rows);
});

test("a served code that a later release adds is not faithful", () => {
  const path = join(cwd, "notes.cassette");
  new Database(path).exec("UPDATE message SET served = 99 WHERE served NOT NULL").close();
  const { exchanges } = readCassette(path, (cassette) => cassette.takeLog(cassette.take("eggs#1")));
  expect(exchanges.map(({ served }) => [isFaithful(served), isGap(served)])).toEqual(Array(4).fill([false, true]));
});

test("the signature of a pack of version 1 still holds", async () => {
  cpSync(join(ROOT, "test/fixtures/format-1-signed.pack"), join(cwd, "signed.pack"));
  expect(await output("unpack signed.pack --check")).toMatch(/signed by +f67ac1b23f3b/);
});
