import { basename } from "node:path";
import type { JsonObject } from "../../base/json/json.ts";
import {
  clineEvents,
  codexEvents,
  geminiEvents,
  type OutputReader,
  opencodeEvents,
  resultEvent,
} from "./agent-output.ts";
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
  output: OutputReader;
}

function mapped(servers: Entries, change: (entry: Entry) => JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(servers).map(([name, entry]) => [name, change(entry)]));
}

/** To these agents `url` means the 2024 transport. */
function geminiConfig(servers: Entries): JsonObject {
  return { mcpServers: mapped(servers, (entry) => ("url" in entry ? { httpUrl: entry.url } : entry)) };
}

/** The user's own choice of a format stands, since some agents refuse a flag that is given twice. */
function jsonFormat(extra: readonly string[], flag: string, short?: string): string[] {
  return extra.some((word) => [flag, short].includes(word.split("=")[0])) ? [] : [flag, "json"];
}

/** `codex exec` has no one to ask, so it would cancel every write. It would also carry on without a server that is late. */
const CODEX_SERVER = { default_tools_approval_mode: "approve", required: true };

const PRESETS: Readonly<Record<string, Preset>> = {
  claude: {
    args: (extra, servers) => [
      ...["-p", "--mcp-config", "{mcp_config}", "--strict-mcp-config"],
      ...["--allowedTools", ...Object.keys(servers).map((name) => `mcp__${name}__*`), ...extra],
      ...jsonFormat(extra, "--output-format"),
    ],
    output: resultEvent,
    promptOnStdin: true,
  },
  codex: {
    args: (extra, servers) => [
      ...["exec", "--skip-git-repo-check"],
      ...Object.entries(servers).flatMap(([name, entry]) =>
        Object.entries({ ...("url" in entry ? { url: entry.url } : entry), ...CODEX_SERVER }).flatMap(
          ([key, value]) => ["-c", `mcp_servers.${name}.${key}=${JSON.stringify(value)}`],
        ),
      ),
      ...[...extra, "--", "{prompt}"],
    ],
    output: codexEvents,
  },
  gemini: {
    // As text it prints what it says between its calls too.
    args: (extra) => [
      "--approval-mode",
      "yolo",
      ...jsonFormat(extra, "--output-format", "-o"),
      ...extra,
      "--prompt={prompt}",
    ],
    output: geminiEvents,
    // Each attempt's folder is new. `--skip-trust` is read too late, after the folder's settings have been passed over.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    config: geminiConfig,
    configPath: ".gemini/settings.json",
  },
  qwen: {
    args: (extra) => ["--mcp-config", "{mcp_config}", "--yolo", ...extra, "--prompt={prompt}"],
    config: geminiConfig,
    output: resultEvent,
  },
  "cursor-agent": {
    args: (extra) => ["-p", "--approve-mcps", "--force", ...extra, "--", "{prompt}"],
    configPath: ".cursor/mcp.json",
    output: resultEvent,
  },
  cline: {
    args: (extra) => ["--json", ...extra, "--", "{prompt}"],
    env: { CLINE_MCP_SETTINGS_PATH: "{mcp_config}" },
    transport: "stdio",
    output: clineEvents,
  },
  opencode: {
    // As text it prints what it says between its calls too.
    args: (extra) => ["run", ...extra, ...jsonFormat(extra, "--format")],
    output: opencodeEvents,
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

/** The known agent that a command starts. Its output is read the same way, whoever wrote its arguments. */
export function knownAgent({ words }: CommandLine): Preset | undefined {
  const name = basename(words[0] ?? "").replace(/\.(?:exe|cmd)$/i, "");
  return Object.hasOwn(PRESETS, name) ? PRESETS[name] : undefined;
}

/** A command that names a known agent and has no placeholder could not get its prompt otherwise. */
export function presetFor(line: CommandLine): Preset | undefined {
  const spelledOut = [...line.words, ...Object.values(line.env)].some((word) => word.search(PLACEHOLDER) !== -1);
  return spelledOut ? undefined : knownAgent(line);
}
