import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCassette } from "../../src/cassette/cassette-reader.ts";
import { writeCassette } from "../../src/cassette/cassette-writer.ts";
import { otherOrders } from "../../src/live/other-orders.ts";
import { widen } from "../../src/live/widen.ts";
import { requestBytes } from "../../src/mcp/wire/message.ts";
import { loadConfig } from "../../src/suite/config/config.ts";
import { jsonLines, reprise } from "../support/cli.ts";
import { makeSuite, notesServer, recordTake, replayed, type Step, takesOf } from "../support/live-suite.ts";
import { notesSuite, toolsIn } from "../support/notes-suite.ts";
import { FILESYSTEM_SERVER, scratch } from "../support/paths.ts";

const put = (server: string, id: string, value: string): Step => [`${server}.put_note`, { id, value }];
const get = (server: string, id: string, more = {}): Step => [`${server}.get_note`, { id, ...more }];

test("records revealed targets, variants, resources, real errors, and the writes in other orders or left out", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [put("own", "a", "one"), put("own", "a", "two")]);
  await widen(suite);

  expect(
    await replayed(suite, [get("own", "b", { style: "loud" }), ["own.get_note", { id: 7 }], ["own.read_size"]]),
  ).toEqual(["exact: BETA", expect.stringMatching(/^rejected/), "exact: 2"]);
  expect(
    await replayed(suite, [put("own", "a", "two"), get("own", "a"), put("own", "a", "one"), get("own", "a")]),
  ).toEqual(["exact: Saved a", "exact: two", "exact: Saved a", "exact: one"]);
  const uris = readCassette(suite.cassette, (cassette) =>
    [...cassette.takes()].flatMap((take) => [...cassette.exchanges(take)].map(({ params }) => params.uri)),
  );
  expect(uris).toContain("note://b");
});

test("a server that nothing resets gets only declared reads, filed after the take's writes", async () => {
  const suite = await notesSuite();
  const writes: Step[] = [put("shared", "z", "zed"), ["shared.get_and_count"]];
  await recordTake(suite, [put("own", "c", "sea"), ["shared.read_size"], ...writes, get("shared", "z")]);
  suite.forget();
  expect(await widen(suite)).toMatchObject({ moved: [], skipped: [] });

  expect(toolsIn(suite.reached("shared"))).toEqual(["get_note", "list_notes"]);
  expect(toolsIn(suite.reached("own"))).toContain("put_note");
  expect((await replayed(suite, [...writes, get("shared", "y")])).at(-1)).toBe("exact: why");
  expect(await replayed(suite, [["shared.list_notes"], get("shared", "z")])).toEqual(["miss", "miss"]);
});

test("a tool that has stopped being a read since the recording is not sent either", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [["shared.list_notes"], get("shared", "x")]);
  suite.forget();
  suite.release("get-writes");
  await widen({ ...suite, config: await loadConfig(suite.dir) });
  expect(toolsIn(suite.reached("shared"))).toEqual(["list_notes"]);
});

test("sharing state with a server that nothing resets keeps writes from a sandboxed one too", async () => {
  const suite = await notesSuite({ shared_state: [["own", "shared"]] });
  await recordTake(suite, [put("own", "c", "sea"), get("shared", "x")]);
  suite.forget();
  await widen(suite);
  expect(toolsIn([...suite.reached("own"), ...suite.reached("shared")])).toEqual(["get_note", "list_notes"]);
});

test("answers of a server that has moved on form one new world, however often it is widened", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("shared", "x")], { list: false });
  suite.setShared({ x: "changed", y: "why" });
  expect((await widen(suite)).moved).toEqual([
    { take: "take-1", reason: "shared.get_note no longer answers as it did" },
  ]);
  expect(await replayed(suite, [get("shared", "x"), get("shared", "y")])).toEqual(["exact: ex", "approximate: why"]);
  expect((await widen(suite)).recorded).toBe(0);
});

test("a take is left alone once its sandbox's files have changed", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("own", "a")]);
  writeFileSync(join(suite.dir, "world/notes.json"), '{"a": "alpha", "b": "other"}');
  const { code, stderr } = await reprise(["widen", suite.dir]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("files or hooks have changed")]);
  expect(takesOf(suite.cassette)).toHaveLength(1);
});

test("a take recorded outside the sandbox is widened if the sandbox reproduces it", async () => {
  const suite = await notesSuite();
  const file = join(scratch(), "notes.json");
  copyFileSync(join(suite.dir, "world/notes.json"), file);
  const plain = await makeSuite({ servers: { own: notesServer(file, `${file}.journal`) } });
  await recordTake({ ...plain, cassette: suite.cassette }, [put("own", "c", "sea"), ["own.list_notes"]]);
  await widen(suite);
  expect(await replayed(suite, [get("own", "b")])).toEqual(["exact: beta"]);
});

test("a write to a real folder is never repeated, even if the sandboxed server would make it", async () => {
  const real = scratch();
  const fs = (...folders) => ({ command: process.execPath, args: [FILESYSTEM_SERVER, ...folders] });
  const plain = await makeSuite({ servers: { fs: fs(real) } });
  await recordTake(plain, [["fs.write_file", { path: join(real, "a.txt"), content: "old" }]]);
  writeFileSync(join(real, "a.txt"), "edited since");
  const { config } = await makeSuite({ servers: { fs: fs("${workdir}", real) } });
  expect((await widen({ ...plain, config })).skipped[0].reason).toMatch(/write outside the sandbox/);
  expect(readFileSync(join(real, "a.txt"), "utf8")).toBe("edited since");
});

