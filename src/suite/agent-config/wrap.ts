import { valueAt } from "../../base/document/entry.ts";
import { isObject, type Json, type JsonObject, jsonEquals } from "../../base/json/json.ts";
import type { WrapOptions } from "./launcher.ts";
import { applyLayout, layoutBetween } from "./layout.ts";
import { credentialSourceOf } from "./remote.ts";
import { rewrite } from "./rewrite.ts";
import { type ServerEntry, serverEntriesOf, urlKeyOf, wordsOf } from "./server-entries.ts";
import type { Syntax } from "./syntax.ts";
import { type Launcher, noteOf, runsReprise, unwrappedFields, wrappedFields } from "./wrapped-entry.ts";

export interface Edited {
  text: string;
  entries: ServerEntry[];
}

/** A server that `wrap` leaves as it is. */
export interface Skipped {
  name: string;
  reason: string;
}

/** Routes every server that it can through Reprise. A config that is already wrapped is first unwrapped. */
export function wrapText(
  syntax: Syntax,
  wrapped: string,
  launch: Launcher,
  mode: WrapOptions["mode"],
): Edited & { skipped: Skipped[] } {
  let { text } = unwrapText(syntax, wrapped);
  const entries: ServerEntry[] = [];
  const skipped: Skipped[] = [];
  for (const entry of serverEntriesOf(syntax.parse(text))) {
    const reason = obstacleTo(entry, mode);
    if (reason) skipped.push({ name: entry.name, reason });
    else entries.push(entry);
  }
  for (const entry of entries) text = wrapEntry(syntax, text, entry, launch);
  return { text, entries, skipped };
}

export function unwrapText(syntax: Syntax, wrapped: string): Edited {
  const entries = serverEntriesOf(syntax.parse(wrapped)).filter((entry) => unwrappedFields(entry));
  // Last first, so that each layout meets the text that it was made for.
  return { text: entries.reduceRight((text, entry) => unwrapEntry(syntax, text, entry), wrapped), entries };
}

function obstacleTo(entry: ServerEntry, mode: WrapOptions["mode"]): string | undefined {
  const words = wordsOf(entry);
  if (words.length > 0) return runsReprise(words) ? "it already runs Reprise" : undefined;
  if (urlKeyOf(entry.fields) === undefined) return "it has no command or URL";
  // Replay needs no credentials, and must let nothing go live.
  const source = mode === "record" ? credentialSourceOf(entry.fields) : undefined;
  return (
    source &&
    `its credentials come from ${source}, which only the agent can use. To record it, put a token under its headers instead`
  );
}

function wrapEntry(syntax: Syntax, text: string, entry: ServerEntry, launch: Launcher): string {
  /** The wrapped text with this layout in its note, and the layout that it would need. */
  function attempt(layout?: Json): [string, Json | undefined] {
    const wrapped = setFields(syntax, text, entry, wrappedFields(entry, launch, layout));
    const fields = valueAt(syntax.parse(wrapped), entry.keys) as JsonObject;
    const undone = undo(syntax, wrapped, { ...entry, fields });
    return [wrapped, layoutBetween(undone, text, syntax.locate(undone, entry.keys).start)];
  }
  const [plain, needed] = attempt();
  // Adding a note and taking it out again can itself move something, so the layout is measured with one in place.
  return needed === undefined ? plain : attempt(attempt([])[1] ?? [])[0];
}

function unwrapEntry(syntax: Syntax, text: string, entry: ServerEntry): string {
  const undone = undo(syntax, text, entry);
  const restored = applyLayout(undone, noteOf(entry).layout, syntax.locate(undone, entry.keys).start);
  return restored === undone || saysTheSame(syntax, undone, restored) ? restored : undone;
}

function undo(syntax: Syntax, text: string, entry: ServerEntry): string {
  return setFields(syntax, text, entry, unwrappedFields(entry) ?? entry.fields);
}

/** Reads its own result back, so that a fault in the editing can never reach the user's file. */
function setFields(syntax: Syntax, text: string, entry: ServerEntry, fields: JsonObject): string {
  const edited = rewrite(syntax, text, entry.keys, entry.fields, fields);
  if (jsonEquals(bare(valueAt(syntax.parse(edited), entry.keys)), bare(fields))) return edited;
  throw new Error(`The edit of server "${entry.name}" did not read back as it was meant.`);
}

/** A layout may move things and bring back empty fields, but never changes a value. */
function saysTheSame(syntax: Syntax, undone: string, restored: string): boolean {
  try {
    return jsonEquals(bare(syntax.parse(undone)), bare(syntax.parse(restored)));
  } catch {
    return false;
  }
}

function bare(value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return value.length ? value : undefined;
  if (!isObject(value)) return value ?? undefined;
  const fields = Object.entries(value).map(([name, item]) => [name, bare(item)]);
  return fields.some(([, item]) => item !== undefined) ? Object.fromEntries(fields) : undefined;
}
