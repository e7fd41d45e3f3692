import { statSync } from "node:fs";
import { resolve } from "node:path";
import { RepriseError } from "../../base/reprise-error.ts";
import { findSecrets, type Secret } from "../../mcp/secrets/secrets.ts";

/** An agent's command before its placeholders are filled in. */
export interface CommandLine {
  /** From the `NAME=VALUE` words that lead it. */
  env: Record<string, string>;
  words: string[];
}

const PLACEHOLDERS = ["prompt", "prompt_file", "mcp_config", "mcp_url"];
export const PLACEHOLDER = new RegExp(String.raw`\{(${PLACEHOLDERS.join("|")})\}`, "g");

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
  words.forEach(refuseMisspelling);
  const first = words.findIndex((each) => !/^[A-Za-z_]\w*=/.test(each));
  if (!words[first]) throw usage('--agent needs a command, such as "node agent.js {prompt}".');
  const assignments = words
    .slice(0, first)
    .map((each) => [each.slice(0, each.indexOf("=")), each.slice(each.indexOf("=") + 1)]);
  return { env: Object.fromEntries(assignments), words: words.slice(first) };
}

/** An agent that got `{mcp-url}` as it stands would find no tools, and fail every task as if by its own fault. */
function refuseMisspelling(word: string): void {
  const [, written = ""] = /^(?:[\w-]+=)?\{([\w-]+)\}$/.exec(word) ?? [];
  const letters = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
  const meant = PLACEHOLDERS.find((name) => name !== written && letters(name) === letters(written));
  if (meant) throw usage(`--agent has {${written}}, which is no placeholder. Write {${meant}}.`);
}

/** The values of what is named like a secret, as in `API_KEY=...`, `--token ...` and `-H "Authorization: ..."`. */
export function secretsIn({ env, words }: CommandLine): Secret[] {
  return findSecrets({ env, args: words }).secrets.filter(({ value }) => value.search(PLACEHOLDER) === -1);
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