test("a redaction placeholder is never sent", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [put("own", "token", `ghp_${"a1".repeat(18)}`), get("own", `ghp_${"b2".repeat(18)}`)]);
  suite.forget();
  const { recorded, unasked } = await widen(suite);
  expect(recorded).toBeGreaterThan(0);
  expect([...unasked.keys()].join()).toMatch(/placeholder/);
  expect(suite.reached("own").join()).not.toMatch(/secret|ghp_/);
});

test("the budget is kept, and the next run goes on without asking anything twice", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("own", "a")]);
  suite.forget();
  expect(await widen({ ...suite, budget: 5 })).toMatchObject({ sent: 5, stopped: "budget" });
  expect(suite.reached("own").length).toBeLessThanOrEqual(5);
  expect((await widen(suite)).stopped).toBeUndefined();
  expect(new Set(suite.reached("own")).size).toBe(suite.reached("own").length);
});

test("the rate limit spaces the requests", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("shared", "x")]);
  const started = performance.now();
  await widen({ ...suite, rate: 10, budget: 9 });
  expect(performance.now() - started).toBeGreaterThan(750);
});

test("a server that dies of one invalid call is started again for the rest", async () => {
  const suite = await notesSuite();
  suite.release("fragile");
  const fragile = { ...suite, config: await loadConfig(suite.dir) };
  await recordTake(fragile, [put("own", "c", "sea")]);
  expect([...(await widen(fragile)).unasked.keys()]).toContain("own.get_note: the server ended without answering");
  expect(await replayed(suite, [put("own", "c", "sea"), get("own", "b")])).toEqual(["exact: Saved c", "exact: beta"]);
});

test("--misses records just what a run lacked, with its later calls under the write that now succeeds", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("own", "a"), get("shared", "x")], { name: "first" });
  const run = scratch();
  const steps = [
    get("own", "a"),
    get("own", "b"),
    put("own", "n", "new"),
    get("own", "n"),
    get("shared", "y"),
    put("shared", "y", "no"),
  ];
  await replayed(suite, steps, { log: join(run, "run.cassette"), from: "first" });
  suite.forget();
  const { code, stdout, stderr } = await reprise([
    "widen",
    suite.cassette,
    "--misses",
    run,
    "--json",
    "--rate",
    "1000",
  ]);

  expect([code, jsonLines(stdout)[0].recorded]).toEqual([0, 4]);
  expect(stderr).toContain("shared.put_note: it is a write, and no sandbox resets shared");
  expect(suite.reached("own")).toEqual([
    'get_note {"id":"b"}',
    'put_note {"id":"n","value":"new"}',
    'get_note {"id":"n"}',
  ]);
  expect(await replayed(suite, steps)).toEqual([
    "exact: alpha",
    "exact: beta",
    "exact: Saved n",
    "exact: new",
    "exact: why",
    "miss",
  ]);
});

test("a task's own sandbox is used for its take", async () => {
  const suite = await notesSuite({}, { "other/notes.json": '{"q": "queue", "r": "are"}' });
  await recordTake({ ...suite, config: { ...suite.config, sandbox: { copy: "other" } } }, [get("own", "q")], {
    name: "its",
  });
  mkdirSync(join(suite.dir, "tasks"));
  writeFileSync(
    join(suite.dir, "tasks/t.yaml"),
    "{task_id: t, prompt: p, claims: [c], reference_take: its, sandbox: {copy: other}}",
  );
  expect((await reprise(["widen", suite.dir])).code).toBe(0);
  expect(await replayed(suite, [get("own", "r")])).toEqual(["exact: are"]);
});

test("a server that does not start is a set-up error that leaves no take, and a missing cassette is not made", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("own", "a")]);
  const plan = { ...suite.config, servers: { own: { command: "no-such-program", args: ["${workdir}"] } } };
  await expect(widen({ ...suite, config: plan })).rejects.toMatchObject({
    exitCode: 4,
    message: expect.stringContaining("no-such-program"),
  });
  await expect(widen({ ...suite, cassette: join(suite.dir, "none.cassette") })).rejects.toMatchObject({ exitCode: 2 });
  expect([takesOf(suite.cassette).length, existsSync(join(suite.dir, "none.cassette"))]).toEqual([1, false]);
});

test("many writes are left out or swapped one at a time", () => {
  expect(otherOrders([..."abc"])).toHaveLength(5);
  expect(otherOrders([..."abcde"]).map((order) => order.join(""))).toEqual([
    "abce",
    "abced",
    "abde",
    "abdce",
    "acde",
    "acbde",
    "bcde",
    "bacde",
  ]);
  expect(otherOrders(Array.from({ length: 1000 }, (_, index) => index))).toHaveLength(24);
});

test("after a write that was never answered, a server that nothing resets is in no known history", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("shared", "x")]);
  writeCassette(suite.cassette, (cassette) => {
    const [{ take, id }] = cassette.connections({ id: 1 });
    const bytes = requestBytes("9", "tools/call", { name: "put_note", arguments: { id: "y", value: "maybe" } });
    cassette.append({ take, connection: id, kind: "request", exchange: 0, bytes });
  });
  suite.setShared({ x: "ex", y: "maybe" });
  expect((await widen(suite)).moved[0].reason).toMatch(/never answered/);
  expect((await replayed(suite, [get("shared", "y")]))[0]).not.toMatch(/^exact/);
});
