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
import { envKeyOf, envOf, type Site, withWords, wordsOf } from "./sites.ts";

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

export function wrappedFields(site: Site, launch: Launcher, layout?: Json): JsonObject {
  const words = wordsOf(site);
  if (words.length > 0) {
    const split = splitLine(words);
    const fields = withWords(site, [...launch(site.server, []), "--", ...(split ?? words)]);
    return withNote({ ...site, fields }, {}, { line: split && true, layout });
  }
  const { fields, flags, env, was } = localize(site);
  const local = withWords({ ...site, fields }, launch(site.server, flags));
  return withNote({ ...site, fields: local }, env, { remote: was, layout });
}

/** The entry as it was before `wrap`, with any edits since. Nothing if it is not wrapped. */
export function unwrappedFields(site: Site): JsonObject | undefined {
  const words = wordsOf(site);
  const { remote, line } = noteOf(site);
  if (!/[\\/]reprise\.js$/.test(asString(words[1]) ?? "") || !(remote || words.includes("--"))) return undefined;
  const { [NOTE_VARIABLE]: note, ...rest } = envOf(site);
  const original = remote ? [] : words.slice(words.indexOf("--") + 1);
  const local = withWords(site, line ? [original.join(" ")] : original);
  const { fields, env } = remote ? delocalize(local, rest, remote) : { fields: local, env: rest };
  return note === undefined ? fields : { ...fields, [envKeyOf(site)]: Object.keys(env).length ? env : undefined };
}

/** Whether someone routed this server through Reprise by hand. */
export function runsReprise(words: readonly Json[]): boolean {
  const at = words.findIndex((word) => /(?:^|[\\/])(?:mcp-)?reprise(?:\.js|\.cmd|@.*)?$/.test(asString(word) ?? ""));
  return at !== -1 && ["record", "replay", "connect"].includes(asString(words[at + 1]) ?? "");
}

export function noteOf(site: Site): Note {
  const text = asString(envOf(site)[NOTE_VARIABLE]);
  if (text === undefined) return {};
  const { version, remote, line, layout } = asObject(tryParseJson(text));
  if (version !== NOTE_VERSION) {
    const problem = typeof version === "number" ? "was written by a newer Reprise. Upgrade" : "is damaged. Restore it";
    throw new RepriseError("bad-wrap-note", `${NOTE_VARIABLE} of server "${site.name}" ${problem}, then try again.`);
  }
  return { remote: isObject(remote) ? remote : undefined, line: line === true || undefined, layout };
}

/** Cursor accepts a whole command line as the command. */
export function splitLine(words: readonly Json[]): string[] | undefined {
  const line = words.length === 1 ? asString(words[0]) : undefined;
  return line && /^[\w.-]+ [^"']+$/.test(line) && !existsSync(line) ? line.trim().split(/ +/) : undefined;
}

function withNote(site: Site, env: JsonObject, note: Note): JsonObject {
  if (Object.values(note).every((part) => part === undefined)) return site.fields;
  // Escaped, so that no agent finds one of its variables in here and expands it.
  const text = stringifyJson({ version: NOTE_VERSION, ...note }).replace(
    /\$|\{(?=env:|file:)/g,
    (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`,
  );
  return { ...site.fields, [envKeyOf(site)]: { ...envOf(site), ...env, [NOTE_VARIABLE]: text } };
}
