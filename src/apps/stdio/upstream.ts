import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { RepriseError } from "../../base/reprise-error.ts";
import type { OpenTake } from "../../engine/open-take.ts";
import { startServer } from "../../engine/start-server.ts";
import type { Gate } from "../../mcp/secrets/gate.ts";
import { findSecrets } from "../../mcp/secrets/secrets.ts";
import { groupOf } from "../../mcp/tools/rules.ts";
import { failIfUnreachable } from "../../mcp/transport/fail-if-unreachable.ts";
import type { Dial } from "../../mcp/transport/link.ts";
import type { Config } from "../../suite/config/config.ts";
import { expandVariables, usesSandbox } from "../../suite/config/variables.ts";
import { passStderr, warn } from "../terminal/terminal.ts";
import { headersOf } from "./header-flags.ts";
import type { Settings } from "./settings.ts";

export interface UpstreamOptions {
  server: string;
  rest: string[];
  url?: string;
  urlEnv?: string;
  header?: string[];
  headerEnv?: string[];
  transport?: "http" | "sse" | "ws";
  workdir?: string;
  trust?: boolean;
}

/** The live server that `record` relays to. It gives the take the gate and the sandbox that this server needs. */
export async function openUpstream(take: OpenTake, options: UpstreamOptions, settings: Settings): Promise<Dial> {
  const { server, rest, workdir } = options;
  const { config } = settings;
  const url = options.urlEnv === undefined ? options.url : variable(options.urlEnv, "--url-env");
  if (url !== undefined && rest.length > 0)
    throw new RepriseError("usage", 'Give either --url or a command after "--", not both.');
  if (url === undefined && (options.header || options.headerEnv || options.transport)) {
    throw new RepriseError("usage", "--header and --transport need --url.");
  }
  take.gate = settings.gate.with({ workdirs: workdir === undefined ? [] : [resolve(workdir), realpathSync(workdir)] });
  if (url !== undefined) return failIfUnreachable(await dialRemote(url, options, take.gate, config?.redact.keep));
  if (config && (rest.length === 0 || rest.some(usesSandbox))) return fromConfig(take, config, options, settings);
  const [command, ...args] = rest;
  if (!command) {
    throw new RepriseError(
      "usage",
      `Say how to reach "${server}": its command after "--", --url URL, or --config FILE.`,
    );
  }
  return startServer({ command, args }, { environment: "whole", onStderr: passStderr });
}

function variable(name: string, flag: string): string {
  const value = process.env[name];
  if (value === undefined) throw new RepriseError("variable-unset", `${flag} names ${name}, which is not set.`);
  return value;
}

function headerFromVariable(flag: string): string {
  const [, name, source] = /^([^=]+)=(.+)$/.exec(flag) ?? [];
  if (!source) throw new RepriseError("usage", "--header-env needs the form Name=VARIABLE.");
  return `${name}: ${variable(source, "--header-env")}`;
}

async function dialRemote(written: string, options: UpstreamOptions, gate: Gate, keep?: string[]): Promise<Dial> {
  const templates = Object.entries(
    headersOf([...(options.header ?? []), ...(options.headerEnv ?? []).map(headerFromVariable)]),
  );
  const headers = Object.fromEntries(
    templates.map(([name, value]) => [name, expandVariables(value, `Header ${name}`)]),
  );
  const url = expandVariables(written, "--url");
  gate.add(findSecrets({ env: { url }, headers, keep }).secrets);
  return startServer({ url, headers, transport: options.transport }, { gate });
}

async function fromConfig(
  take: OpenTake,
  loaded: Config,
  options: UpstreamOptions,
  { rules }: Settings,
): Promise<Dial> {
  const {
    server,
    rest: [command, ...args],
  } = options;
  const [{ requireTrust }, { dialServer }, { planSandbox }] = await Promise.all([
    import("../../suite/pack/trust.ts"),
    import("../../engine/dial-server.ts"),
    import("../../suite/sandbox/sandbox-plan.ts"),
  ]);
  await requireTrust(loaded.path, options.trust, warn);
  const typed = command && { [server]: { ...loaded.servers[server], url: undefined, command, args } };
  const config = { ...loaded, servers: { ...loaded.servers, ...typed } };
  // With --workdir the user brings the folder, so several processes can share it.
  const place = options.workdir === undefined ? undefined : { workdir: realpathSync(options.workdir), id: "reprise" };
  const plan = place ? undefined : planSandbox(config);
  const resets = plan?.servers.includes(server);
  if (resets && groupOf(rules, server).length > 1) {
    const message = `"${server}" shares its state with other servers, but each record process would make its own sandbox. Use "reprise serve --mode record", or give --workdir.`;
    throw new RepriseError("usage", message);
  }
  const sandbox = plan && resets ? await take.useSandbox(plan) : place;
  const { dial, gate } = await dialServer(config, server, { sandbox, onStderr: passStderr });
  take.gate = gate;
  return config.servers[server]?.url === undefined ? dial : failIfUnreachable(dial);
}
