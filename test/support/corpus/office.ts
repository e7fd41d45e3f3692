import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { mapStrings } from "../../../src/base/json/json.ts";
import { CassetteWriter } from "../../../src/cassette/cassette-writer.ts";
import { ConnectionLog } from "../../../src/engine/proxy/connection-log.ts";
import { tap } from "../../../src/engine/proxy/tap.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { Gate } from "../../../src/mcp/secrets/gate.ts";
import type { Dial } from "../../../src/mcp/transport/link.ts";
import { dialStdio } from "../../../src/mcp/transport/stdio-upstream.ts";
import { expandWorkdir } from "../../../src/mcp/wire/workdir.ts";
import { Comparison } from "../../../src/suite/state/comparison.ts";
import { changesOf } from "../../../src/suite/state/differ.ts";
import { watchFolder } from "../../../src/suite/state/folder.ts";
import { Ignored } from "../../../src/suite/state/ignored.ts";
import { BARE_ENV } from "../cli.ts";
import { scratch } from "../paths.ts";
import { repositoryState } from "./repository.ts";
import { seedWorld, serversOf, stateOf } from "./seed.ts";

/**
 * A world's real servers, all of them local. They keep their state on disk, so one process each serves every run, which
 * is many times faster than a stage's fresh ones. The changes come from Reprise's own readers and differ.
 */
export function openOffice(world) {
  const [workdir, home, seed] = [scratch(), scratch(), scratch()];
  seedWorld(world, seed, home);
  const servers = Object.entries(serversOf(world, workdir, home)).map(([server, launch]) => {
    return { server, ...kept(dialStdio({ ...launch, env: { ...BARE_ENV, ...launch.env } })) };
  });
  const refsIn = (folder) => (world.repository ? repositoryState(join(folder, world.repository.folder), home) : []);
  const seededRefs = refsIn(seed);
  const before = new Map([...seededRefs, ...stateOf(seed)]);
  const ignored = new Ignored();

  /** Records a script from the first state, and gives its log with the state before and after. */
  async function perform({ steps, answer }) {
    for (const name of readdirSync(workdir)) rmSync(join(workdir, name), { recursive: true });
    cpSync(seed, workdir, { recursive: true });
    const backups = scratch();
    const compare = await watchFolder(workdir, undefined, ignored, backups);
    const cassette = CassetteWriter.inMemory();
    const take = cassette.startTake({ origin: "record", world: "office" });
    const callers = new Map();
    for (const { server, dial } of servers) {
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
    const log = cassette.takeLog(cassette.endTake(take, { answer }));
    cassette.close();
    const comparison = new Comparison(ignored);
    await compare(comparison);
    rmSync(backups, { recursive: true });
    log.take.meta.local = [...callers.keys()];
    log.events.push({ type: "changes", servers: [...callers.keys()], changes: changesOf(comparison) });
    const refs = steps.some(({ server }) => server === "git") ? refsIn(workdir) : seededRefs;
    return { log, before, after: new Map([...refs, ...stateOf(workdir)]) };
  }

  return { perform, close: () => Promise.all(servers.map(({ stop }) => stop())) };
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
