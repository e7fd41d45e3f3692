import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { changesIn } from "../../src/cassette/changes.ts";
import { Caller } from "../../src/mcp/client/caller.ts";
import { Gate } from "../../src/mcp/secrets/gate.ts";
import { dialStdio } from "../../src/mcp/transport/stdio-upstream.ts";
import { expandWorkdir } from "../../src/mcp/wire/workdir.ts";
import { check } from "../../src/scoring/check/check.ts";
import { allServers } from "../../src/stage/daemon/all-servers.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { defineConfig } from "../../src/suite/config/config.ts";
import { markUntrusted } from "../../src/suite/pack/trust.ts";
import { planSandbox } from "../../src/suite/sandbox/sandbox-plan.ts";
import { withSharedStores } from "../../src/suite/sandbox/shared-stores.ts";
import { writeFiles } from "../suite/state/sandboxed.ts";
import { jsonLines, reprise } from "../support/cli.ts";
import { BIN, FILESYSTEM_SERVER, ROOT, scratch } from "../support/paths.ts";

const node = (...args) => ({ command: process.execPath, args });
const files = (path = "") => node(FILESYSTEM_SERVER, `\${workdir}${path}`);
const counter = (...args) => node(join(ROOT, "test/fixtures/counter-server.js"), ...args);
const GET = { server_id: "counter", tool_name: "get" };
const counted = (count) => ({
  kind: "state_condition",
  probe: { ...GET, predicate: { contains_all: [`"count":${count}`] } },
});

function suiteOf(config, checkpoints) {
  const dir = scratch();
  writeFiles(dir, {
    "reprise.yaml": JSON.stringify({ ...config, sandbox: { copy: "world", ...config.sandbox } }),
    "world/docs/a.txt": "one",
    "tasks/job.json": JSON.stringify({ task_id: "job", prompt: "Work in ${workdir}.", checkpoints }),
  });
  return dir;
}

async function stageOf(source, options = {}) {
  const stage = await openStage({ source, mode: "replay", ...options });
  onTestFinished(() => stage.close());
  return stage;
}

/** Makes each call, as `[server, tool, arguments]`, on one connection for each server. */
async function attempt(stage, calls) {
  const take = await stage.openTake({ taskId: "job" });
  const callers = {};
  const replies = [];
  for (const [server, tool, args = {}] of calls) {
    callers[server] ??= await Caller.connect(take.dial(server));
    await callers[server].list("tools/list");
    replies.push(await callers[server].callTool(tool, JSON.parse(expandWorkdir(JSON.stringify(args), take.workdir))));
  }
  await Promise.all(Object.values(callers).map((caller) => caller.close()));
  const log = await take.seal({ answer: "" });
  return {
    log,
    replies,
    served: replies.map(({ served }) => served),
    event: changesIn(log.events),
    ...check(log, stage.task("job")),
  };
}

const write = (server, content) => [server, "write_file", { path: "${workdir}/docs/a.txt", content }];
const read = (server) => [server, "read_text_file", { path: "${workdir}/docs/a.txt" }];

test("a probe and a tool source ask the process that served the agent, and an all-local suite needs no cassette", async () => {
  const suite = suiteOf(
    { servers: { counter: counter("${workdir}") }, sandbox: { local: ["counter"], state: { total: GET } } },
    [counted(2)],
  );
  const stage = await stageOf(suite);
  const right = await attempt(stage, [
    ["counter", "add"],
    ["counter", "add"],
  ]);
  expect(right).toMatchObject({
    verdict: "pass",
    faithful: true,
    served: ["live", "live"],
    log: { take: { meta: { local: ["counter"] } } },
  });
  expect(right.event).toMatchObject({
    servers: ["counter"],
    changes: [{ target: "record:total", before: { count: 0 }, after: { count: 2, place: ["${workdir}"] } }],
  });
  expect(await attempt(stage, [["counter", "get"]])).toMatchObject({ verdict: "fail", event: { changes: [] } });
  expect(existsSync(join(suite, "suite.cassette"))).toBe(false);
});

