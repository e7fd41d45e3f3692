/** An answer to one call, as it would read for other arguments. */
import { asArray, asObject, isObject, type Json, type JsonObject, jsonEquals, leavesOf } from "../../base/json/json.ts";
import { Swaps } from "../../mcp/tools/swaps.ts";
import { blank, keyFor, mapPayloads } from "./records.ts";

export interface Restating {
  recorded: JsonObject;
  asked: JsonObject;
  /** The defaults of the arguments, for those that only the recorded call gave. */
  defaults: JsonObject;
  /** What to put for the values that the recorded call made. Each further item of a batch gets its own. */
  madeFor(item: number): Swaps;
}

export function restate(result: Json | undefined, { recorded, asked, defaults, madeFor }: Restating): JsonObject {
  let items = 0;
  const visit = (node: Json, name: string, scope: Scope): Json => {
    if (isObject(node)) {
      return Object.fromEntries(Object.entries(node).map(([key, item]) => [key, inField(item ?? null, key, scope)]));
    }
    if (!Array.isArray(node)) return scope.made.in(scope.words.in(node, name), name);
    // A list of the answer's stands for a list of the arguments' if it shows that list's first item.
    const key = Object.keys(scope.was).find((key) => shows(node[0], asArray(scope.was[key])[0]));
    return key === undefined
      ? node.map((item) => visit(item, name, scope))
      : inList(node, scope.was[key], scope.now[key], scope);
  };
  const inField = (node: Json, name: string, scope: Scope): Json => {
    const [was, now] = [scope.was, scope.now].map((args) => args[keyFor(args, name) ?? ""]);
    const isEcho = was === undefined ? now !== undefined && !scope.placed.has(name) : shows(node, was);
    if (!isEcho || jsonEquals(was, now)) return visit(node, name, scope);
    scope.placed.add(name);
    if (now === undefined) return defaults[name] ?? blank(node);
    if (Array.isArray(node) && Array.isArray(now)) return inList(node, was, now, scope);
    return isObject(node) && was !== undefined ? visit(node, name, scope) : now;
  };
  const inList = (node: Json[], was: Json | undefined, now: Json | undefined, outer: Scope): Json[] =>
    asArray(now).map((item, index) => {
      const at = index < node.length ? index : 0;
      const [like, given] = [node[at], asArray(was)[at]];
      if (like === undefined || given === undefined || jsonEquals(like, given)) return item;
      const [before, after] = [given, item].map((value) => (isObject(value) ? value : { "": value }));
      return visit(like, "", scopeOf(before ?? {}, after ?? {}, at === index ? outer.made : madeFor(++items)));
    });
  return mapPayloads(result, (payload) => {
    items = 0;
    return visit(payload, "", scopeOf(recorded, asked, madeFor(0), typeof payload === "string"));
  });
}

interface Scope {
  was: JsonObject;
  now: JsonObject;
  /** The arguments' values, for where they stand under other names or inside a text. */
  words: Swaps;
  made: Swaps;
  /** An argument that the recorded call lacked goes only into the first field of its name. */
  placed: Set<string>;
}

function scopeOf(recorded: JsonObject, asked: JsonObject, made: Swaps, inProse = false): Scope {
  const words = new Swaps();
  const pair = (was: Json | undefined, now: Json | undefined, name: string): void => {
    if (isObject(was)) for (const key of Object.keys(was)) pair(was[key], asObject(now)[key], key);
    else if (Array.isArray(was)) {
      if (was.every((item) => typeof item === "string")) pair(was.join(", "), now && asArray(now).join(", "), name);
      for (const [index, item] of was.entries()) pair(item, asArray(now)[index], name);
    } else if (was !== undefined && was !== null && typeof was !== "boolean" && !isObject(now)) {
      words.add(String(was), { to: String(now ?? "none"), name: inProse ? undefined : name, isId: /id$/i.test(name) });
    }
  };
  pair(recorded, asked, "");
  return { was: flattened(recorded), now: flattened(asked), words, made, placed: new Set() };
}

function flattened(args: JsonObject): JsonObject {
  return Object.assign({}, ...Object.values(args).filter(isObject).map(flattened), args);
}

/** Whether a part of an answer holds what an argument gave. */
function shows(node: Json | undefined, given: Json | undefined): boolean {
  if (given === undefined || node === undefined) return false;
  const held = new Set([...leavesOf(node)].map(([leaf]) => String(leaf)));
  const leaves = [...leavesOf(given)];
  return jsonEquals(node, given) || leaves.some(([leaf]) => held.has(String(leaf)));
}
