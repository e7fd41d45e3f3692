import { realpathSync } from "node:fs";
import { mapStrings } from "../base/json/json.ts";
import { messageOf } from "../base/reprise-error.ts";
import { type DialledServer, dialServer } from "../engine/dial-server.ts";
import { readOnly } from "../engine/proxy/read-only.ts";
import type { Dial } from "../mcp/transport/link.ts";
import { expandWorkdir } from "../mcp/wire/workdir.ts";
import { openSandbox } from "../suite/sandbox/sandbox.ts";
import { planSandbox } from "../suite/sandbox/sandbox-plan.ts";
import { agentMessages } from "./agent-messages.ts";
import type { Backing } from "./backing.ts";
import { runCommandProbe } from "./command-probe.ts";
import { liveServersOf, type StageSource } from "./stage-source.ts";

export interface LiveOptions {
  /** The world of takes that ask for none. The default is the sandbox's. */
  world?: string;
  /** The folder that the servers work in, where neither the config nor the task has a `sandbox`. */
  workdir?: string;
  readOnly?: boolean;
  onStderr?(chunk: Buffer): void;
}

/** Answers from the config's servers, in a fresh sandbox for each take. `stopping` cuts probes short. */
export function liveBacking(source: StageSource, options: LiveOptions, stopping: AbortSignal): Backing {
  const { config, rules } = source;
  const servers = liveServersOf(config);
  return {
    servers,
    async open(request, task) {
      const given = config.sandbox || task?.sandbox ? undefined : options.workdir;
      const own = given === undefined ? undefined : { workdir: given, id: "reprise" };
      const plan = own ? undefined : planSandbox(config, task?.sandbox);
      const sandbox = plan && (await openSandbox(plan));
      const place = sandbox ?? own;
      const workdir = place?.workdir;
      const workdirs = workdir === undefined ? [] : [workdir, realpathSync(workdir)];
      const gate = source.gate.with({ workdirs });
      const dialled = new Map<string, DialledServer>();
      for (const server of servers) {
        // A server that cannot be set up fails only the takes that use it.
        const failing = (error: unknown): DialledServer => ({ dial: unreachable(error), gate });
        dialled.set(
          server,
          await dialServer(config, server, { sandbox: place, onStderr: options.onStderr }).catch(failing),
        );
      }
      return {
        origin: "record",
        world: request.world ?? options.world ?? sandbox?.world,
        meta: {},
        workdir,
        gate,
        connect(server) {
          const found = dialled.get(server) ?? { dial: unreachable(`${config.path} has no such live server`), gate };
          const dial = options.readOnly ? readOnly(found.dial, server, rules) : found.dial;
          return { dial, gate: found.gate.with({ workdirs }) };
        },
        commandProbe: (checkpoint, soFar) =>
          runCommandProbe(checkpoint, {
            cwd: config.dir,
            sandbox,
            messages: () => {
              const messages = agentMessages(task?.prompt ?? "", soFar());
              return workdir === undefined ? messages : mapStrings(messages, (text) => expandWorkdir(text, workdir));
            },
            hide: (text) => gate.passText(text),
            signal: stopping,
          }),
        close: async () => sandbox?.close(),
      };
    },
  };
}

function unreachable(error: unknown): Dial {
  return (listener) => {
    setImmediate(() =>
      listener.closed({ cause: `could not start: ${messageOf(error).replace(/\.$/, "")}`, asked: false, error }),
    );
    return { send() {}, end() {}, close() {} };
  };
}
