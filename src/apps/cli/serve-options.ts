import { statSync } from "node:fs";
import { resolve } from "node:path";
import { RepriseError } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import { DEFAULT_LIMITS, type Limits } from "../../mcp/http/limits.ts";
import { type Mode, replays } from "../../stage/mode.ts";
import type { ServerConfig } from "../../suite/config/config.ts";
import { headersOf } from "../stdio/header-flags.ts";
import { checkServerName } from "../stdio/stdio-server.ts";

/** The flags of `serve`. */
export interface ServeOptions {
  source: string;
  mode: Mode;
  local?: boolean;
  port: number;
  host: string;
  config?: string;
  server?: string;
  url?: string;
  header?: string[];
  transport?: "http" | "sse" | "ws";
  rest: string[];
  take?: string;
  world?: string;
  readOnly?: boolean;
  from?: string;
  log?: string;
  workdir?: string;
  strict?: boolean;
  trust?: boolean;
  untilEof?: boolean;
  "max-body": number;
  "idle-timeout": number;
  "max-sessions": number;
}

const MIB = 2 ** 20;
/** A timer holds no more than 2^31 ms. */
const MAX_IDLE_SECONDS = 2_000_000;

/** A flag that does nothing in the chosen mode is refused, since the user expects something of it. */
export function checkOptions(options: ServeOptions): void {
  const { mode, port, url, rest, header, transport } = options;
  const unused = !replays(mode)
    ? { "--from": options.from, "--strict": options.strict }
    : { "--world": options.world, "--read-only": options.readOnly };
  const live = mode === "replay" ? { "--url": url, 'A command after "--"': rest[0] } : {};
  const [flag] = Object.entries({ ...unused, ...live }).find(([, value]) => value) ?? [];
  if (flag) throw usage(`${flag} has no meaning with --mode ${mode}.`);
  wholeNumber("--port", port, 0, 65_535);
  if (url !== undefined && rest.length > 0) throw usage('Give either --url or a command after "--", not both.');
  if (url === undefined && (header || transport)) throw usage("--header and --transport need --url.");
}

export function limitsOf(options: ServeOptions): Partial<Limits> {
  const within = (flag: "max-body" | "idle-timeout", most: number): number => {
    if (options[flag] > 0 && options[flag] <= most) return options[flag];
    throw usage(`--${flag} needs a number above 0 and at most ${most}.`);
  };
  return {
    maxBodyBytes: Math.ceil(within("max-body", DEFAULT_LIMITS.maxBodyBytes / MIB) * MIB),
    idleMs: within("idle-timeout", MAX_IDLE_SECONDS) * 1000,
    maxSessions: wholeNumber("--max-sessions", options["max-sessions"], 1, 100_000),
  };
}

/** Absolute, since the gate replaces it wherever it stands: "data" would match every such word. */
export function workdirOf({ workdir, mode }: ServeOptions): string | undefined {
  if (workdir === undefined) return undefined;
  if (replays(mode) || statSync(workdir, { throwIfNoEntry: false })?.isDirectory()) return resolve(workdir);
  throw usage(`--workdir needs a folder, and ${workdir} is none.`);
}

/** The live server that the command line itself describes. */
export function typedServer(options: ServeOptions): Record<string, ServerConfig> | undefined {
  const { url, transport, server = "default" } = options;
  const [command, ...args] = options.rest;
  if (url !== undefined) return { [checkServerName(server)]: { url, headers: headersOf(options.header), transport } };
  return command === undefined ? undefined : { [checkServerName(server)]: { command, args, cwd: process.cwd() } };
}

function usage(message: string): RepriseError {
  return new RepriseError("usage", message);
}
