import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parseOne } from "../../base/document/document.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { type ConfigFields, configSchema } from "./config-schema.ts";
import { suitePaths } from "./suite-paths.ts";

export { rulesOf, writtenRules } from "./config-rules.ts";
export type { SandboxSpec, ServerConfig, ToolConfig } from "./config-schema.ts";

/** A config as written: no variable in it is expanded until a server is dialled or a hook is run. */
export interface Config extends ConfigFields {
  /** As the user named it, for messages. */
  path: string;
  /** Where its servers and hooks start, and what its relative paths are relative to. */
  dir: string;
}

/** Reads a `reprise.yaml`, that of a suite's folder, or the servers of any agent's config. */
export async function loadConfig(given: string, warn?: (text: string) => void): Promise<Config> {
  const path = statSync(given, { throwIfNoEntry: false })?.isDirectory() ? suitePaths(given).config : given;
  const bytes = readBytes(path);
  // No agent's config has this name, which saves loading the readers of all their formats.
  const foreign = basename(path) === "reprise.yaml" ? undefined : await import("../agent-config/servers.ts");
  const servers = foreign?.agentServers(path, bytes, warn);
  // An agent starts its servers in the user's project, not beside its config.
  if (servers) return { ...defineConfig({}), servers, path };
  return { ...parseOne(path, bytes, configSchema), path, dir: dirname(resolve(path)) };
}

/** A config made in code, with what a file may leave out filled in. Throws a ZodError. */
export function defineConfig(fields: object, dir: string = process.cwd()): Config {
  return { ...configSchema.parse(fields), path: "the config", dir: resolve(dir) };
}
