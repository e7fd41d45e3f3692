import { Gate } from "../../mcp/secrets/gate.ts";
import { findSecrets } from "../../mcp/secrets/secrets.ts";
import type { Config } from "./config.ts";
import { secretPattern } from "./secret-pattern.ts";
import { expandSetVariables, mapValues } from "./variables.ts";

/** Knows the secrets of every server in the config, since one server's answer may hold another's. */
export function gateFor(config: Config, { workdirs }: { workdirs?: readonly string[] } = {}): Gate {
  const configured = config.redact.env;
  const ofServers = Object.values(config.servers).flatMap(({ env, headers, args = [], url = "" }) => {
    const given = { ...mapValues(env, expandSetVariables), ...(url && { url: expandSetVariables(url) }) };
    const sent = { headers: mapValues(headers, expandSetVariables), args: args.map(expandSetVariables) };
    return findSecrets({ env: given, ...sent, configured }).secrets;
  });
  const secrets = [...findSecrets({ env: process.env, configured }).secrets, ...ofServers];
  return new Gate({ secrets, patterns: config.redact.patterns.map(secretPattern), workdirs });
}
