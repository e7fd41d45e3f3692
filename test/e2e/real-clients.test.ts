/** Unmodified client libraries record through `wrap` and replay each other's cassettes. Only the model is scripted. */
import { execFile } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDaemon } from "../../src/stage/daemon/daemon.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { reprise, shown, shownCalls } from "../support/cli.ts";
import { FILESYSTEM_SERVER, MEMORY_SERVER, ROOT, scratch } from "../support/paths.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const PROGRAMS = join(ROOT, "test/e2e/clients");
const CLIENTS = {
  "SDK 1.x": { program: "sdk-1.js", opening: "initialize" },
  "client 2.x, 2025 era": { program: "client-2.js", opening: "initialize", env: { NEGOTIATION: "legacy" } },
  "client 2.x, 2026 era": { program: "client-2.js", opening: "server/discover", env: { NEGOTIATION: "auto" } },
  "Vercel AI SDK": { program: "vercel-ai.js", opening: "initialize" },
  "OpenAI Agents": { program: "openai-agents.js", opening: "server/discover" },
  LangChain: { program: "langchain.js", opening: "server/discover" },
};
const NO_TELEMETRY = { OPENAI_AGENTS_DISABLE_TRACING: "1", LANGSMITH_TRACING: "false", DO_NOT_TRACK: "1" };

const ADA = { name: "Ada", entityType: "person", observations: ["likes tea"] };
/** Each call with what its answer must hold. The same read comes before and after a write. */
const STEPS = [
  ["fs", "read_text_file", { path: "note.txt" }, "first draft é読"],
  ["fs", "write_file", { path: "note.txt", content: "second draft" }, "Successfully wrote"],
  ["fs", "read_text_file", { path: "note.txt" }, "second draft"],
  ["fs", "read_text_file", { path: "absent.txt" }, "ENOENT"],
  ["memory", "create_entities", { entities: [ADA] }, "likes tea"],
  ["memory", "search_nodes", { query: "tea" }, "Ada"],
  ["tally", "get_tally", {}, "The tally is 0"],
  ["tally", "add_to_tally", { amount: 7 }, "The tally is 7"],
  ["tally", "get_tally", {}, "The tally is 7"],
];
const CALLS = STEPS.map(([server, name, args]) => ({ server, name, arguments: args }));
const ANSWERS = STEPS.map(([, , , text]) => expect.stringContaining(text));

let model;

beforeAll(async () => {
  model = await scriptedModel(({ turn, tools, results }) => {
    const call = CALLS[turn];
    return call ? { calls: [{ ...call, name: tools.find((tool) => tool.endsWith(call.name)) }] } : { json: results };
  });
});

afterAll(() => model.close());

/** Gives the results as the client passed them to its model, or to its caller. */
async function runClient(name, config) {
  const { program, env } = CLIENTS[name];
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [join(PROGRAMS, program), config, JSON.stringify(CALLS)],
    { env: { HOME: scratch(), OPENAI_BASE_URL: model.url, OPENAI_API_KEY: model.key, ...NO_TELEMETRY, ...env } },
  );
  expect(model.faults).toEqual([]);
  if (env?.NEGOTIATION) {
    expect(stderr).toContain(`tally speaks ${env.NEGOTIATION === "auto" ? "2026-07-28" : "2025-11-25"}`);
  }
  return JSON.parse(stdout);
}

async function expectFaithful(log) {
  const calls = await shownCalls(log);
  expect(calls.map(({ tool }) => tool)).toEqual(CALLS.map(({ name }) => name));
  expect(calls.filter(({ served }) => served !== "exact" && served !== "equivalent")).toEqual([]);
  expect(new Set(calls.map(({ take }) => take)).size).toBe(1);
}

describe.each(Object.keys(CLIENTS))("recorded with %s", (recorder) => {
  const dir = scratch();
  const [state, config, cassette] = ["state", "mcp.json", "a.cassette"].map((name) => join(dir, name));
  let live;

  async function wrapped(...flags) {
    const out = join(scratch(), "mcp.json");
    expect((await reprise(["wrap", config, "--cassette", cassette, "--out", out, ...flags])).code).toBe(0);
    return out;
  }

  function resetState() {
    rmSync(state, { recursive: true, force: true });
    mkdirSync(state);
    writeFileSync(join(state, "note.txt"), "first draft é読");
  }

  test("the client sees just what it sees without Reprise", async () => {
    const command = process.execPath;
    const mcpServers = {
      fs: { command, args: [FILESYSTEM_SERVER, state] },
      memory: { command, args: [MEMORY_SERVER], env: { MEMORY_FILE_PATH: join(state, "memory.jsonl") } },
      tally: { command, args: [join(PROGRAMS, "two-era-server.js")] },
    };
    writeFileSync(config, JSON.stringify({ mcpServers }));
    resetState();
    const direct = await runClient(recorder, config);
    resetState();
    live = await runClient(recorder, await wrapped("--mode", "record"));
    rmSync(state, { recursive: true });
    expect(live).toEqual(direct);
    expect(live).toEqual(ANSWERS);

    const exchanges = await shown(cassette);
    expect(exchanges.filter(({ method }) => method === "tools/call")).toHaveLength(CALLS.length);
    expect(new Set(exchanges.filter(({ tool }) => tool).map(({ take }) => take)).size).toBe(1);
    const shookHands = exchanges.some(({ server, method }) => server === "tally" && method === "initialize");
    expect(shookHands).toBe(CLIENTS[recorder].opening === "initialize");
  });

  test.each(Object.keys(CLIENTS))("it replays to %s", async (replayer) => {
    const log = join(scratch(), "log.cassette");
    const results = await runClient(replayer, await wrapped("--mode", "replay", "--log", log));
    expect(results).toEqual(replayer === recorder ? live : ANSWERS);
    await expectFaithful(log);
  });

  test("it replays to the same client over HTTP", async () => {
    const [log, urls] = ["log.cassette", "urls.json"].map((name) => join(scratch(), name));
    const stage = await openStage({ source: cassette, mode: "replay", log });
    const daemon = await startDaemon(stage);
    try {
      writeFileSync(urls, JSON.stringify(daemon.expose(await stage.openTake()).config));
      expect(await runClient(recorder, urls)).toEqual(live);
    } finally {
      await daemon.close();
      await stage.close();
    }
    await expectFaithful(log);
  });
});
