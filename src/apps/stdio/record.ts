import { CassetteWriter } from "../../cassette/cassette-writer.ts";
import type { Take } from "../../cassette/records.ts";
import { ConnectionLog } from "../../engine/proxy/connection-log.ts";
import { tap } from "../../engine/proxy/tap.ts";
import { findSecrets, MIN_SECRET_LENGTH } from "../../mcp/secrets/secrets.ts";
import { warn } from "../terminal/terminal.ts";
import { loadSettings } from "./settings.ts";
import { beStdioServer, checkServerName, exitLike, leaveSoon } from "./stdio-server.ts";
import { openUpstream, type UpstreamOptions } from "./upstream.ts";

export interface RecordOptions extends Omit<UpstreamOptions, "server"> {
  cassette: string;
  server?: string;
  take?: string;
  world?: string;
  config?: string;
  readOnly?: boolean;
}

/** Relays this process's stdio to a live server and records it. Resolves to the server's exit code. */
export async function record(options: RecordOptions): Promise<number> {
  const settings = await loadSettings(options.config, options.rest);
  const described = options.rest.length > 0 || options.url !== undefined || options.urlEnv !== undefined;
  const [only, second] = described ? [] : Object.keys(settings.config?.servers ?? {});
  const server = checkServerName(options.server ?? ((!second && only) || "default"));
  const { tooShort } = findSecrets({ env: process.env, configured: settings.config?.redact.env });
  if (tooShort.length > 0) {
    warn(
      `${tooShort.join(", ")}: under ${MIN_SECRET_LENGTH} characters, so not redacted. To redact one anyway, list it under redact.env in --config.`,
    );
  }
  const { dial, gate, sandbox } = await openUpstream({ ...options, server }, settings);
  let cassette: CassetteWriter | undefined;
  try {
    const live = options.readOnly
      ? (await import("../../engine/proxy/read-only.ts")).readOnly(dial, server, settings.rules)
      : dial;
    const writer = CassetteWriter.open(options.cassette, gate);
    cassette = writer;
    const wanted = { name: options.take, world: options.world ?? sandbox?.world, meta: { rules: settings.written } };
    const take = (): Take => writer.joinTake(server, { origin: "record", ...wanted });
    return exitLike(await beStdioServer(tap(live, () => new ConnectionLog({ cassette: writer, server, gate, take }))));
  } finally {
    cassette?.close();
    await sandbox?.close();
    leaveSoon();
  }
}
