import { basename } from "node:path";
import type { JsonObject } from "../../base/json/json.ts";
import type { Transport } from "./choices.ts";
import { type CommandLine, PLACEHOLDER } from "./command-line.ts";

export type Entry = { type: "http"; url: string } | { command: string; args: string[] };
export type Entries = Readonly<Record<string, Entry>>;

/** How to run a well-known agent on one prompt, with the attempt's servers. */
export interface Preset {
  /** `extra` is what the user wrote after the program's name. */
  args(extra: readonly string[], servers: Entries): string[];
  /** The content of `{mcp_config}`, if not `mcpServers` JSON. */
  config?(servers: Entries): JsonObject;
  /** Where in its folder the agent looks for that config. */
  configPath?: string;
  env?: Record<string, string>;
  promptOnStdin?: boolean;
  transport?: Transport;
}

function mapped(servers: Entries, change: (entry: Entry) => JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(servers).map(([name, entry]) => [name, change(entry)]));
}

/** To these agents `url` means the 2024 transport. */
function geminiConfig(servers: Entries): JsonObject {
  return { mcpServers: mapped(servers, (entry) => ("url" in entry ? { httpUrl: entry.url } : entry)) };
}

const PRESETS: Readonly<Record<string, Preset>> = {
  claude: {
    args: (extra, servers) => [
      ...["-p", "--mcp-config", "{mcp_config}", "--strict-mcp-config"],
      ...["--allowedTools", ...Object.keys(servers).map((name) => `mcp__${name}__*`), ...extra],
    ],
    promptOnStdin: true,
  },
  codex: {
    args: (extra, servers) => [
      ...["exec", "--skip-git-repo-check"],
      ...Object.entries(servers).flatMap(([name, entry]) =>
        Object.entries("url" in entry ? { url: entry.url } : entry).flatMap(([key, value]) => [
          "-c",
          `mcp_servers.${name}.${key}=${JSON.stringify(value)}`,
        ]),
      ),
      ...[...extra, "--", "{prompt}"],
    ],
  },
  gemini: {
    args: (extra) => ["--approval-mode", "yolo", ...extra, "--prompt={prompt}"],
    config: geminiConfig,
    configPath: ".gemini/settings.json",
  },
  qwen: {
    args: (extra) => ["--mcp-config", "{mcp_config}", "--yolo", ...extra, "--prompt={prompt}"],
    config: geminiConfig,
  },
  "cursor-agent": {
    args: (extra) => ["-p", "--approve-mcps", "--force", ...extra, "--", "{prompt}"],
    configPath: ".cursor/mcp.json",
  },
  cline: {
    args: (extra) => ["--json", ...extra, "--", "{prompt}"],
    env: { CLINE_MCP_SETTINGS_PATH: "{mcp_config}" },
    transport: "stdio",
  },
  opencode: {
    args: (extra) => ["run", ...extra],
    config: (servers) => ({
      mcp: mapped(servers, (entry) =>
        "url" in entry
          ? { type: "remote", url: entry.url, oauth: false }
          : { type: "local", command: [entry.command, ...entry.args] },
      ),
    }),
    configPath: "opencode.json",
    // As an argument it would reach the model inside added quotes.
    promptOnStdin: true,
  },
};

/** A command that names a known agent and has no placeholder could not get its prompt otherwise. */
export function presetFor({ env, words }: CommandLine): Preset | undefined {
  const name = basename(words[0] ?? "").replace(/\.(?:exe|cmd)$/i, "");
  const spelledOut = [...words, ...Object.values(env)].some((word) => word.search(PLACEHOLDER) !== -1);
  return spelledOut || !Object.hasOwn(PRESETS, name) ? undefined : PRESETS[name];
}
