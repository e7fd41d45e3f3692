import { messageOf } from "../base/reprise-error.ts";
import { type DialOptions, dialServer } from "../engine/dial-server.ts";
import type { Backend } from "../engine/open-take.ts";
import { KeptServer } from "../engine/proxy/kept-server.ts";
import { readOnly } from "../engine/proxy/read-only.ts";
import type { Gate } from "../mcp/secrets/gate.ts";
import { failureFrame } from "../mcp/transport/failure.ts";
import { type Dial, envelopeOf } from "../mcp/transport/link.ts";
import type { ServerConfig } from "../suite/config/config-schema.ts";
import type { StageSource } from "./stage-source.ts";

export interface LiveOptions {
  /** The world of takes that ask for none. The default is the sandbox's. */
  world?: string;
  /** The folder that the servers work in, where neither the config nor the task has a `sandbox`. */
  workdir?: string;
  readOnly?: boolean;
  onStderr?(chunk: Buffer): void;
}

interface LiveRole {
  /** It runs although the mode replays. */
  local: boolean;
  /** A probe or a state source will ask it. */
  probed: boolean;
}

/** A server of the config, run for real. One that cannot be set up fails only the takes that use it. */
export async function liveBackend(
  { config, rules, gate }: StageSource,
  server: string,
  options: LiveOptions & DialOptions & LiveRole,
): Promise<Backend> {
  let dial = await dialServer(config, server, options).then((dialled) => dialled.dial, unreachable);
  if (options.local) dial = explainingStart(dial, config.servers[server] ?? {}, gate);
  const kept = options.probed ? new KeptServer(dial) : undefined;
  return {
    dial(_gate, role) {
      const way = (role === "probe" ? kept?.borrow : kept?.dial) ?? dial;
      return options.readOnly ? readOnly(way, server, rules) : way;
    },
    close: async () => kept?.close(),
  };
}

/** Where a user expects a replay, a server that fails before its first answer must say why it was started at all. */
function explainingStart(server: Dial, { command, args = [], url }: ServerConfig, gate: Gate): Dial {
  const hint = `. It is local, so Reprise needs "${gate.passText(url ?? [command, ...args].join(" "))}" to work here. With --no-local, it is served from the cassette instead`;
  return (listener) => {
    let started = false;
    return server({
      frame(frame) {
        const [message] = envelopeOf(frame).messages;
        const failure = frame.outcomes?.[0]?.note?.failure;
        started ||= message !== undefined && failure === undefined;
        listener.frame(
          started || !message || !failure ? frame : failureFrame(message.id, failure + hint, frame.channel),
        );
      },
      closed: (ending) =>
        listener.closed(started ? ending : { ...ending, cause: ending.cause.replace(/\.$/, "") + hint }),
      congested: (congested) => listener.congested?.(congested),
    });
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