test("local and replayed servers mix in one log, a verifier runs for real, and --no-local starts nothing", async () => {
  const verifier = [
    process.execPath,
    "-e",
    "process.exit(+!/two/.test(require('fs').readFileSync(process.argv[1])))",
    "${workdir}/docs/a.txt",
  ];
  const config = { servers: { fs: files(), counter: counter() }, sandbox: { local: ["fs"] } };
  const suite = suiteOf(config, [{ kind: "state_condition", probe: { command: verifier } }]);
  const recording = await stageOf(suite, { mode: "record" });
  await attempt(recording, [["counter", "get"], write("fs", "two")]);
  await recording.close();
  const cassette = readFileSync(join(suite, "suite.cassette"));
  const rewrite = (servers) =>
    writeFiles(suite, { "reprise.yaml": JSON.stringify({ servers, sandbox: { copy: "world", local: ["fs"] } }) });

  rewrite({ fs: files(), counter: { command: "gone" } });
  const other = await attempt(await stageOf(suite), [["counter", "get"], write("fs", "two, in other words")]);
  expect(other).toMatchObject({
    verdict: "pass",
    served: ["exact", "live"],
    event: { changes: [{ target: "file:docs/a.txt", before: "one" }] },
  });

  rewrite({ fs: { command: "no-such-server", args: ["${workdir}"] }, counter: { command: "gone" } });
  const offline = await stageOf(suite, { local: false });
  expect(await attempt(offline, [write("fs", "two")])).toMatchObject({
    verdict: "pass",
    served: ["exact"],
    log: { take: { meta: { local: [] } } },
    event: { servers: ["fs"], reused_from: "take-1", changes: [{ after: "two" }] },
  });
  for (const calls of [[write("fs", "three")], [write("fs", "two"), ["fs", "create_directory", { path: "x" }]]]) {
    expect((await attempt(offline, calls)).event).toEqual({
      type: "changes",
      servers: ["fs"],
      unknown: expect.stringContaining("--no-local"),
    });
  }

  const stage = await stageOf(suite);
  const take = await stage.openTake({ taskId: "job" });
  await expect(Caller.connect(take.dial("fs"))).rejects.toThrow();
  expect(await take.end()).toMatchObject({
    verdict: "error",
    reason: expect.stringMatching(/"no-such-server \$\{workdir\}".*--no-local/),
  });
  expect(readFileSync(join(suite, "suite.cassette")).equals(cassette)).toBe(true);

  const shown = await reprise(["show", suite, "--changes"]);
  expect(shown.stdout).toBe("take-1  1 change\n  changed file:docs/a.txt\n    - one\n    + two\n\n");
  expect((await reprise(["pack", suite, "--out", join(suite, "a.pack")])).code).toBe(0);
  expect(jsonLines((await reprise(["show", join(suite, "a.pack"), "--changes", "--json"])).stdout)).toEqual([
    { take: "take-1", target: "file:docs/a.txt", op: "changed", before: "one", after: "two" },
  ]);
});

test("two servers on one folder share a history, so neither a read nor a probe is served as if the other had not written", async () => {
  const probe = {
    server_id: "b",
    tool_name: "read_text_file",
    arguments: read("b")[2],
    predicate: { contains_all: ["two"] },
  };
  const suite = suiteOf({ servers: { a: files(), b: files("/docs") } }, [{ kind: "state_condition", probe }]);
  const recording = await stageOf(suite, { mode: "record" });
  await attempt(recording, [read("b"), write("a", "two")]);
  await recording.close();
  const stage = await stageOf(suite);
  expect((await attempt(stage, [read("b")])).verdict).toBe("fail");
  const after = await attempt(stage, [write("a", "two"), read("b")]);
  expect([after.verdict, after.replies[1].result.content[0].text]).toEqual(["pass", "two"]);

  writeFiles(suite, {
    "reprise.yaml": JSON.stringify({
      servers: { a: files(), b: files("/docs") },
      sandbox: { copy: "world", local: ["a"] },
    }),
  });
  const mixed = await attempt(await stageOf(suite), [write("a", "three"), read("b")]);
  expect([mixed.served[0], mixed.faithful, mixed.verdict]).toEqual(["live", false, "inconclusive"]);
});

