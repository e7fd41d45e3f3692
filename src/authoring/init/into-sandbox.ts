import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isWithin } from "../../base/files/staged-output.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { WORKDIR } from "../../mcp/wire/workdir.ts";
import type { Config, ServerConfig } from "../../suite/config/config.ts";
import { expandSetVariables, mapValues } from "../../suite/config/variables.ts";
import { describeFiles } from "../../suite/sandbox/world-files.ts";

/** A path with what may stand around it in a word: a flag or key, a scheme and a query, as in `--dsn=sqlite:///a.db?mode=rw`. */
const PATH_IN_WORD = /^((?:-{0,2}[\w-]+=)?)((?:(?:jdbc:)?(?:file|sqlite3?|duckdb)(?:\+\w+)?:)?)([^?]+)(\?.*)?$/s;

/** The config with `${workdir}` wherever a server named the folder, and with those servers local. */
export function intoSandbox(config: Config, given: string, suite: string): { config: Config; notes: string[] } {
  const folder = copyable(given, suite);
  const servers = Object.entries(config.servers).map(
    ([name, server]) => [name, rewritten(server, config.dir, folder)] as const,
  );
  const moved = servers.filter(([, server]) => wordsOf(server).some((word) => word.includes(WORKDIR)));
  const names = moved.map(([name]) => name);
  const notes = moved.flatMap(([name, { args = [], cwd = "." }]) =>
    args
      .filter((word) => !word.includes("${") && /[\\/]/.test(word) && isFolder(resolve(config.dir, cwd, word)))
      .map(
        (word) => `Server "${name}" also names ${word}, which is not copied. Every run can change that real folder.`,
      ),
  );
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
  const startsInside = cwd?.includes(WORKDIR) ? cwd : inside(start);
  const place = (path: string): string | undefined => {
    const whole = resolve(start, expanded(path));
    if (!startsInside || whole === resolve("/", expanded(path))) return inside(whole);
    // A relative path moves along with the server's folder, so one that leads out of the copy must be pinned.
    return !inside(whole) && existsSync(whole) ? whole : undefined;
  };
  const inPlace = (word: string): string | undefined => {
    const [, key = "", scheme = "", path = "", query = ""] = PATH_IN_WORD.exec(word) ?? [];
    if (path === "" || word.includes(WORKDIR)) return undefined;
    // Programs disagree on how many slashes follow the scheme, so the reading that leads into the folder is taken.
    for (const slashes of scheme && path.startsWith("//") ? ["///", "//"] : [""]) {
      const bare = path.startsWith(slashes) ? path.slice(slashes.length) : undefined;
      const placed = bare && place(scheme === "file:" ? bare.replaceAll("%20", " ") : bare);
      if (placed) return `${key}${scheme}${slashes}${placed}${query}`;
    }
    return undefined;
  };
  const inWord = (word: string): string => inPlace(word) ?? word;
  // A list of folders, or a line for a shell, holds its paths among other text.
  const inText = (text: string): string => {
    const parts = text.replace(/[^\s,;"']+/g, (part) => (/[\\/]/.test(part) ? inWord(part) : part));
    return /[\s,;"']/.test(text) && parts !== text && !existsSync(resolve(start, text)) ? parts : inWord(text);
  };
  return {
    ...server,
    command: /[\\/]/.test(command) ? inWord(command) : command,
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
