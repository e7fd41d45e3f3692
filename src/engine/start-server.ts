import { delimiter, dirname } from "node:path";
import type { Gate } from "../mcp/secrets/gate.ts";
import type { Secret } from "../mcp/secrets/secrets.ts";
import type { Dial } from "../mcp/transport/link.ts";
import { dialStdio } from "../mcp/transport/stdio-upstream.ts";

/** How to reach a server, with every variable expanded. With a `url`, the command is not used. */
export interface ServerAddress {
  command?: string;
  args?: readonly string[];
  env?: Record<string, string>;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  transport?: "http" | "sse" | "ws";
}

/**
 * What a child gets besides its own `env`: all of this process's variables, the few that most agents pass on, or an
 * empty home folder for a program that is not yet trusted.
 */
export type Environment = "whole" | "minimal" | { emptyHome: string };

export interface StartOptions {
  environment?: Environment;
  /** With a gate, a stored OAuth login is used, and the gate learns its tokens. */
  gate?: Gate;
  onStderr?(chunk: Buffer): void;
}

const MINIMAL =
  /^(?:PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|TMPDIR|TE?MP|(?:HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)|NPM_CONFIG_(?:REGISTRY|CACHE)|(?:LOCAL)?APPDATA|HOME(?:DRIVE|PATH)|SYSTEM(?:DRIVE|ROOT)|USER(?:NAME|PROFILE)|PROGRAMFILES|PROCESSOR_ARCHITECTURE|COMSPEC|PATHEXT)$/i;
/** What it takes to find a program and download a package. */
const UNTRUSTED =
  /^(?:PATH|PATHEXT|SYSTEMROOT|COMSPEC|LANG|(?:HTTPS?|NO)_PROXY|NPM_CONFIG_REGISTRY|UV_DEFAULT_INDEX)$/i;
const HOME_FOLDERS = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP"];

/** The one way to a live server. Each use of the dial starts a process or opens a connection. */
export async function startServer(address: ServerAddress, options: StartOptions = {}): Promise<Dial> {
  const { command = "", args = [], env = {}, cwd, url, headers, transport } = address;
  const { environment = "minimal", gate, onStderr } = options;
  if (url === undefined) return dialStdio({ command, args, cwd, env: variablesFor(environment, env) }, onStderr);
  const { dialUrl } = await import("../mcp/http/dial-url.ts");
  const onSecret = (secret: Secret): void => gate?.add([secret]);
  const auth = gate && (await import("../mcp/auth/stored-auth.ts")).storedAuth(url, onSecret);
  return dialUrl(url, { headers, transport, auth, onSecret });
}

function variablesFor(environment: Environment, own: Record<string, string>): NodeJS.ProcessEnv {
  if (environment === "whole") return { ...withNodeOnPath(process.env), ...own };
  const all = Object.entries(process.env);
  if (environment === "minimal") return { ...Object.fromEntries(all.filter(([name]) => MINIMAL.test(name))), ...own };
  // A proxy's or an index's address can hold a password.
  const passed = all.filter(([name, value]) => UNTRUSTED.test(name) && !/\/\/[^/]*@/.test(value ?? ""));
  return { ...own, ...Object.fromEntries([...passed, ...HOME_FOLDERS.map((name) => [name, environment.emptyHome])]) };
}

/** A desktop app's PATH often lacks the folder of `npx`, which is the folder of this very `node`. */
function withNodeOnPath(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  const folders = (env[name] ?? "/usr/bin:/bin").split(delimiter);
  const own = dirname(process.execPath);
  return folders.includes(own) ? env : { ...env, [name]: [...folders, own].join(delimiter) };
}
