/** The things that a call names or its answer reveals, and that another read could be aimed at. */

import { asObject, isNumber, isObject, type Json } from "../base/json/json.ts";
import { kindOfField } from "../mcp/tools/made-values.ts";
import { isListing, kindOf } from "../mcp/tools/meaning.ts";
import { fieldsOf, framedJson, jsonIn } from "../mcp/tools/result-fields.ts";
import { textOf } from "../mcp/wire/protocol.ts";
import type { Call } from "../replay/call.ts";

/** Values that describe one thing, by the kind of each. */
export type Lead = ReadonlyMap<string, Json>;

const MAX_VALUE_LENGTH = 256;
const MAX_LEADS = 2000;
/** `[FILE] a.txt`, perhaps with a column of sizes after it. */
const MARKED_ENTRY = /^\[(?:FILE|DIR)\] (.+?)(?:\s+[\d.]+ [KMGT]?B)?\s*$/;
const LABELLED_VALUE = /\b(\w*(?:id|key|name|number|slug))\s*[:=]\s*"?([\w./@-]+)/gi;

export function leadsInArguments(call: Call): Lead[] {
  return [...leadsIn(call.arguments, "name")];
}

export function leadsInAnswer(call: Call, body: Json): Lead[] {
  const text = textOf(body);
  const documents = [asObject(body).structuredContent, jsonIn(text)];
  const leads = documents.flatMap((document) => [...leadsIn(document, "name")]);
  if (documents[1] === undefined) {
    for (const [, label = "", value = ""] of text.matchAll(LABELLED_VALUE))
      leads.push(new Map([[kindOf(label), value]]));
    leads.push(...[...leadsIn(framedJson(text)?.json, "name")].slice(0, MAX_LEADS), ...unlabelledIds(call, body));
  }
  // Only a listing is searched for paths: what a file says about other files is no evidence that they exist.
  if (!isListing(call.ask.tool)) {
    return leads.slice(0, MAX_LEADS).map((lead) => new Map([...lead].filter(([kind]) => kind !== "path")));
  }
  const folder = leadsInArguments(call)
    .find((lead) => lead.has("path"))
    ?.get("path");
  const inFolder =
    typeof folder === "string" ? [...entriesOf(documents[1] ?? documents[0]), ...namesIn(text, documents[1])] : [];
  const paths = [...inFolder.map((name) => `${folder}/${name}`), ...text.split("\n").filter(isAbsolutePath)];
  return [...paths.map((path): Lead => new Map([["path", path]])), ...leads].slice(0, MAX_LEADS);
}

/** A list in prose may give its ids with no label, as `#12` or `[a1b2c3]`. One of files gives paths instead. */
function unlabelledIds({ ask, namings }: Call, body: Json): Lead[] {
  if (namings.some(({ by }) => by === "path")) return [];
  return fieldsOf(body)
    .filter((field) => field.inProse && kindOfField(field, ask.tool) === "id" && !String(field.value).includes("/"))
    .slice(0, MAX_LEADS)
    .map(({ value }) => new Map([["id", value]]));
}

export function isAbsolutePath(text: string): boolean {
  return /^(?:\/|\$\{workdir\}(?:\/|$)|[A-Za-z]:[\\/])/.test(text);
}

function isValue(value: Json | undefined): value is Json {
  return (
    isNumber(value) ||
    (typeof value === "string" && value !== "" && value.length <= MAX_VALUE_LENGTH && !value.includes("\n"))
  );
}

/** Each map is a lead, and so is each item of a list and each further path of a map that has several. */
function* leadsIn(value: Json | undefined, name: string): Generator<Lead> {
  if (Array.isArray(value)) {
    for (const item of value) yield* isValue(item) ? [new Map([[kindOf(name), item]])] : leadsIn(item, name);
  } else if (isObject(value)) {
    const fields = Object.entries(value).flatMap(([key, item]) =>
      isValue(item) ? [[kindOf(key), item] as const] : [],
    );
    if (fields.length > 0) yield new Map(fields);
    for (const path of fields.filter(([kind]) => kind === "path").slice(0, -1)) yield new Map([...fields, path]);
    for (const [key, item] of Object.entries(value)) yield* leadsIn(item, key);
  }
}

/** The names in a listing given as JSON, where an entry may hold its own entries. */
function* entriesOf(value: Json | undefined, prefix = ""): Generator<string> {
  if (Array.isArray(value)) {
    for (const item of value)
      yield* typeof item === "string" && !isAbsolutePath(item) ? [prefix + item] : entriesOf(item, prefix);
  } else if (isObject(value) && value.path === undefined) {
    const name = typeof value.name === "string" ? prefix + value.name : undefined;
    if (name !== undefined) yield name;
    for (const item of Object.values(value)) yield* entriesOf(item, name === undefined ? prefix : `${name}/`);
  }
}

/** The names in a listing given as text: marked as files and folders, or one bare name to a line. */
function namesIn(text: string, document: Json | undefined): string[] {
  const lines = document === undefined ? text.split("\n").filter(Boolean) : [];
  const marked = lines.flatMap((line) => MARKED_ENTRY.exec(line)?.[1] ?? []);
  return marked.length > 0 ? marked : lines.filter((line) => /^[^\s:]+$/.test(line) && !isAbsolutePath(line));
}
