import { resolve } from "node:path";
import { didYouMean } from "../base/document/likely.ts";
import { EXIT, RepriseError } from "../base/reprise-error.ts";
import type { Gate } from "../mcp/secrets/gate.ts";
import type { Dial } from "../mcp/transport/link.ts";
import { dialStdio } from "../mcp/transport/stdio-upstream.ts";
import type { Config, ServerConfig } from "../suite/config/config.ts";
import { gateFor } from "../suite/config/config-gate.ts";
import { expandVariables, mapValues, type Place } from "../suite/config/variables.ts";

export interface DialOptions {
  sandbox?: Place;
  onStderr?(chunk: Buffer): void;
}

export interface DialledServer {
  dial: Dial;
  /** Knows the config's secrets and the sandbox's folder. Give each connection its own copy, by `with({})`. */
  gate: Gate;
}

/** What it takes to find and start a program. A server gets nothing else unless its `env` says so, as under most agents. */
const INHERITED =
  /^(?:PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|TMPDIR|TE?MP|(?:HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)|NPM_CONFIG_(?:REGISTRY|CACHE)|(?:LOCAL)?APPDATA|HOME(?:DRIVE|PATH)|SYSTEM(?:DRIVE|ROOT)|USER(?:NAME|PROFILE)|PROGRAMFILES|PROCESSOR_ARCHITECTURE|COMSPEC|PATHEXT)$/i;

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
  const { sandbox, onStderr } = options;
  const server = serverOf(config, name);
  const expand = (text: string): string => expandVariables(text, `Server "${name}" of ${config.path}`, sandbox);
  const gate = gateFor(config, { workdirs: sandbox && [sandbox.workdir] });
  if (server.url !== undefined) {
    const { dialUrl } = await import("../mcp/http/dial-url.ts");
    const { storedAuth } = await import("../mcp/auth/stored-auth.ts");
    const url = expand(server.url);
    const auth = storedAuth(url, (secret) => gate.add([secret]));
    return {
      dial: dialUrl(url, { headers: mapValues(server.headers, expand), transport: server.transport, auth }),
      gate,
    };
  }
  if (server.command === undefined) {
    const message = `Server "${name}" of ${config.path} has no command or url, so it can only be replayed. Add one.`;
    throw new RepriseError("server-unreachable", message, EXIT.setup);
  }
  const inherited = Object.entries(process.env).filter(([variable]) => INHERITED.test(variable));
  const command = {
    command: expand(server.command),
    args: (server.args ?? []).map(expand),
    env: { ...Object.fromEntries(inherited), ...mapValues(server.env, expand) },
    cwd: resolve(config.dir, expand(server.cwd ?? ".")),
  };
  return { dial: dialStdio(command, onStderr), gate };
}
