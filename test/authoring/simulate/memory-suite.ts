import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { openStage } from "../../../src/stage/open-stage.ts";
import { MEMORY_SERVER, scratch } from "../../support/paths.ts";
import { memoryCalls } from "./memory-calls.ts";

export const EMPTY_GRAPH = { entities: [], relations: [] };
export const person = (name) => ({ entities: [{ name, entityType: "person", observations: [] }] });

let recorded: Promise<string> | undefined;

/** A suite with two takes of the real memory server: 100 random calls, then the creation of Zoe. */
export async function memorySuite(simulators: Record<string, unknown> = {}) {
  recorded ??= record();
  const suite = join(scratch(), "suite");
  cpSync(await recorded, suite, { recursive: true });
  writeSimulators(suite, simulators);
  return suite;
}

export function writeSimulators(suite: string, files: Record<string, unknown>) {
  mkdirSync(join(suite, "simulators"), { recursive: true });
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(suite, "simulators", name), typeof content === "string" ? content : JSON.stringify(content));
}

async function record() {
  const suite = scratch();
  const memory = {
    command: process.execPath,
    args: [MEMORY_SERVER],
    env: { MEMORY_FILE_PATH: "${workdir}/memory.jsonl" },
  };
  writeFileSync(join(suite, "reprise.yaml"), JSON.stringify({ servers: { memory } }));
  const stage = await openStage({ source: suite, mode: "record" });
  for (const calls of [memoryCalls(1, 100), [["create_entities", person("Zoe")]]]) {
    const take = await stage.openTake();
    const caller = await Caller.connect(take.dial("memory"));
    await caller.list("tools/list");
    for (const [tool, args] of calls) await caller.callTool(tool, args);
    await take.end();
  }
  await stage.close();
  return suite;
}
