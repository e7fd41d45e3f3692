import { asArray, asObject, isNumber, isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import { WORKDIR } from "../wire/workdir.ts";
import { hasWord } from "./meaning.ts";
import type { Effect, ToolRule } from "./rules.ts";
import { FREE_TEXT, PRESENTATION, plainName, QUERIES, RUNNING_WORDS, SIZE_LIMITS, SQL } from "./vocabulary.ts";

interface ArgumentPosition {
  /** Dotted, without list positions: what a rule names. */
  path: string;
  /** With list positions: what tells two values apart. */
  pointer: string;
  name: string;
}

/** A copy in which `change` has seen each value, outermost first. Returning undefined removes a field. */
function rewrite(
  value: Json,
  change: (value: Json, place: ArgumentPosition) => Json | undefined,
  at?: ArgumentPosition,
): Json | undefined {
  const changed = at ? change(value, at) : value;
  if (Array.isArray(changed) && at) {
    return changed.map((item, index) => rewrite(item, change, { ...at, pointer: `${at.pointer}[${index}]` }) ?? null);
  }
  if (!isObject(changed)) return changed;
  const entries = Object.entries(changed).flatMap(([name, item]) => {
    const place = at
      ? { path: `${at.path}.${name}`, pointer: `${at.pointer}.${name}`, name }
      : { path: name, pointer: name, name };
    const kept = item === undefined ? undefined : rewrite(item, change, place);
    return kept === undefined ? [] : [[name, kept]];
  });
  return Object.fromEntries(entries);
}

export function hasDefaults(schema: JsonObject): boolean {
  return Object.values(asObject(schema.properties)).some((property) => asObject(property).default !== undefined);
}

export function withDefaults(value: Json, schema: JsonObject): Json {
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, asObject(schema.items)));
  if (!isObject(value) || !isObject(schema.properties)) return value;
  const filled = Object.entries(schema.properties).flatMap(([name, property]) => {
    const given = Object.hasOwn(value, name) ? value[name] : undefined;
    if (given !== undefined) return [[name, withDefaults(given, asObject(property))]];
    const fallback = asObject(property).default;
    return fallback === undefined || asArray(schema.required).includes(name) ? [] : [[name, fallback]];
  });
  return { ...value, ...Object.fromEntries(filled) };
}

/** `./a`, `a/` and `${workdir}/a` all give `a`. `..` stays, since a link may lie before it. */
export function normalPath(path: string): string {
  const inside = path === WORKDIR || path.startsWith(`${WORKDIR}/`);
  const segments = (inside ? path.slice(WORKDIR.length) : path)
    .split("/")
    .filter((segment) => segment && segment !== ".");
  return path.startsWith("/") ? `/${segments.join("/")}` : segments.join("/") || (path && ".");
}

/** The folder and the last name of a path in its normal form. */
export function splitPath(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf("/");
  return [cut === -1 ? "." : path.slice(0, cut) || "/", path.slice(cut + 1)];
}

/** The arguments with the schema's defaults filled in and the rules applied. */
export function normalArguments(args: JsonObject, schema: JsonObject, { ignore, paths }: ToolRule): JsonObject {
  const filled = withDefaults(args, schema);
  if (!ignore && !paths) return asObject(filled);
  return asObject(
    rewrite(filled, (value, { path }) => {
      if (ignore?.includes(path)) return undefined;
      return typeof value === "string" && paths?.includes(path) ? normalPath(value) : value;
    }),
  );
}

/** The arguments that a `paths` rule names, as they are spelled, by where each stands. */
export function pathsIn(args: JsonObject, { paths }: ToolRule): Map<string, string> {
  const found = new Map<string, string>();
  rewrite(args, (value, { path, pointer }) => {
    if (typeof value === "string" && paths?.includes(path)) found.set(pointer, value);
    return value;
  });
  return found;
}

export interface Target {
  /** The arguments that say what a call is about. */
  arguments: JsonObject;
  /** A write's own wording, by where it stands. */
  free: ReadonlyMap<string, string>;
}

export function targetOf(tool: string, normal: JsonObject, schema: JsonObject, rule: ToolRule, effect: Effect): Target {
  const free = new Map<string, string>();
  const runs = hasWord(tool, RUNNING_WORDS);
  const isFree = (text: string, { path, name }: ArgumentPosition): boolean =>
    rule.free
      ? rule.free.includes(path)
      : effect === "write" && !runs && FREE_TEXT.has(name.toLowerCase()) && !SQL.test(text);
  const target = rewrite(normal, (value, place) => {
    if (typeof value === "string" && isFree(value, place)) {
      free.set(place.pointer, value);
      return undefined;
    }
    if (place.pointer !== place.name) return value;
    if (isEmpty(value) && !asArray(schema.required).includes(place.name)) return undefined;
    if (effect === "write") return value;
    const name = plainName(place.name);
    if (isPresentation(name, value)) return undefined;
    if (SIZE_LIMITS.has(name) && (isNumber(value) || (typeof value === "string" && /^\d+$/.test(value))))
      return undefined;
    const isQuery = QUERIES.has(name) && typeof value === "string" && !SQL.test(value);
    return isQuery ? value.trim().replace(/\s+/g, " ").toLowerCase() : value;
  });
  return { arguments: asObject(target), free };
}

/** In a shop, `order` is an id and not a direction. */
function isPresentation(name: string, value: Json): boolean {
  return PRESENTATION.has(name) && typeof value !== "object" && !(name === "order" && /\d/.test(String(value)));
}

function isEmpty(value: Json): boolean {
  return (
    value === null || value === "" || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0)
  );
}
