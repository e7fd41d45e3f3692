import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Simulation } from "../../../src/engine/simulator/simulation.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { dialUrl } from "../../../src/mcp/http/dial-url.ts";
import { startDaemon } from "../../../src/stage/daemon/daemon.ts";
import { openStage } from "../../../src/stage/open-stage.ts";
import { MEMORY_SIMULATOR } from "../../authoring/simulate/memory-calls.ts";
import { EMPTY_GRAPH, memorySuite, person } from "../../authoring/simulate/memory-suite.ts";
import { scratch } from "../../support/paths.ts";

const WORKING = { "memory.js": MEMORY_SIMULATOR, "memory.state.json": EMPTY_GRAPH };
const FIDELITY = { format: 1, exchanges: 9, accuracy: 1, f1: 1, exact: 1, similarity: 1, threshold: 0.9 };
const OPEN = { names: ["Zoe", "Yan"] };

async function replaying(files, options = {}) {
  const stage = await openStage({ source: await memorySuite(files), mode: "replay", ...options });
  onTestFinished(() => stage.close());
  return { stage, connect: async () => Caller.connect((await stage.openTake()).dial("memory")) };
}

const namesIn = ({ result }) => result.structuredContent.entities.map(({ name }) => name);

test("a miss is simulated, in a state that follows recorded and simulated writes of that take alone", async () => {
  const { connect } = await replaying(WORKING);
  const [first, second] = [await connect(), await connect()];
  expect((await first.callTool("create_entities", person("Zoe"))).served).toBe("exact");
  expect(await first.callTool("create_entities", person("Yan"))).toMatchObject({
    served: "simulated",
    note: { wrote: true },
  });
  const refused = await first.callTool("add_observations", {
    observations: ["Yan", "Xi"].map((entityName) => ({ entityName, contents: ["new"] })),
  });
  expect([refused.served, refused.result.isError, refused.note.wrote]).toEqual(["simulated", true, undefined]);
  const opened = await first.callTool("open_nodes", OPEN);
  expect(namesIn(opened)).toEqual(["Zoe", "Yan"]);
  expect(JSON.stringify(opened.result)).not.toContain("new");
  expect(namesIn(await second.callTool("open_nodes", OPEN))).toEqual([]);
});

test.each([
  ["below the threshold", { "memory.fidelity.json": { ...FIDELITY, similarity: 0.5 } }],
  ["another world", { "memory.fidelity.json": { ...FIDELITY, world: "elsewhere" } }],
  ["Upgrade Reprise", { "memory.fidelity.json": { ...FIDELITY, format: 2 } }],
  ["memory.state.json", { "memory.state.json": '{"entities": [' }],
  ["exports no function", { "memory.js": "export default 1" }],
  ["could not repeat the earlier create_entities", { "memory.js": "export function simulate() { throw 1 }" }],
])("a simulator is not used, and the log says: %s", async (detail, files) => {
  const caller = await (await replaying({ ...WORKING, ...files })).connect();
  await caller.callTool("create_entities", person("Zoe"));
  expect(await caller.callTool("open_nodes", OPEN)).toMatchObject({
    served: "miss",
    note: { detail: expect.stringContaining(detail) },
  });
});

test("--strict leaves a miss a miss", async () => {
  const caller = await (await replaying(WORKING, { strict: true })).connect();
  expect((await caller.callTool("open_nodes", OPEN)).served).toBe("miss");
});

test("a simulator that misbehaves gives a miss, and the daemon carries on", async () => {
  let requests = 0;
  const listener = createServer((_, response) => response.end(String(++requests)));
  await new Promise((resolve) => listener.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void listener.close());
  const file = join(scratch(), "written");
  const mischief = [
    ["for (;;) try { for (;;); } catch {}", /steps/],
    ["/(a+)+$/.test('a'.repeat(60) + '!')", /steps/],
    ["for (const all = []; ; ) all.push(new Uint8Array(1 << 22))", /memory/],
    ["(function deeper() { deeper(); })()", /stack/i],
    ["\nthrow new Error('boom')", /boom \(line \d+\)/],
    [`require('fs').writeFileSync(${JSON.stringify(file)}, '')`, /'require' is not defined/],
    [`return import('node:fs').then((fs) => fs.writeFileSync(${JSON.stringify(file)}, ''))`, /did not return/],
    [`fetch('http://127.0.0.1:${listener.address().port}')`, /'fetch' is not defined/],
    ["state.constructor.constructor('return process')().exit()", /'process' is not defined/],
    ["return { result: { content: [7] } }", /did not return/],
  ];
  const cases = mischief.map(([code], index) => `if (args.query === "case ${index}") { ${code}; }`);
  const code = `export function simulate(state, tool, args) { ${cases.join("\n")} return { result: { content: [{ type: "text", text: "fine" }] } }; }`;
  const log = join(scratch(), "log.cassette");
  const { stage } = await replaying({ "memory.js": code }, { log });
  const daemon = await startDaemon(stage);
  const take = await stage.openTake();
  const caller = await Caller.connect(dialUrl(`${daemon.expose(take).url}/mcp/memory`), { timeoutMs: 120_000 });
  for (const index of mischief.keys()) {
    expect((await caller.callTool("search_nodes", { query: `case ${index}` })).result.isError).toBe(true);
    expect((await caller.callTool("search_nodes", { query: "harmless" })).result.content[0].text).toBe("fine");
  }
  await caller.close();
  await daemon.close();
  const missed = [...stage.log.exchanges(stage.log.take(take.name))].filter(
    ({ served, tool }) => tool && served === "miss",
  );
  expect(missed.map(({ note }) => note.detail)).toEqual(mischief.map(([, why]) => expect.stringMatching(why)));
  expect([requests, existsSync(file)]).toEqual([0, false]);
});

test("the clock is fixed, randomness is seeded, and nothing but the state lasts", async () => {
  const code = `let calls = 0;
    export function simulate(state) {
      state.count++;
      const text = JSON.stringify([new Date().toISOString(), Date.now(), ++calls, Math.random()]);
      return { state, result: { content: [{ type: "text", text }] } };
    }`;
  const start = new Simulation({ code, state: { count: 0 }, now: 86_400_000 });
  const [first, again] = [await start.call("t", {}), await start.call("t", {})];
  const [before, after] = [first, await first.next.call("t", {})].map(({ result }) =>
    JSON.parse(result.content[0].text),
  );
  expect(again.result).toEqual(first.result);
  expect(after).toEqual(["1970-01-02T00:00:00.000Z", 86_400_000, 1, expect.any(Number)]);
  expect(after[3]).not.toBe(before[3]);
});
