import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mapStrings } from "../../src/base/json/json.ts";
import { CassetteReader, readCassette } from "../../src/cassette/cassette-reader.ts";
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { dialServer } from "../../src/engine/dial-server.ts";
import { ConnectionLog } from "../../src/engine/proxy/connection-log.ts";
import { player } from "../../src/engine/proxy/player.ts";
import { tap } from "../../src/engine/proxy/tap.ts";
import { Caller } from "../../src/mcp/client/caller.ts";
import { Gate } from "../../src/mcp/secrets/gate.ts";
import { textOf } from "../../src/mcp/wire/protocol.ts";
import { Histories, Library } from "../../src/replay/library.ts";
import { loadConfig, rulesOf } from "../../src/suite/config/config.ts";
import { openSandbox } from "../../src/suite/sandbox/sandbox.ts";
import { planSandbox } from "../../src/suite/sandbox/sandbox-plan.ts";
import { FILESYSTEM_SERVER, MEMORY_SERVER, ROOT, scratch } from "./paths.ts";

export const FS = { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] };
export const MEMORY = {
  command: process.execPath,
  args: [MEMORY_SERVER],
  env: { MEMORY_FILE_PATH: "${workdir}/memory.jsonl" },
};

/** A server of notes in a JSON file, which adds a line to `journal` for each call that reaches it. */
export function notesServer(file: string, journal: string, ...flags: string[]) {
  return { command: process.execPath, args: [join(ROOT, "test/fixtures/notes-server.js"), file, journal, ...flags] };
}

export function journalOf(path: string): string[] {
  return readFileSync(path, "utf8").split("\n").filter(Boolean);
}

export function writeFiles(dir: string, files: Record<string, string>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
}

/** A suite's folder with this config and these other files. */
export async function makeSuite(fields: object, files: Record<string, string> = {}) {
  const dir = scratch();
  writeFiles(dir, { ...files, "reprise.yaml": JSON.stringify(fields, null, 2) });
  return { dir, cassette: join(dir, "suite.cassette"), config: await loadConfig(dir) };
}

export type TestSuite = Awaited<ReturnType<typeof makeSuite>>;
/** `SERVER.TOOL` and its arguments, in which `${workdir}` stands for the folder. */
export type Step = [tool: string, args?: object];

/** An agent that connects to each server when it first calls it. */
export function agentOver(dialOf, workdir: string, { list = true } = {}) {
  const callers = new Map<string, Caller>();
  const caller = async (server: string) => {
    if (!callers.has(server)) {
      callers.set(server, await Caller.connect(await dialOf(server)));
      if (list) await callers.get(server).list("tools/list");
    }
    return callers.get(server);
  };
  const close = () => Promise.all([...callers.values()].map((one) => one.close()));
  return {
    caller,
    async call(name: string, args = {}) {
      const [server, tool] = name.split(".");
      const real = mapStrings(args, (text) => text.replaceAll("${workdir}", workdir));
      const reply = await (await caller(server)).callTool(tool, real);
      return { ...reply, text: textOf(reply.result), failed: !!reply.error || !!reply.result?.isError };
    },
    close,
    reconnect: () => close().then(() => callers.clear()),
  };
}

/** An agent on the real servers, in a fresh sandbox. `through` wraps each server's dial. */
export async function liveAgent({ config }: TestSuite, through = (dial, _server, _gate) => dial, options = {}) {
  const plan = planSandbox(config);
  const sandbox = plan && (await openSandbox(plan));
  const dialOf = async (server) => {
    const { dial, gate } = await dialServer(config, server, { sandbox });
    return through(dial, server, gate);
  };
  const agent = agentOver(dialOf, sandbox?.workdir ?? "", options);
  return { ...agent, workdir: sandbox?.workdir, close: () => agent.close().then(() => sandbox?.close()) };
}

/** Records one take of these steps, or of what a function does with the agent, into the suite's cassette. */
export async function recordTake(
  suite: TestSuite,
  steps: Step[] | ((agent) => Promise<unknown>),
  { name = undefined, list = true } = {},
) {
  const cassette = CassetteWriter.open(suite.cassette);
  const take = cassette.startTake({ origin: "record", name, world: planSandbox(suite.config)?.world });
  const logged = (dial, server, gate) =>
    tap(dial, () => new ConnectionLog({ cassette, server, gate, take: () => take }));
  const agent = await liveAgent(suite, logged, { list });
  if (typeof steps === "function") await steps(agent);
  else for (const step of steps) await agent.call(...step);
  await agent.close();
  cassette.endTake(take);
  cassette.close();
}

/** An agent on replay, which sees `workdir` as its folder. */
export function replayAgent(
  library: Library,
  { workdir = "/sandbox", from = undefined, fallback = undefined, through = (dial, _server, _gate) => dial } = {},
) {
  const histories = new Histories(library, from);
  const dialOf = (server) => {
    const gate = new Gate({ workdirs: [workdir] });
    return through(player({ server, histories, gate, workdir, fallback }), server, gate);
  };
  return agentOver(dialOf, workdir);
}

/** What replay says to these steps, as `SERVED: TEXT`. With `log`, the take is written there. */
export async function replayed(
  { cassette: path, config }: TestSuite,
  steps: Step[],
  { log = undefined, from = undefined } = {},
) {
  const cassette = CassetteReader.open(path);
  const writer = log && CassetteWriter.open(log);
  const take = writer?.startTake({ origin: "replay", meta: { from } });
  const through = (dial, server, gate) =>
    writer ? tap(dial, () => new ConnectionLog({ cassette: writer, server, gate, take: () => take })) : dial;
  const agent = replayAgent(new Library(lookupOf(cassette), rulesOf(config)), {
    through,
    from: from && cassette.take(from),
  });
  const said: string[] = [];
  for (const step of steps) {
    const { served, text } = await agent.call(...step);
    said.push(served === "miss" ? served : `${served}: ${text}`);
  }
  await agent.close();
  writer?.close();
  cassette.close();
  return said;
}

export function takesOf(path: string) {
  return readCassette(path, (cassette) => [...cassette.takes()]);
}
