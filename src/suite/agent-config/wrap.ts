import { valueAt } from "../../base/document/entry.ts";
import { isObject, type Json, type JsonObject, jsonEquals } from "../../base/json/json.ts";
import { applyLayout, layoutBetween } from "./layout.ts";
import { rewrite } from "./rewrite.ts";
import { type Site, sitesOf, urlKeyOf, wordsOf } from "./sites.ts";
import type { Syntax } from "./syntax.ts";
import { type Launcher, noteOf, runsReprise, unwrappedFields, wrappedFields } from "./wrapped-entry.ts";

export interface Edited {
  text: string;
  sites: Site[];
}

/** Routes every server that it can through Reprise. A config that is already wrapped is first unwrapped. */
export function wrapText(syntax: Syntax, wrapped: string, launch: Launcher): Edited & { skipped: Site[] } {
  let { text } = unwrapText(syntax, wrapped);
  const all = sitesOf(syntax.parse(text));
  const sites = all.filter(canWrap);
  for (const site of sites) text = wrapSite(syntax, text, site, launch);
  return { text, sites, skipped: all.filter((site) => !canWrap(site)) };
}

export function unwrapText(syntax: Syntax, wrapped: string): Edited {
  const sites = sitesOf(syntax.parse(wrapped)).filter((site) => unwrappedFields(site));
  // Last first, so that each layout meets the text that it was made for.
  return { text: sites.reduceRight((text, site) => unwrapSite(syntax, text, site), wrapped), sites };
}

function canWrap(site: Site): boolean {
  const words = wordsOf(site);
  return words.length > 0 ? !runsReprise(words) : urlKeyOf(site.fields) !== undefined;
}

function wrapSite(syntax: Syntax, text: string, site: Site, launch: Launcher): string {
  /** The wrapped text with this layout in its note, and the layout that it would need. */
  function attempt(layout?: Json): [string, Json | undefined] {
    const wrapped = setFields(syntax, text, site, wrappedFields(site, launch, layout));
    const fields = valueAt(syntax.parse(wrapped), site.keys) as JsonObject;
    const undone = undo(syntax, wrapped, { ...site, fields });
    return [wrapped, layoutBetween(undone, text, syntax.locate(undone, site.keys).start)];
  }
  const [plain, needed] = attempt();
  // Adding a note and taking it out again can itself move something, so the layout is measured with one in place.
  return needed === undefined ? plain : attempt(attempt([])[1] ?? [])[0];
}

function unwrapSite(syntax: Syntax, text: string, site: Site): string {
  const undone = undo(syntax, text, site);
  const restored = applyLayout(undone, noteOf(site).layout, syntax.locate(undone, site.keys).start);
  return restored === undone || saysTheSame(syntax, undone, restored) ? restored : undone;
}

function undo(syntax: Syntax, text: string, site: Site): string {
  return setFields(syntax, text, site, unwrappedFields(site) ?? site.fields);
}

/** Reads its own result back, so that a fault in the editing can never reach the user's file. */
function setFields(syntax: Syntax, text: string, site: Site, fields: JsonObject): string {
  const edited = rewrite(syntax, text, site.keys, site.fields, fields);
  if (jsonEquals(bare(valueAt(syntax.parse(edited), site.keys)), bare(fields))) return edited;
  throw new Error(`The edit of server "${site.name}" did not read back as it was meant.`);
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
