/** Which things a call is aimed at, as its tool's name and its arguments' names tell. */
import { isObject, type Json, type JsonObject, leavesOf } from "../../base/json/json.ts";
import { compareRanks, type Rank } from "../../base/rank.ts";
import { normalPath } from "./arguments.ts";
import { isPathFor } from "./meaning.ts";
import {
  ADDING_VERBS,
  CHANGING_SQL,
  PER_REQUEST,
  plainName,
  READ_VERBS,
  SESSION_NOUNS,
  SWITCHING_VERBS,
  singular,
  WRITE_VERBS,
  wordsOf,
} from "./vocabulary.ts";

/** An argument that names a thing. */
export interface Naming {
  name: string;
  /** A path is in its normal form. */
  value: string;
  /** As the call spelled it. */
  raw: string;
  by: "path" | "id" | "name";
  /** What sort of thing, where the argument says: `issue` for `issue_id`. */
  noun: string;
  /** It is of the sort that the tool is named for. */
  own: boolean;
  /** The object that holds it: the arguments, or one item of a batch. */
  holder: JsonObject;
  depth: number;
}

const ID = /^(?:(?:uu|gu|i)?id|key|number|slug|sha|identifier)$/;

export function verbOf(tool: string): string | undefined {
  return wordsOf(tool).find((word) => READ_VERBS.has(word) || WRITE_VERBS.has(word));
}

export function nounsOf(tool: string): string[] {
  const verb = verbOf(tool);
  return wordsOf(tool).flatMap((word) => (word === verb ? [] : singular(word)));
}

/** Whether a write's name says that it brings a new thing about, and leaves those that it names as they are. */
export function adds(tool: string): boolean {
  return ADDING_VERBS.has(verbOf(tool) ?? "");
}

/** `keys` are the tool's `lookupKeysFor`, which name a thing whatever they are called. */
export function namingsIn(tool: string, args: JsonObject, keys?: ReadonlySet<string>): Naming[] {
  const nouns = nounsOf(tool);
  const visit = (value: Json | undefined, name: string, holder: JsonObject, depth: number): Naming[] => {
    if (Array.isArray(value)) return value.flatMap((item) => visit(item, name, holder, depth));
    if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => visit(item, key, value, depth + 1));
    if (value === undefined || value === null || value === "" || typeof value === "boolean") return [];
    const text = String(value);
    const found = { name, value: text, raw: text, holder, depth };
    const isKey = depth === 0 && keys?.has(name) === true;
    if (text.includes("\n") || (PER_REQUEST.test(plainName(name)) && !isKey)) return [];
    if (isPathFor(tool, name, text)) return [{ ...found, value: normalPath(text), by: "path", noun: "", own: true }];
    const [last = "", noun = ""] = wordsOf(name).map(singular).reverse();
    const own = isKey || noun === "" || nouns.includes(noun);
    if (ID.test(last) || last === "name") return [{ ...found, by: last === "name" ? "name" : "id", noun, own }];
    // A write that adds a thing may be choosing its key.
    if (isKey) return [{ ...found, by: adds(tool) ? "name" : "id", noun: "", own }];
    // `close_ticket` may take its `ticket` by that word alone, whereas the `label` of `add_label` is what it adds.
    const isBare = noun === "" && nouns.includes(last) && !adds(tool) && /^\S*\d\S*$/.test(text);
    return isBare ? [{ ...found, by: "id", noun: last, own: true }] : [];
  };
  return visit(args, "", args, -1);
}

/** The things that a call is about. Its other namings, such as an assignee's id, are values that it sets. */
export function subjectsOf(namings: readonly Naming[]): Naming[] {
  const rankOf = ({ by, own, depth }: Naming): Rank => [depth, Number(!own), ["path", "id", "name"].indexOf(by)];
  const [best] = namings.toSorted((a, b) => compareRanks(rankOf(a), rankOf(b)));
  return namings.filter(({ by, name }) => by === best?.by && (by === "path" || name === best.name));
}

/** A server may resolve a relative path from any folder, so one path may end in the other. */
export function isSameThing({ value, by }: Pick<Naming, "value" | "by">, other: string): boolean {
  return value === other || (by === "path" && (value.endsWith(`/${other}`) || other.endsWith(`/${value}`)));
}

/** What a write sets on its subject. The fields of a map, such as `fields` or `patch`, count as its own. */
export function changesTo({ holder, name }: Naming): JsonObject {
  const others = Object.entries(holder).filter(([key]) => key !== name && !PER_REQUEST.test(plainName(key)));
  return Object.fromEntries(
    others.flatMap((entry) => (isObject(entry[1]) ? [...Object.entries(entry[1]), entry] : [entry])),
  );
}

export function hasStoringVerb(tool: string): boolean {
  const verb = verbOf(tool) ?? "";
  return WRITE_VERBS.has(verb) && !SWITCHING_VERBS.has(verb);
}

/**
 * Whether a write plainly stores something. Any other, such as `login` or `set_database`, may only put its connection
 * into another mode, which ends with the connection and may change every answer until then.
 */
export function isLasting(tool: string, args: JsonObject, subjects: readonly Naming[]): boolean {
  if (nounsOf(tool).some((noun) => SESSION_NOUNS.has(noun))) return false;
  const statements = [...leavesOf(args)].filter(([, name]) => /^(?:sql|quer|statement)/i.test(name));
  if (statements.length > 0) {
    const stores = (text: string): boolean => CHANGING_SQL.test(text) && !/\btemp(?:orary)?\b/.test(text);
    return statements.every(([leaf]) => stores(String(leaf).toLowerCase()));
  }
  return (
    hasStoringVerb(tool) ||
    subjects.some((subject) => subject.by === "id" && Object.keys(changesTo(subject)).length > 0)
  );
}
