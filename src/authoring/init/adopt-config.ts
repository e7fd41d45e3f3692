import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { looksSecret } from "../../mcp/secrets/secrets.ts";
import type { Config, ServerConfig } from "../../suite/config/config.ts";
import { gateFor } from "../../suite/config/config-gate.ts";

export interface Adopted {
  config: Config;
  /** The files that its sandbox needs in the new folder. */
  copies: { from: string; to: string }[];
  notes: string[];
}

/** A config as it must read in another folder to mean the same, and without the secrets that were written into it. */
export function adoptConfig(source: Config, dir: string): Adopted {
  const notes: string[] = [];
  const servers = Object.entries(source.servers).map(([name, server]) => {
    const variables = new Set<string>();
    const adopted = withoutSecrets(source, name, relocated(server, source.dir, dir), variables);
    if (variables.size > 0)
      notes.push(`The secrets of server "${name}" were left out. Set ${[...variables].join(", ")} to use it live.`);
    return [name, adopted];
  });
  const config = { ...source, dir, servers: Object.fromEntries(servers) };
  if (!source.sandbox || source.dir === dir) return { config, copies: [], notes };
  const { copy, setup = [], teardown = [] } = source.sandbox;
  const scripts = new Set(
    [...setup, ...teardown].filter((word) => namesFileIn(source.dir, word)).map((word) => join(word)),
  );
  const copies = [...scripts]
    .filter((path) => !/^\.\.?(?:[\\/]|$)/.test(path))
    .map((path) => ({ from: join(source.dir, path), to: join(dir, path) }));
  if (copy !== undefined) copies.push({ from: resolve(source.dir, copy), to: join(dir, "world") });
  if (setup.length + teardown.length > 0)
    notes.push("The sandbox's hooks now run in the suite's folder. Copy whatever else they read.");
  return { config: { ...config, sandbox: { ...source.sandbox, copy: copy && "world" } }, copies, notes };
}

/** A server that finds its program or data by a relative path keeps starting where it did. */
function relocated(server: ServerConfig, from: string, to: string): ServerConfig {
  const { command, args = [], env = {}, cwd } = server;
  if (command === undefined || cwd?.startsWith("${")) return server;
  const start = resolve(from, cwd ?? ".");
  const words = [command, ...args, ...Object.values(env)];
  const hasPackages = /^(?:npx|pnpm|yarn|bunx?)$/.test(command) && existsSync(join(start, "node_modules"));
  if (cwd === undefined && !hasPackages && !words.some((word) => namesFileIn(start, word))) return server;
  return { ...server, cwd: relative(to, start).replaceAll(sep, "/") || undefined };
}

function namesFileIn(folder: string, word: string): boolean {
  return word !== "" && !isAbsolute(word) && existsSync(resolve(folder, word));
}

/** A suite is made to be committed and shared, so each secret becomes `${env:NAME}`. Their names go into `variables`. */
function withoutSecrets(config: Config, name: string, server: ServerConfig, variables: Set<string>): ServerConfig {
  const gate = gateFor(config);
  const variable = (label: string): string => {
    const chosen = label.replace(/\W+/g, "_").toUpperCase();
    variables.add(chosen);
    return `\${env:${chosen}}`;
  };
  const hide = (value: string, label: string, named: boolean): string => {
    if (value.includes("${") || /^(?:\d{0,3}|true|false)$/i.test(value) || (!named && gate.passText(value) === value))
      return value;
    return (/^(?:Bearer|Basic|Token) /i.exec(value)?.[0] ?? "") + variable(label);
  };
  const record = (values: Record<string, string> | undefined, prefix: string): Record<string, string> | undefined =>
    values &&
    Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, hide(value, prefix + key, looksSecret(key))]),
    );
  const hasPassword = (text: string): boolean =>
    /:\/\/[^/:@]*:[^/@]+@/.test(text) || [...text.matchAll(/[?&]([\w-]+)=/g)].some(([, key = ""]) => looksSecret(key));
  const args = server.args?.map((word, index, all) => {
    const [, flag = "", value = word] = /^(--[\w-]+=)(.*)$/s.exec(word) ?? [];
    const label = (
      flag ||
      (/^--[\w-]+$/.test(all[index - 1] ?? "") && !word.startsWith("-") && all[index - 1]) ||
      ""
    ).replace(/^--|=$/g, "");
    return flag + hide(value, `${name}_${label || `arg_${index + 1}`}`, looksSecret(label) || hasPassword(value));
  });
  const url = server.url && hide(server.url, `${name}_url`, hasPassword(server.url));
  return { ...server, args, env: record(server.env, ""), url, headers: record(server.headers, `${name}_`) };
}
