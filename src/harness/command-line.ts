import { statSync } from "node:fs";
import { resolve } from "node:path";
import { RepriseError } from "../reprise-error.ts";

/** An agent's command before its placeholders are filled in. */
export interface CommandLine {
  /** From the `NAME=VALUE` words that lead it. */
  env: Record<string, string>;
  words: string[];
}

export const PLACEHOLDER = /\{(prompt|prompt_file|mcp_config|mcp_url)\}/g;

/** Splits as a POSIX shell does, and expands nothing. On Windows a backslash is an ordinary character. */
export function parseCommandLine(text: string, backslashes: boolean = process.platform !== "win32"): CommandLine {
  const piece = backslashes
    ? /(\s+|\\\r?\n)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/sy
    : /(\s+)|'([^']*)'|"([^"]*)"|(?!)(.)|([^\s'"]+)/sy;
  const words: string[] = [];
  let word: string | undefined;
  for (const line = `${text} `; piece.lastIndex < line.length; ) {
    const match = piece.exec(line);
    if (!match) throw usage("--agent has a quote that is never closed.");
    const [, space, single, double, escaped, bare] = match;
    if (bare !== undefined && word === undefined && /^(?:\|\|?|&&?|;|\d?>>?|2>&1|<)$/.test(bare)) {
      throw usage(
        `--agent runs without a shell, so "${bare}" would be an argument. Put the command in a script, or quote it.`,
      );
    }
    const quoted = backslashes ? double?.replace(/\\([\\"$`])/g, "$1") : double;
    if (space === undefined) word = (word ?? "") + (single ?? quoted ?? escaped ?? bare);
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (word !== undefined) words.push(word);
  const first = words.findIndex((each) => !/^[A-Za-z_]\w*=/.test(each));
  if (!words[first]) throw usage('--agent needs a command, such as "node agent.js {prompt}".');
  const assignments = words
    .slice(0, first)
    .map((each) => [each.slice(0, each.indexOf("=")), each.slice(each.indexOf("=") + 1)]);
  return { env: Object.fromEntries(assignments), words: words.slice(first) };
}

/** The agent starts in another folder, so a word that names a file here, or a folder by `./` or `../`, is made absolute. */
export function anchored(word: string): string {
  const [, flag = "", path = ""] = /^(--?[\w-]+=)?(.*)$/s.exec(word) ?? [];
  try {
    const found = /[./\\]/.test(path) ? statSync(path) : undefined;
    return found?.isFile() || (found && /^\.\.?[/\\]/.test(path)) ? flag + resolve(path) : word;
  } catch {
    return word;
  }
}

/** In one pass, so that nothing in a value is taken for a placeholder. */
export function filledIn(word: string, values: Readonly<Record<string, string>>): string {
  return word.replace(PLACEHOLDER, (written, name: string) => values[name] ?? written);
}

function usage(message: string): RepriseError {
  return new RepriseError("usage", message);
}
