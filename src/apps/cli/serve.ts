import { once } from "node:events";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { promptOf } from "../../eval/harness/prompt.ts";
import { startDaemon } from "../../stage/daemon/daemon.ts";
import { openStage } from "../../stage/open-stage.ts";
import type { Stage } from "../../stage/stage.ts";
import { leaveSoon } from "../stdio/stdio-server.ts";
import { stopSignal } from "../terminal/stop-signal.ts";
import { passStderr, printJson, warn } from "../terminal/terminal.ts";
import { checkOptions, limitsOf, type ServeOptions, typedServer, workdirOf } from "./serve-options.ts";

/** With the time that children get to exit, still under the 10 s that Docker leaves before SIGKILL. */
const DRAIN_MS = 6000;

/** Runs the daemon until a signal, or the end of stdin. The first signal lets calls in flight finish, and a second does not wait. */
export async function serve(options: ServeOptions): Promise<number> {
  checkOptions(options);
  const limits = limitsOf(options);
  const servers = typedServer(options);
  const workdir = workdirOf(options);
  const hurry = new AbortController();
  const stop = stopSignal(() => hurry.abort());
  const stopped = Promise.race([
    once(stop, "abort"),
    ...(options.untilEof ? [once(process.stdin.resume(), "end")] : []),
  ]);
  const stage = await openStage({ ...options, servers, workdir, onStderr: passStderr, onWarning: warn });
  try {
    const { host, port, server, take } = options;
    const served = server === undefined || servers ? stage : only(stage, server);
    const daemon = await startDaemon(served, { host, port, limits, shared: { name: take }, warn, promptOf });
    await printJson({ url: daemon.url, token: daemon.token });
    await stopped;
    setTimeout(() => hurry.abort(), DRAIN_MS).unref();
    await daemon.drain(hurry.signal);
    await daemon.close();
    return EXIT.done;
  } finally {
    await stage.close();
    const notice = (options.mode === "record" || options.mode === "extend" || stage.log) && stage.hiddenNotice();
    if (notice) warn(notice);
    leaveSoon();
  }
}

function only(stage: Stage, server: string): Stage {
  if (!stage.servers.includes(server)) {
    const message = `There is no server "${server}". Give --server with one of: ${stage.servers.join(", ")}.`;
    throw new RepriseError("server-missing", message);
  }
  return {
    servers: [server],
    async openTake(request) {
      const take = await stage.openTake(request);
      const servers = take.servers.filter((name) => name === server);
      const { name, task, workdir } = take;
      return { name, task, workdir, servers, dial: (name) => take.dial(name), end: (ending) => take.end(ending) };
    },
    close: () => stage.close(),
  };
}
