import { existsSync } from "node:fs";
import {
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
  stringifyJson,
  tryParseJson,
} from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { delocalize, localize } from "./remote.ts";
import { envKeyOf, envOf, type ServerEntry, withWords, wordsOf } from "./server-entries.ts";

/** Holds what `unwrap` cannot tell from the wrapped command, so that a wrapped config needs no second file. */
const NOTE_VARIABLE = "REPRISE_WRAPPED";
const NOTE_VERSION = 1;

export interface Note {
  /** A remote server's fields; see `localize`. */
  remote?: JsonObject;
  /** A command that was written as one string. */
  line?: true;
  /** See `layout.ts`. */
  layout?: Json;
}

/** The words that start Reprise for one server. Only `record` needs to be told how to reach a remote one. */
export type Launcher = (server: string, remoteFlags: readonly string[]) => string[];

export function wrappedFields(entry: ServerEntry, launch: Launcher, layout?: Json): JsonObject {
  const words = wordsOf(entry);
  if (words.length > 0) {
    const split = splitLine(words);
    const fields = withWords(entry, [...launch(entry.server, []), "--", ...(split ?? words)]);
    return withNote({ ...entry, fields }, {}, { line: split && true, layout });
  }
  const { fields, flags, env, was } = localize(entry);
  const local = withWords({ ...entry, fields }, launch(entry.server, flags));
  return withNote({ ...entry, fields: local }, env, { remote: was, layout });
}

/** The entry as it was before `wrap`, with any edits since. Nothing if it is not wrapped. */
export function unwrappedFields(entry: ServerEntry): JsonObject | undefined {
  const words = wordsOf(entry);
  const { remote, line } = noteOf(entry);
  if (!/[\\/]reprise\.js$/.test(asString(words[1]) ?? "") || !(remote || words.includes("--"))) return undefined;
  const { [NOTE_VARIABLE]: note, ...rest } = envOf(entry);
  const original = remote ? [] : words.slice(words.indexOf("--") + 1);
  const local = withWords(entry, line ? [original.join(" ")] : original);
  const { fields, env } = remote ? delocalize(local, rest, remote) : { fields: local, env: rest };
  return note === undefined ? fields : { ...fields, [envKeyOf(entry)]: Object.keys(env).length ? env : undefined };
}

/** Whether someone routed this server through Reprise by hand. */
export function runsReprise(words: readonly Json[]): boolean {
  const at = words.findIndex((word) => /(?:^|[\\/])(?:mcp-)?reprise(?:\.js|\.cmd|@.*)?$/.test(asString(word) ?? ""));
  return at !== -1 && ["record", "replay", "connect"].includes(asString(words[at + 1]) ?? "");
}

export function noteOf(entry: ServerEntry): Note {
  const text = asString(envOf(entry)[NOTE_VARIABLE]);
  if (text === undefined) return {};
  const { version, remote, line, layout } = asObject(tryParseJson(text));
  if (version !== NOTE_VERSION) {
    const problem = typeof version === "number" ? "was written by a newer Reprise. Upgrade" : "is damaged. Restore it";
    throw new RepriseError("bad-wrap-note", `${NOTE_VARIABLE} of server "${entry.name}" ${problem}, then try again.`);
  }
  return { remote: isObject(remote) ? remote : undefined, line: line === true || undefined, layout };
}

/** Cursor accepts a whole command line as the command. */
export function splitLine(words: readonly Json[]): string[] | undefined {
  const line = words.length === 1 ? asString(words[0]) : undefined;
  return line && /^[\w.-]+ [^"']+$/.test(line) && !existsSync(line) ? line.trim().split(/ +/) : undefined;
}

function withNote(entry: ServerEntry, env: JsonObject, note: Note): JsonObject {
  if (Object.values(note).every((part) => part === undefined)) return entry.fields;
  // Escaped, so that no agent finds one of its variables in here and expands it.
  const text = stringifyJson({ version: NOTE_VERSION, ...note }).replace(
    /\$|\{(?=env:|file:)/g,
    (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`,
  );
  return { ...entry.fields, [envKeyOf(entry)]: { ...envOf(entry), ...env, [NOTE_VARIABLE]: text } };
}
