import { once } from "node:events";
import { appendFileSync, copyFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import WebSocket from "ws";
import { htmlReport } from "../../../src/apps/viewer/html-report.ts";
import { startViewer } from "../../../src/apps/viewer/viewer.ts";
import { CassetteWriter, writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { labelsPathOf, readLabels } from "../../../src/eval/calibrate/labels.ts";
import { loadRun } from "../../../src/eval/report/load-run.ts";
import { openRuns } from "../../../src/eval/report/shards.ts";
import { RunReader } from "../../../src/eval/run/run-reader.ts";
import { rejectedTasks } from "../../../src/suite/reviews.ts";
import {
  GOOD,
  NORTH,
  planned,
  READ,
  recordedSuite,
  run,
  TOTAL,
  WRITE,
  writeTask,
} from "../../eval/harness/sales-suite.ts";
import { reprise } from "../../support/cli.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { madeUpAttempt, madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";
import { bigCassette } from "./big.ts";
import { viewing } from "./client.ts";

const PLAN = {
  ...GOOD,
  "north#1": [READ, { say: "550" }],
  "north#2": [["fs__read_text_file", { path: "@/north.csv" }], { say: "No such file." }],
  "total#2": [{ fail: "The provider refused." }],
};
const at = (task, attempt) => ({ of: "planned", task, attempt: `${attempt}` });

async function flawedRun() {
  const suite = await recordedSuite();
  return { suite, ...(await run({ suite, agent: planned(PLAN), k: 2 })) };
}

function cassetteOf(script, options = {}) {
  const path = join(scratch(), "a.cassette");
  writeCassette(path, (cassette) => script(madeUpTake(cassette, options), cassette));
  return path;
}

describe("an attempt", () => {
  it("says whether the agent, the cassette or the set-up is to blame", async () => {
    const { ask } = await viewing((await flawedRun()).out);
    expect(await ask("attempt", at("north", 1))).toMatchObject({
      blame: "agent",
      trace: {
        answer: { text: "550" },
        demands: [
          { id: "read", held: true },
          { id: "said", held: false },
        ],
      },
    });
    expect(await ask("attempt", at("total", 2))).toMatchObject({
      blame: "set-up",
      result: { reason: "The provider refused." },
    });
    const { blame, trace } = await ask("attempt", at("north", 2));
    const [{ call, reference }] = trace.steps;
    expect([blame, call.served, trace.culprit, reference.name]).toEqual([
      "cassette",
      "miss",
      `${call.seq}`,
      "read_text_file",
    ]);
    const { nearest, cures } = await ask("exchange", { cassette: call.cassette, id: call.id });
    expect(nearest.diff).toEqual([
      { side: "recorded", text: 'path: "${workdir}/sales.csv"' },
      { side: "asked", text: 'path: "${workdir}/north.csv"' },
    ]);
    expect(cures[0][0]).toMatch(/^reprise widen \S+suite.cassette --config \S+reprise.yaml --misses \S+run$/);
  });

  it("blames a task that its own reference fails, and links the argument that differs", async () => {
    const suite = await recordedSuite();
    const write = { ...TOTAL.checkpoints[1], arg_predicate: { must_match: { content: { contains: "9999" } } } };
    writeTask(suite, { ...TOTAL, checkpoints: [write] });
    const { ask } = await viewing((await run({ suite, agent: planned({ total: [READ, WRITE] }) })).out);
    const { blame, trace } = await ask("attempt", at("total", 1));
    expect(blame).toBe("task");
    expect(trace.demands[0]).toMatchObject({
      rule: 'Call fs.write_file, where content must contain "9999"',
      nearest: { seq: Number(trace.culprit), argument: "content", actual: '"1750"' },
    });
  });

  it("opens without its suite, and says what is lacking", async () => {
    const { suite, out } = await flawedRun();
    rmSync(suite, { recursive: true });
    const { trace } = await (await viewing(out)).ask("attempt", at("north", 2));
    expect(trace.notices).toEqual([expect.stringContaining("no reference")]);
    expect(trace.steps).toHaveLength(1);
  });
});

it("filters the grid, and steps through the attempts that match", async () => {
  const { suite, out } = await flawedRun();
  const { ask } = await viewing((await run({ suite, agent: "reference", k: 2 })).out, out);
  const tasks = async (params) => (await ask("grid", params)).rows.map(({ task }) => task);
  expect(await tasks({})).toEqual(["north", "total"]);
  expect(await tasks({ verdict: "error" })).toEqual(["total"]);
  expect(await tasks({ mode: "incomplete_aggregation", category: "random" })).toEqual(["north"]);
  expect(await tasks({ q: "REPORT.txt add" })).toEqual(["total"]);
  expect(await tasks({ agent: "reference", verdict: "fail" })).toEqual([]);
  expect(await tasks({ agent: "planned", against: "reference" })).toEqual(["north", "total"]);
  expect(await ask("neighbours", { agent: "planned", ...at("north", 2) })).toEqual({
    previous: at("north", 1),
    next: at("total", 1),
  });
});

it("writes labels for calibrate, and rejections that run obeys", async () => {
  const { suite, out } = await flawedRun();
  const { ask, act } = await viewing(out, suite);
  await act("label", { ...at("north", 1), label: "pass" });
  expect(await readLabels(labelsPathOf(out))).toMatchObject([{ task_id: "north", take: "north#1", label: "pass" }]);
  expect((await ask("attempt", at("north", 1))).label).toBe("pass");
  await act("label", at("north", 1));
  expect(await readLabels(labelsPathOf(out))).toEqual([]);
  await expect(act("label", { ...at("north", 1), label: "maybe" })).rejects.toThrow("400");

  const [{ id }] = (await ask("overview")).suites;
  expect(await ask("review", { suite: id, task: "north" })).toMatchObject({ verdict: "pass", next: "total" });
  await act("decide", { suite: id, task: NORTH.task_id, decision: "rejected" });
  expect(await ask("reviews", { suite: id })).toMatchObject({ total: 2, rejected: 1 });
  expect((await run({ suite, agent: "reference" })).made).toEqual(["total#1"]);
  await act("decide", { suite: id, task: "north" });
  expect(rejectedTasks(suite).size).toBe(0);
});

it("labels the takes of a bare log, which calibrate then reads", async () => {
  const { suite, out } = await flawedRun();
  const log = join(scratch(), "bare.cassette");
  copyFileSync(join(out, "run.cassette"), log);
  const taskless = cassetteOf(() => {}, { name: "first" });
  const { ask, act } = await viewing(log, taskless, out);
  const place = { cassette: "1", take: "north#1" };
  expect((await ask("take", place)).label).toBeNull();
  await act("label", { ...place, label: "pass" });
  expect((await ask("take", place)).label).toBe("pass");
  const { stdout } = await reprise(["calibrate", log, "--task", suite, "--json"]);
  expect(JSON.parse(stdout).disagreements).toMatchObject([{ take: "north#1", label: "pass", verdict: "fail" }]);
  await act("label", { cassette: "2", take: "first", label: "fail" });
  expect(await readLabels(labelsPathOf(taskless))).toMatchObject([{ task_id: undefined, take: "first" }]);
  expect((await ask("take", { ...place, cassette: "3" })).label).toBeUndefined();
  await expect(act("label", { ...place, cassette: "3", label: "pass" })).rejects.toThrow("404");
});

it("shows a pack, which takes no decision", async () => {
  const pack = join(scratch(), "sales.pack");
  expect(await reprise(["pack", await recordedSuite(), "--out", pack])).toMatchObject({ code: 0 });
  const { ask, act } = await viewing(pack);
  expect(await ask("review", { suite: "1", task: "north" })).toMatchObject({ verdict: "pass", writable: false });
  expect((await ask("takes", { cassette: "1" })).total).toBe(2);
  await expect(act("decide", { suite: "1", task: "north", decision: "rejected" })).rejects.toThrow("cannot be changed");
});

it("follows a real run from its first attempt to its last", async () => {
  const [agent, out] = [planned(GOOD), join(scratch(), "run")];
  let viewer;
  const attempt = async (assignment) => {
    if (viewer) await expect.poll(async () => (await viewer.ask("overview")).agents[0].verdicts.pass).toBe(1);
    viewer ??= await viewing(out);
    return agent.attempt(assignment);
  };
  const { verdicts } = await run({ suite: await recordedSuite(), out, jobs: 1, agent: { ...agent, attempt } });
  expect(Object.values(verdicts)).toEqual(["pass", "pass"]);
  await expect.poll(async () => (await viewer.ask("overview")).agents[0].pass_hat_k).toBe(1);
  expect((await viewer.ask("attempt", at("total", 1))).trace.steps.length).toBeGreaterThan(1);
});

describe("a cassette", () => {
  it("lists takes, classed tools and calls, and finds text however it was escaped", async () => {
    const tools = [{ name: "peek", description: "Looks.", annotations: { readOnlyHint: true } }, { name: "frob" }];
    const path = cassetteOf(
      (take) => take.call("peek", { key: "C:\\Über" }, JSON.stringify({ say: 'a "b"' })).call("frob", {}, "!no"),
      { tools, name: "first" },
    );
    const { ask } = await viewing(path);
    const names = async (params) => (await ask("calls", { cassette: "1", ...params })).rows.map(({ name }) => name);
    expect((await ask("takes", { cassette: "1" })).rows).toMatchObject([{ name: "first", servers: ["s"] }]);
    expect(await ask("tools", { cassette: "1" })).toMatchObject([
      { tool: "peek", effect: "read", by: "readOnlyHint", description: "Looks.", calls: 1 },
      { tool: "frob", effect: "unknown" },
    ]);
    expect(await names({})).toEqual(["peek", "frob"]);
    expect(await names({ take: "first" })).toEqual(["initialize", "tools/list", "peek", "frob"]);
    for (const q of ["c:\\über", 'A b"', "PEEK"]) expect(await names({ q })).toEqual(["peek"]);
    expect(await names({ q: "(.*" })).toEqual([]);
  });

  it("counts each call once, though two questions read it at once", async () => {
    const { ask } = await viewing(bigCassette(2000));
    const [calls] = await Promise.all(["calls", "tools", "calls"].map((question) => ask(question, { cassette: "1" })));
    expect([calls.total, (await ask("tools", { cassette: "1" }))[0].calls]).toEqual([2000, 2000]);
  });

  it("sends a long answer only when asked, and notices a dropped take", async () => {
    const path = cassetteOf((take) => take.call("get", {}, "x".repeat(300_000)));
    const { ask } = await viewing(path);
    const [{ id }] = (await ask("calls", { cassette: "1" })).rows;
    expect((await ask("exchange", { cassette: "1", id })).answer.text).toBe("x".repeat(4000));
    expect((await ask("exchange", { cassette: "1", id, whole: "1" })).answer.text.length).toBeGreaterThan(300_000);
    writeCassette(path, (cassette) => {
      cassette.dropTakes([...cassette.takes()]);
      madeUpTake(cassette).call("other", {}, "y");
    });
    expect((await ask("calls", { cassette: "1", name: "other" })).total).toBe(1);
  });
});

it("tells of new calls and verdicts, and lets the writer close as one file", async () => {
  const path = cassetteOf((take) => take.call("old", {}, "1"));
  const folder = madeUpRun(scratch(), { tasks: 1, result: () => undefined });
  const { origin, token, ask } = await viewing(path, folder);
  const socket = new WebSocket(`${origin.replace("http", "ws")}/news?token=${token}`);
  const heard = [];
  socket.on("message", (data) => heard.push(data));
  await once(socket, "open");
  const writer = CassetteWriter.open(path);
  madeUpTake(writer).call("fresh", { a: 1 }, "2");
  await expect.poll(() => heard.length).toBeGreaterThan(0);
  expect((await ask("live")).calls).toMatchObject([{ name: "fresh", summary: "a: 1" }, { name: "old" }]);
  writer.close();
  expect(existsSync(`${path}-wal`)).toBe(false);

  const [task] = RunReader.open(folder).tasks();
  appendFileSync(join(folder, "attempts.jsonl"), `${JSON.stringify(madeUpAttempt(task, 2))}\n`);
  await expect
    .poll(async () => (await ask("live")).verdicts)
    .toEqual([{ of: "made-up", task: "task-1", attempt: "2", status: "pass" }]);
  appendFileSync(join(folder, "attempts.jsonl"), "{oops\n");
  await expect.poll(async () => (await ask("overview")).notices).toEqual([expect.stringContaining("damaged")]);
  expect((await ask("overview")).agents[0].verdicts.pass).toBe(1);
});

describe("the server", () => {
  const statusOf = (url, headers = {}) =>
    new Promise((resolve) => get(url, { headers }, (response) => resolve(response.resume().statusCode)));

  it("needs its token, its own host name and its own origin", async () => {
    const { url, origin, token } = await viewing(madeUpRun(scratch(), { tasks: 1 }));
    expect(await statusOf(url)).toBe(200);
    for (const path of ["/", "/api/overview", `/?token=${"é".repeat(token.length)}`])
      expect(await statusOf(origin + path)).toBe(401);
    expect(await statusOf(url, { host: "other.example" })).toBe(403);
    expect(await statusOf(url, { origin: "http://other.example" })).toBe(403);
    const refusal = (query, options) =>
      once(new WebSocket(`${origin.replace("http", "ws")}/news${query}`, options), "error");
    expect(String(await refusal("", {}))).toContain("401");
    expect(String(await refusal(`?token=${token}`, { origin: "http://other.example" }))).toContain("403");
  });

  it("serves only what it was given, and of a run's suite only the references", async () => {
    const { origin, token, ask } = await viewing((await flawedRun()).out);
    for (const path of ["/run.json", "/api/constructor", "/api/label", "//"])
      expect(await statusOf(`${origin}${path}?token=${token}`)).toBe(404);
    const { cassette, id } = (await ask("attempt", at("north", 1))).trace.steps[0].reference;
    expect((await ask("exchange", { cassette, id })).call.name).toBe("read_text_file");
    await expect(ask("calls", { cassette })).rejects.toThrow("404");
    await expect(ask("exchange", { cassette, id: "1" })).rejects.toThrow("404");
    await expect(ask("takes", { cassette: cassetteOf(() => {}) })).rejects.toThrow("404");
  });

  it("refuses a path that it cannot show, and a port in use", async () => {
    const text = join(scratch(), "notes.txt");
    writeFileSync(text, "Not a cassette.\n");
    await expect(startViewer([join(scratch(), "gone.cassette")])).rejects.toThrow(/does not exist/);
    await expect(startViewer([dirname(text)])).rejects.toThrow(/neither a run nor a suite/);
    await expect(startViewer([text])).rejects.toThrow(/not a .*cassette/);
    const folder = madeUpRun(scratch(), { tasks: 1 });
    const { port } = new URL((await viewing(folder)).url);
    await expect(startViewer([folder], Number(port))).rejects.toThrow(/is in use/);
  });
});

it("keeps failures in an HTML report that is over its limit, and states what it leaves out", async () => {
  const runs = [await loadRun(openRuns([(await flawedRun()).out])[0], { keepAttempts: true })];
  const snapshotOf = async (limit) => {
    const [, packed] = /id="snapshot"[^>]*>([^<]+)</.exec(await htmlReport(runs, { limit }));
    return JSON.parse(gunzipSync(Buffer.from(packed, "base64")).toString());
  };
  const whole = await snapshotOf(undefined);
  expect([whole.attempts.length, whole.overview.notices]).toEqual([4, []]);
  const cut = await snapshotOf(JSON.stringify([whole.attempts, whole.exchanges]).length - 1000);
  expect(cut.attempts.map(([, { blame }]) => blame)).toEqual(["agent", "set-up", "cassette"]);
  expect(cut.overview.notices).toEqual([
    expect.stringContaining("leaves out the calls and answers of 1 of 4 attempts"),
  ]);
  expect(cut.results).toEqual(whole.results);
});