test("servers are apart only if the paths that they name are", () => {
  const groups = (servers, sandbox) => withSharedStores({ sharedState: [] }, { servers, sandbox }).sharedState;
  const home = { ...files("/shop"), env: { HOME: "${workdir}" } };
  expect(groups({ a: files("/docs"), b: files("/docs-old"), c: home, d: counter() })).toEqual([]);
  expect(groups({ a: files("/docs/"), b: node("sqlite:///${workdir}/x/../docs/a.db?mode=rw") })).toEqual([["a", "b"]]);
  expect(groups({ a: node("db/${sandbox_id}"), b: node("${sandbox_id}"), c: files() })).toEqual([["a", "b"]]);
  expect(groups({ a: files(), b: counter() }, { servers: ["a", "b"] })).toEqual([["a", "b"]]);
});

test("a local server that names no sandbox of its own gets one take at a time", async () => {
  const stage = await stageOf(
    suiteOf({ servers: { counter: counter() }, sandbox: { servers: ["counter"], local: ["counter"] } }, [counted(0)]),
  );
  const order = [];
  const first = await stage.openTake();
  const second = stage.openTake().then(() => order.push("second opened"));
  const third = stage.openTake().catch(({ code }) => code);
  await new Promise((resolve) => setTimeout(resolve, 100));
  order.push("first ending");
  await first.end();
  await second;
  await stage.close();
  expect([...order, await third]).toEqual(["first ending", "second opened", "stage-closed"]);
});

test("a source that cannot be read makes the attempt an error", async () => {
  const state = {
    total: {
      command: [process.execPath, "-p", "require('fs').readFileSync(process.argv[1]) && 1", "${workdir}/docs/a.txt"],
    },
  };
  const stage = await stageOf(
    suiteOf({ servers: { counter: counter("${workdir}") }, sandbox: { local: ["counter"], state } }, [counted(0)]),
  );
  const take = await stage.openTake({ taskId: "job" });
  rmSync(join(take.workdir, "docs/a.txt"));
  expect(await take.end()).toMatchObject({
    verdict: "error",
    reason: expect.stringContaining('Cannot read the state of "total"'),
  });
});

test("a suite from a pack runs its local servers and sources only with --trust", async () => {
  const suite = suiteOf(
    { servers: { fs: files() }, sandbox: { local: ["fs"], state: { orders: { command: ["./dump.sh"] } } } },
    [counted(0)],
  );
  markUntrusted(suite);
  await expect(stageOf(suite)).rejects.toThrow(/state source orders: .\/dump.sh[\s\S]*--trust.*--no-local/);
  expect((await stageOf(suite, { trust: true })).servers).toEqual(["fs"]);
});

test.each([
  [{ servers: { a: counter() }, sandbox: { local: ["a"] } }, /does not reset/],
  [
    { servers: { a: files(), b: files() }, shared_state: [["a", "b"]], sandbox: { local: ["a"] } },
    /shares its state with "b"/,
  ],
  [
    { servers: { a: files(), counter: counter() }, sandbox: { local: ["a"], state: { s: GET } } },
    /"counter", which is not local/,
  ],
  [{ servers: { abc: files() }, sandbox: { local: ["abd"] } }, /no server/],
  [{ sandbox: { state: { s: { command: ["x"], postgres: "y" } } } }, /exactly one of/],
])("a sandbox that cannot work is refused (%#)", (config, message) => {
  expect(() => planSandbox(defineConfig(config))).toThrow(message);
});

