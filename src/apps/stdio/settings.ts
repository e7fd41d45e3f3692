import type { JsonObject } from "../../base/json/json.ts";
import { Gate } from "../../mcp/secrets/gate.ts";
import { findSecrets } from "../../mcp/secrets/secrets.ts";
import { NO_RULES, type Rules } from "../../mcp/tools/rules.ts";
import type { Config } from "../../suite/config/config.ts";

/** What `--config` gives `record` and `replay`, or the defaults. */
export interface Settings {
  config?: Config;
  rules: Rules;
  /** The rules as a take stores them. */
  written?: JsonObject;
  gate: Gate;
}

/** `args` is the server's command, which may hold secrets. Without a config, none of the code that reads one is loaded. */
export async function loadSettings(path: string | undefined, args: readonly string[]): Promise<Settings> {
  if (path === undefined) return { rules: NO_RULES, gate: new Gate(findSecrets({ env: process.env, args })) };
  const [{ loadConfig, rulesOf, writtenRules }, { gateFor }] = await Promise.all([
    import("../../suite/config/config.ts"),
    import("../../suite/config/config-gate.ts"),
  ]);
  const config = await loadConfig(path);
  const gate = gateFor(config);
  const { secrets, ordinary } = findSecrets({ args, keep: config.redact.keep });
  gate.add(secrets, ordinary);
  return { config, rules: rulesOf(config), written: writtenRules(config), gate };
}
