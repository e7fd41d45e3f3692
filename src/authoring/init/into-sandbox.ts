import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isWithin } from "../../base/files/staged-output.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { WORKDIR } from "../../mcp/wire/workdir.ts";
import type { Config, ServerConfig } from "../../suite/config/config.ts";
import { expandSetVariables, mapValues } from "../../suite/config/variables.ts";
import { describeFiles } from "../../suite/sandbox/world-files.ts";
import { replacePaths } from "./replace-paths.ts";

/** The config with `${workdir}` wherever a server named the folder, and with those servers local. */
export function intoSandbox(source: Config, given: string, suite: string): { config: Config; notes: string[] } {
  const folder = copyable(given, suite);
  const readFrom = (dir: string) => {
    const servers = Object.entries(source.servers).map(
      ([name, server]) => [name, rewritten(server, dir, folder)] as const,
    );
    const moved = servers.filter(([, server]) => wordsOf(server).some((word) => word.includes(WORKDIR)));
    return { config: { ...source, dir }, servers, moved };
  };
  // An agent's config does not say where the agent starts. That is here, unless its paths fit the config's own folder.
  const [here, beside] = [readFrom(source.dir), readFrom(dirname(resolve(source.path)))];
  const { config, servers, moved } = beside.moved.length > here.moved.length ? beside : here;
  const names = moved.map(([name]) => name);
  const notes = moved.flatMap(([name, { args = [], cwd = "." }]) =>
    args
      .filter((word) => !word.includes("${") && /[\\/]/.test(word) && isFolder(resolve(config.dir, cwd, word)))
      .map(
        (word) => `Server "${name}" also names ${word}, which is not copied. Every run can change that real folder.`,
      ),
  );
  if (config.dir !== source.dir) notes.push(`The relative paths in ${source.path} were read from its own folder.`);
  if (names.length === 0 && servers.length > 0) {
    const cure = `In reprise.yaml, write "${WORKDIR}" where a server should find it, and list that server under sandbox.local`;
    notes.push(`No server names ${given} or a file in it, so none uses the copy yet. ${cure}.`);
  }
  const { local = [], servers: reset } = config.sandbox ?? {};
  const sandbox = {
    ...config.sandbox,
    copy: folder,
    servers: reset && [...new Set([...reset, ...names])],
    local: local.length + names.length > 0 ? [...new Set([...local, ...names])] : undefined,
  };
  return { config: { ...config, servers: Object.fromEntries(servers), sandbox }, notes };
}

export function wordsOf({ command = "", args = [], env = {}, cwd = "" }: ServerConfig): string[] {
  return [command, ...args, ...Object.values(env), cwd];
}

function copyable(given: string, suite: string): string {
  if (!isFolder(given)) {
    const found = existsSync(given) ? `is a file. Give the folder that holds it` : "does not exist";
    throw new RepriseError("sandbox-copy", `--copy needs a folder, and ${given} ${found}.`);
  }
  const folder = realpathSync(given);
  if (isWithin(folder, realPathOf(resolve(suite)))) {
    const cure = "Copy only the folder with the servers' data, or put the suite elsewhere";
    throw new RepriseError("sandbox-copy", `The suite ${suite} would lie in ${given}, which it copies. ${cure}.`);
  }
  // This throws for what a sandbox could not hold, such as a link that leads out of the folder.
  Array.from(describeFiles(folder));
  return folder;
}

function rewritten(server: ServerConfig, dir: string, folder: string): ServerConfig {
  const { command, args, env, cwd } = server;
  if (command === undefined) return server;
  const start = resolve(dir, expanded(cwd ?? "."));
  const inside = (path: string): string | undefined => {
    const real = realPathOf(path);
    if (!isWithin(folder, real)) return undefined;
    return [WORKDIR, ...relative(folder, real).split(sep).filter(Boolean)].join("/");
  };
  const isThere = (path: string): boolean => existsSync(resolve(start, expanded(path)));
  const namesFolder = (text: string): boolean =>
    replacePaths(text, { exists: isThere, replacement: (path) => inside(resolve(start, expanded(path))) }) !== text;
  // A client of a remote service must not run for real in every attempt only because the agent starts in the folder.
  if (cwd === undefined && inside(start) && !wordsOf(server).some(namesFolder)) return server;
  const startsInside = cwd?.includes(WORKDIR) ? cwd : inside(start);
  const place = (path: string): string | undefined => {
    const whole = resolve(start, expanded(path));
    if (!startsInside || whole === resolve("/", expanded(path))) return inside(whole);
    // A relative path moves along with the server's folder, so one that leads out of the copy must be pinned.
    return !inside(whole) && existsSync(whole) ? whole : undefined;
  };
  // A variable may stand for a whole path, also to a file that its server has yet to make.
  const exists = (path: string): boolean => (/^\$\{env:\w+\}$/.test(path) ? expanded(path) !== path : isThere(path));
  const inText = (text: string): string =>
    text.includes(WORKDIR) ? text : replacePaths(text, { exists, replacement: place });
  return {
    ...server,
    command: /[\\/]/.test(command) ? inText(command) : command,
    args: args?.map(inText),
    env: env && mapValues(env, inText),
    cwd: startsInside ?? cwd,
  };
}

function expanded(path: string): string {
  return expandSetVariables(path).replace(/^~(?=$|[\\/])/, homedir);
}

/** Also for a file that its server has yet to make. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
