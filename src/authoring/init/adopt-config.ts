import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { parseJson, stringifyJson } from "../../base/json/json.ts";
import type { Config, ServerConfig } from "../../suite/config/config.ts";
import { settingsOf } from "../../suite/config/config-settings.ts";
import { ownName, Variables, type WrittenSecret, writtenSecrets } from "../../suite/config/written-secrets.ts";

export interface Adopted {
  config: Config;
  /** The files that its sandbox needs in the new folder. */
  copies: { from: string; to: string }[];
  notes: string[];
}

/** A config as it must read in another folder to mean the same, and without the secrets that were written into it. */
export function adoptConfig(given: Config, dir: string): Adopted {
  const notes: string[] = [];
  const source = withoutSecrets(given, notes);
  const servers = Object.entries(source.servers).map(([name, server]) => [name, relocated(server, source.dir, dir)]);
  const config = { ...source, dir, servers: Object.fromEntries(servers) };
  if (!source.sandbox || source.dir === dir) return { config, copies: [], notes };
  const { copy, setup = [], teardown = [], state = {} } = source.sandbox;
  const dumps = Object.values(state).flatMap(({ command = [] }) => command);
  const scripts = new Set(
    [...setup, ...teardown, ...dumps].filter((word) => namesFileIn(source.dir, word)).map((word) => join(word)),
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
  // `python -m MODULE` and `uv run SCRIPT` look in the current folder without naming a file there.
  const runsProject = args[0] === "run" ? !/docker|podman/.test(command) : args.includes("-m");
  if (cwd === undefined && !hasPackages && !runsProject && !words.some((word) => namesFileIn(start, word)))
    return server;
  return { ...server, cwd: relative(to, start).replaceAll(sep, "/") || undefined };
}

function namesFileIn(folder: string, word: string): boolean {
  return word !== "" && !isAbsolute(word) && existsSync(resolve(folder, word));
}

/** A suite is made to be committed and shared, so each secret becomes `${env:NAME}`. */
function withoutSecrets(source: Config, notes: string[]): Config {
  const config = {
    ...source,
    ...(parseJson(stringifyJson({ servers: source.servers, sandbox: source.sandbox })) as object),
  };
  const variables = new Variables(labelOf);
  const needs = new Map<string, Set<string>>();
  const random = new Set<string>();
  const settings = settingsOf(source).sort((a, b) => Number(b.path[2] === "args") - Number(a.path[2] === "args"));
  for (const secret of writtenSecrets(source, settings)) {
    const { path } = secret.setting;
    if (secret.kind === "random") {
      random.add(secret.name);
      continue;
    }
    const owner = path[0] === "servers" ? `server "${path[1]}"` : "the sandbox";
    const names = needs.get(owner) ?? new Set();
    needs.set(owner, names);
    const holder = path.slice(0, -1).reduce<object>((value, step) => Reflect.get(value, step), config);
    Reflect.set(holder, path.at(-1) ?? "", variables.replace(secret, names));
  }
  for (const [owner, names] of needs) {
    notes.push(`The secrets of ${owner} were left out. Set ${[...names].join(", ")} to use it live.`);
  }
  if (random.size > 0) {
    const cure = "Write ${env:NAME} for a secret, and list any other under redact.keep, or pack will refuse it";
    notes.push(`These values look random, and were copied: ${[...random].join(", ")}. ${cure}.`);
  }
  return config;
}

/** A variable keeps its own name. Any other secret is also named after its server, hook or source. */
function labelOf(secret: WrittenSecret): string {
  const [section, owner, field] = secret.setting.path;
  if (section === "servers") return field === "env" ? ownName(secret) : `${owner}_${ownName(secret)}`;
  return `${owner === "state" ? field : owner}_${ownName(secret)}`;
}
