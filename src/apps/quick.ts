/**
 * An agent waits for `record` and `replay` to start, and yargs takes longer to load than they do to answer. So their
 * plain forms are read here, and built into one small file. Everything else, mistakes included, goes to `main.ts`.
 */
import { statSync } from "node:fs";
import { record } from "./stdio/record.ts";
import { replay } from "./stdio/replay.ts";
import { runToExit } from "./terminal/run-to-exit.ts";

/** The flags that need no code beyond this file's static imports. Each takes a value, except `--strict`. */
const FLAGS: ReadonlyMap<string, readonly string[]> = new Map([
  ["record", ["--server", "--take", "--world", "--workdir"]],
  ["replay", ["--server", "--take", "--from", "--log", "--workdir", "--strict"]],
]);

/** Returns false, having done nothing, unless the arguments are one of the plain forms. */
export function startQuickly([name = "", cassette = "", ...words]: string[]): boolean {
  const known = FLAGS.get(name);
  if (!known || !/^[^-].*\.cassette$/.test(cassette) || isFolder(cassette)) return false;
  const options: Record<string, string | true> = {};
  while (words.length > 0 && words[0] !== "--") {
    const flag = words.shift() ?? "";
    const value = flag === "--strict" || words.shift();
    if (!known.includes(flag) || !value || String(value).startsWith("-") || flag.slice(2) in options) return false;
    options[flag.slice(2)] = value;
  }
  void runToExit(() => (name === "record" ? record : replay)({ ...options, cassette, rest: words.slice(1) }));
  return true;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
