import { messageOf } from "../base/reprise-error.ts";
import type { DialOptions } from "../engine/dial-server.ts";
import { dialServer } from "../engine/dial-server.ts";
import type { Backend } from "../engine/open-take.ts";
import { readOnly } from "../engine/proxy/read-only.ts";
import type { Dial } from "../mcp/transport/link.ts";
import type { StageSource } from "./stage-source.ts";

export interface LiveOptions {
  /** The world of takes that ask for none. The default is the sandbox's. */
  world?: string;
  /** The folder that the servers work in, where neither the config nor the task has a `sandbox`. */
  workdir?: string;
  readOnly?: boolean;
  onStderr?(chunk: Buffer): void;
}

/** A server of the config, run for real. One that cannot be set up fails only the takes that use it. */
export async function liveBackend(
  { config, rules }: StageSource,
  server: string,
  options: LiveOptions & DialOptions,
): Promise<Backend> {
  const dial = await dialServer(config, server, options).then((dialled) => dialled.dial, unreachable);
  return { dial: () => (options.readOnly ? readOnly(dial, server, rules) : dial) };
}

function unreachable(error: unknown): Dial {
  return (listener) => {
    setImmediate(() =>
      listener.closed({ cause: `could not start: ${messageOf(error).replace(/\.$/, "")}`, asked: false, error }),
    );
    return { send() {}, end() {}, close() {} };
  };
}