test("a sandbox's id and its escaped folder are stored as placeholders, and replay in another folder", () => {
  const [here, there] = ["/my tmp/reprise_0123456789abcdef", "/é/reprise_fedcba9876543210"];
  const spelled = (dir) =>
    [
      dir,
      `file://${encodeURI(dir)}/a`,
      `?p=${encodeURI(dir)}`,
      `?u=${encodeURIComponent(`file://${dir}/a`)}`,
      `db_${dir.slice(-24)}`,
    ].join(" | ");
  const stored = JSON.parse(new Gate({ workdirs: [here] }).pass(Buffer.from(JSON.stringify(spelled(here)))).bytes);
  expect(stored).toBe(
    "${workdir} | file://${workdir}/a | ?p=${workdir:uri} | ?u=file%3A%2F%2F${workdir:encoded}%2Fa | db_${sandbox_id}",
  );
  expect(expandWorkdir(stored, there)).toBe(spelled(there));
  expect(`${new Gate({ workdirs: [here] }).pass(Buffer.from('"${sandbox_id}"')).bytes}`).toBe('"\\u0024{sandbox_id}"');
});

test("a task's own hook runs in the suite's folder, wherever --config is", async () => {
  const suite = suiteOf({}, [counted(0)]);
  const config = join(scratch(), "reprise.yaml");
  writeFiles(dirname(config), { "reprise.yaml": JSON.stringify({ servers: { counter: counter("${workdir}") } }) });
  const task = {
    task_id: "job",
    prompt: "Go.",
    sandbox: { copy: "world", setup: [process.execPath, "ok.cjs"] },
    checkpoints: [{ kind: "state_condition", probe: { command: [process.execPath, "ok.cjs"] } }],
  };
  writeFiles(suite, { "ok.cjs": "", "tasks/job.json": JSON.stringify(task) });
  expect((await attempt(await stageOf(suite, { mode: "live", config }), [])).verdict).toBe("pass");
});

test("on /mcp, a call to a hidden server is logged and a long name gets a warning", async () => {
  const long = "a".repeat(62);
  const suite = suiteOf(
    {
      servers: { [long]: counter("${workdir}"), counter: counter("${workdir}") },
      sandbox: { local: [long, "counter"] },
    },
    [counted(0)],
  );
  const warnings = [];
  const stage = await stageOf(suite, { onWarning: (text) => warnings.push(text) });
  const take = await stage.openTake({ taskId: "job", tools: [`${long}.*`] });
  const caller = await Caller.connect(allServers({ servers: take.servers, dial: (name) => take.dial(name), take }));
  await caller.list("tools/list");
  await caller.list("tools/list");
  expect((await caller.callTool("counter__add", { n: 1 })).result.isError).toBe(true);
  await caller.close();
  const calls = (await take.seal()).exchanges.filter(({ tool, probe }) => tool && !probe);
  expect(calls).toMatchObject([{ server: "counter", tool: "add", arguments: { n: 1 }, served: "fault" }]);
  expect(warnings).toEqual([expect.stringMatching(/a__add has a name of over 64 characters, as 1 more/)]);
});

test("record logs the changes of its own sandbox", async () => {
  const suite = suiteOf({ servers: { fs: { ...files(), cwd: "${workdir}" } }, sandbox: { local: ["fs"] } }, [
    counted(0),
  ]);
  const args = [BIN, "record", join(suite, "suite.cassette"), "--config", suite];
  const caller = await Caller.connect(dialStdio({ command: process.execPath, args }));
  await caller.callTool("write_file", { path: "docs/a.txt", content: "two" });
  await caller.close();
  expect(jsonLines((await reprise(["show", suite, "--changes", "--json"])).stdout)).toMatchObject([
    { before: "one", after: "two" },
  ]);
});
