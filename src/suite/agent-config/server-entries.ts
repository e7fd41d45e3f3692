import { valueAt } from "../../base/document/entry.ts";
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import type { Keys } from "./syntax.ts";

/** One server in an agent's config. */
export interface ServerEntry {
  /** As the agent knows it. */
  name: string;
  /** As a cassette knows it, where a name cannot hold "." or "__". */
  server: string;
  /** Of the mapping that says how to reach the server. */
  keys: Keys;
  fields: JsonObject;
  /** opencode has the command and its arguments in one list, and its own words for the rest. */
  isOpencode: boolean;
  isDisabled: boolean;
  /** The folder that Claude Code limits it to. */
  project: string | undefined;
}

export const URL_KEYS = ["httpUrl", "serverUrl", "url"] as const;

const TABLES: readonly Keys[] = [
  ["mcpServers"],
  ["servers"],
  ["mcp_servers"],
  ["context_servers"],
  ["mcp.servers"],
  ["mcp", "servers"],
  ["mcp"],
];

export const TABLE_NAMES = "mcpServers, servers, mcp_servers, context_servers or mcp";

export function hasServerTable(config: JsonObject): boolean {
  return tablesOf(config).length > 0;
}

export function serverEntriesOf(config: JsonObject): ServerEntry[] {
  const found = tablesOf(config).flatMap((table) =>
    Object.entries(asObject(valueAt(config, table)))
      .filter(([, entry]) => isObject(entry) && (table.join() !== "mcp" || isReachable(entry)))
      .map(([name, entry]) => ({ table, name, entry: asObject(entry) })),
  );
  const servers = serverNames(found.map(({ name }) => name));
  const { excluded, allowed } = asObject(config.mcp);
  return found.map(({ table, name, entry }) => {
    // Cline can nest these fields under "transport", and older Zed under "command".
    const nested = ["transport", "command"].filter((key) => isObject(entry[key])).slice(0, 1);
    const fields = asObject(valueAt(entry, nested));
    const isLeftOut = asArray(excluded).includes(name) || (Array.isArray(allowed) && !allowed.includes(name));
    return {
      name,
      server: servers.get(name) ?? name,
      keys: [...table, name, ...nested],
      fields,
      isOpencode:
        Array.isArray(fields.command) || (table[0] === "mcp" && (fields.type === "remote" || fields.type === "local")),
      isDisabled: entry.disabled === true || entry.enabled === false || isLeftOut,
      project: table[0] === "projects" ? table[1] : undefined,
    };
  });
}

export function urlKeyOf(fields: JsonObject): string | undefined {
  return URL_KEYS.find((key) => asString(fields[key]));
}

/** The command and its arguments, or nothing for a server that is not started by one. */
export function wordsOf({ fields, keys }: ServerEntry): Json[] {
  if (Array.isArray(fields.command)) return fields.command;
  const command = fields[commandKeyOf(keys, fields)];
  return asString(command) && Array.isArray(fields.args ?? []) ? [command as string, ...asArray(fields.args)] : [];
}

export function withWords({ fields, keys, isOpencode }: ServerEntry, words: readonly Json[]): JsonObject {
  if (isOpencode) return { ...fields, command: words.length ? [...words] : undefined };
  const [command, ...args] = words;
  return { ...fields, [commandKeyOf(keys, fields)]: command, args: args.length ? args : undefined };
}

export function envKeyOf({ isOpencode }: ServerEntry): string {
  return isOpencode ? "environment" : "env";
}

export function envOf(entry: ServerEntry): JsonObject {
  return asObject(entry.fields[envKeyOf(entry)]);
}

function commandKeyOf(keys: Keys, fields: JsonObject): string {
  return keys.at(-1) === "command" && "path" in fields ? "path" : "command";
}

function tablesOf(config: JsonObject): Keys[] {
  const projects = Object.keys(asObject(config.projects)).map((folder) => ["projects", folder, "mcpServers"]);
  return [...TABLES, ...projects].filter((table) => isObject(valueAt(config, table)));
}

function isReachable(entry: JsonObject): boolean {
  return urlKeyOf(entry) !== undefined || Array.isArray(entry.command) || asString(entry.command) !== undefined;
}

function serverNames(names: readonly string[]): Map<string, string> {
  const servers = new Map<string, string>();
  const taken = new Set(names);
  for (const name of new Set(names)) {
    const base = name.replaceAll(".", "-").replace(/_{2,}/g, "_") || "default";
    let server = base;
    for (let number = 2; server !== name && taken.has(server); number++) server = `${base}-${number}`;
    taken.add(server);
    servers.set(name, server);
  }
  return servers;
}
