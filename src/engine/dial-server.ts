import { resolve } from "node:path";
import { didYouMean } from "../base/document/likely.ts";
import { EXIT, RepriseError } from "../base/reprise-error.ts";
import type { Gate } from "../mcp/secrets/gate.ts";
import type { Dial } from "../mcp/transport/link.ts";
import type { Config, ServerConfig } from "../suite/config/config.ts";
import { gateFor } from "../suite/config/config-gate.ts";
import { expandVariables, mapValues, type Place } from "../suite/config/variables.ts";
import { type StartOptions, startServer } from "./start-server.ts";

export interface DialOptions extends Pick<StartOptions, "gate" | "onStderr"> {
  sandbox?: Place;
}

export interface DialledServer {
  dial: Dial;
  /** Knows the config's secrets and the sandbox's folder. Give each connection its own copy, by `with({})`. */
  gate: Gate;
}

export function serverOf({ servers, path }: Config, name: string): ServerConfig {
  const server = Object.hasOwn(servers, name) ? servers[name] : undefined;
  if (server) return server;
  const names = Object.keys(servers);
  const hint =
    didYouMean(name, names) || (names.length > 0 ? ` It has: ${names.join(", ")}.` : " Add it under servers.");
  throw new RepriseError("server-missing", `${path} has no server "${name}".${hint}`);
}

/** Whether the config says how to reach a server. One that is only ever replayed needs no command or URL. */
export function isDiallable({ servers }: Config, name: string): boolean {
  return Object.hasOwn(servers, name) && (servers[name]?.command ?? servers[name]?.url) !== undefined;
}

/** The way to one of the config's live servers. Nothing starts until the dial is used. */
export async function dialServer(config: Config, name: string, options: DialOptions = {}): Promise<DialledServer> {
  const { sandbox, onStderr, gate = gateFor(config, { workdirs: sandbox && [sandbox.workdir] }) } = options;
  const { command, args = [], env, cwd = ".", url, headers, transport } = serverOf(config, name);
  const user = `Server "${name}" of ${config.path}`;
  if (!isDiallable(config, name)) {
    const message = `${user} has no command or url, so it can only be replayed. Add one.`;
    throw new RepriseError("server-unreachable", message, EXIT.setup);
  }
  const expand = (text: string): string => expandVariables(text, user, sandbox);
  const address = {
    url: url && expand(url),
    headers: mapValues(headers, expand),
    transport,
    command: command && expand(command),
    args: args.map(expand),
    env: mapValues(env, expand),
    cwd: resolve(config.dir, expand(cwd)),
  };
  return { dial: await startServer(address, { gate, onStderr }), gate };
}
