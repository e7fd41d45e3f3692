import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mapStrings } from "../../../src/base/json/json.ts";
import type { CassetteWriter } from "../../../src/cassette/cassette-writer.ts";
import { ConnectionLog } from "../../../src/engine/proxy/connection-log.ts";
import { tap } from "../../../src/engine/proxy/tap.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { Gate } from "../../../src/mcp/secrets/gate.ts";
import type { Dial } from "../../../src/mcp/transport/link.ts";
import { dialStdio } from "../../../src/mcp/transport/stdio-upstream.ts";
import { expandWorkdir } from "../../../src/mcp/wire/workdir.ts";
import { BARE_ENV } from "../cli.ts";
import { FILESYSTEM_SERVER, MEMORY_SERVER, ROOT, scratch } from "../paths.ts";
import { gitEnv, repositoryState, seedRepository } from "./repository.ts";
import { OFFICE } from "./world.ts";

const GIT_SERVER = join(ROOT, "test/e2e/node_modules/@cyanheads/git-mcp-server/dist/index.js");

/**
 * The real filesystem and memory servers, and the git server if the world has a repository. All keep their state on
 * disk, so one process each serves every run.
 */
export function openOffice({ files, entities, relations, repository } = OFFICE) {
  const [workdir, home] = [scratch(), scratch()];
  const graphFile = join(scratch(), "memory.jsonl");
  const start = (args, env = {}) =>
    kept(dialStdio({ command: process.execPath, args, cwd: home, env: { ...BARE_ENV, ...env } }));
  const gitSettings = { GIT_BASE_DIR: workdir, GIT_SIGN_COMMITS: "false", LOGS_DIR: home, MCP_LOG_LEVEL: "error" };
  const servers = {
    fs: start([FILESYSTEM_SERVER, workdir]),
    memory: start([MEMORY_SERVER], { MEMORY_FILE_PATH: graphFile }),
    ...(repository && { git: start([GIT_SERVER], { ...gitEnv(home), ...gitSettings, MCP_TRANSPORT_TYPE: "stdio" }) }),
  };
  const seed = join(scratch(), "seed");
  if (repository) seedRepository(seed, home, repository);
  const seededRefs = repository ? repositoryState(seed, home) : [];

  function reset() {
    for (const name of readdirSync(workdir)) rmSync(join(workdir, name), { recursive: true });
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(workdir, name)), { recursive: true });
      writeFileSync(join(workdir, name), text);
    }
    if (repository) cpSync(seed, join(workdir, repository.folder), { recursive: true });
    const items = [
      ...entities.map((item) => ({ type: "entity", ...item })),
      ...relations.map((item) => ({ type: "relation", ...item })),
    ];
    writeFileSync(graphFile, items.map((item) => JSON.stringify(item)).join("\n"));
  }

  /** Each file's text, each entity's notes and relations and each git ref, by name, straight from the disk. */
  function state(usedGit = false) {
    const found = new Map<string, string>(
      usedGit ? repositoryState(join(workdir, repository.folder), home) : seededRefs,
    );
    for (const name of readdirSync(workdir, { recursive: true }) as string[]) {
      if (name.includes(".git")) continue;
      if (statSync(join(workdir, name)).isFile()) found.set(name, readFileSync(join(workdir, name), "utf8"));
    }
    const lines = existsSync(graphFile) ? readFileSync(graphFile, "utf8").split("\n").filter(Boolean) : [];
    for (const { type, name, observations, from, to, relationType } of lines.map((line) => JSON.parse(line))) {
      if (type === "entity") found.set(name, `entity; ${observations.join("; ")}`);
      else found.set(from, `${found.get(from) ?? ""}; ${relationType} ${to}`);
    }
    return found;
  }

  /** Records a script from the first state, and gives its log with the state before and after. */
  async function perform(cassette: CassetteWriter, { steps, answer }, name?: string) {
    reset();
    const before = state();
    const take = cassette.startTake({ origin: "record", world: "office", name });
    const callers = new Map();
    for (const [server, { dial }] of Object.entries(servers)) {
      const gate = new Gate({ workdirs: [workdir] });
      const caller = await Caller.connect(
        tap(dial, () => new ConnectionLog({ cassette, server, gate, take: () => take })),
      );
      await caller.list("tools/list");
      callers.set(server, caller);
    }
    for (const { server, tool, args } of steps) {
      await callers.get(server).callTool(
        tool,
        mapStrings(args, (text) => expandWorkdir(text, workdir)),
      );
    }
    for (const caller of callers.values()) await caller.close();
    const after = state(steps.some(({ server }) => server === "git"));
    return { log: cassette.takeLog(cassette.endTake(take, { answer })), before, after };
  }

  return { perform, close: () => Promise.all(Object.values(servers).map(({ stop }) => stop())) };
}

/** Lends one process to one connection after another. */
function kept(server: Dial) {
  let current;
  let stopped;
  const ended = new Promise((resolve) => {
    stopped = resolve;
  });
  const link = server({
    frame: (frame) => current?.frame(frame),
    closed(ending) {
      current?.closed(ending);
      stopped();
    },
  });
  const dial: Dial = (listener) => {
    current = listener;
    const close = () => {
      current = undefined;
      queueMicrotask(() => listener.closed({ cause: "was closed", asked: true, code: 0 }));
    };
    return { send: (frame) => link.send(frame), end: close, close };
  };
  const stop = () => {
    link.close();
    return ended;
  };
  return { dial, stop };
}
