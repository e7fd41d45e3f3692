import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { Caller } from "../../src/mcp/client/caller.ts";
import { dialStdio } from "../../src/mcp/transport/stdio-upstream.ts";
import { MEMORY_SIMULATOR } from "../authoring/simulate/memory-calls.ts";
import { EMPTY_GRAPH, memorySuite, person } from "../authoring/simulate/memory-suite.ts";
import { BARE_ENV, reprise } from "../support/cli.ts";
import { BIN, RAW_SERVER, scratch } from "../support/paths.ts";

const MODEL_CODE = /node_modules\/(?:ai|@ai-sdk)\/|\/\/ src\/(?:eval\/model|eval\/judge|authoring\/generate)\//;

/** V8's coverage files name every script that a process and its threads ran. A bundle names its sources in comments. */
async function loadedBy(action: (env) => Promise<unknown>) {
  const folder = scratch();
  await action({ ...BARE_ENV, NODE_V8_COVERAGE: folder });
  const urls = readdirSync(folder).flatMap((name) =>
    JSON.parse(readFileSync(join(folder, name), "utf8")).result.map(({ url }) => url),
  );
  const sources = urls
    .filter((url) => /^file:/.test(url) && !url.includes("node_modules"))
    .map((url) => readFileSync(fileURLToPath(url), "utf8").match(/^\/\/ src\/.*/gm));
  return [...urls, ...sources].join("\n");
}

test("record and check load no model code, where judge does", async () => {
  const [cassette, task] = ["a.cassette", "task.json"].map((name) => join(scratch(), name));
  writeFileSync(task, JSON.stringify({ task_id: "t", prompt: "p", claims: ["c"] }));
  const recorder = [BIN, "record", cassette, "--", process.execPath, RAW_SERVER];
  const recording = await loadedBy(async (env) =>
    (await Caller.connect(dialStdio({ command: process.execPath, args: recorder, env }))).close(),
  );
  const checking = await loadedBy((env) => reprise(["check", cassette, "--task", task], { env }));
  expect(checking).toContain("src/scoring/check/check.ts");
  expect(recording).toContain("better-sqlite3");
  expect(recording + checking).not.toMatch(MODEL_CODE);
  expect(await loadedBy((env) => reprise(["judge", "--help"], { env }))).toMatch(MODEL_CODE);
});

test("replay runs a pack's simulator without --trust, and loads QuickJS only for a miss", async () => {
  const pack = join(scratch(), "memory.pack");
  await reprise([
    "pack",
    await memorySuite({ "memory.js": MEMORY_SIMULATOR, "memory.state.json": EMPTY_GRAPH }),
    "--out",
    pack,
  ]);
  const creating = (name) =>
    loadedBy(async (env) => {
      const caller = await Caller.connect(dialStdio({ command: process.execPath, args: [BIN, "replay", pack], env }));
      expect((await caller.callTool("create_entities", person(name))).result.structuredContent).toEqual(person(name));
      await caller.close();
    });
  const [recorded, simulated] = [await creating("Zoe"), await creating("Yan")];
  expect(recorded).toContain("better-sqlite3");
  expect(recorded).not.toMatch(/quickjs|simulator\/sandbox/);
  expect(simulated).toContain("simulator/sandbox");
  expect(recorded + simulated).not.toMatch(MODEL_CODE);
});
