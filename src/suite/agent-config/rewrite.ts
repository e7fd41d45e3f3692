import { isObject, type Json, jsonEquals } from "../../base/json/json.ts";
import { type Keys, type Syntax, splice } from "./syntax.ts";

/** Turns the value at `keys` from one thing into another, leaving the text of all that they share untouched. */
export function rewrite(syntax: Syntax, text: string, keys: Keys, from: Json, to: Json): string {
  if (jsonEquals(from, to)) return text;
  if (Array.isArray(from) && Array.isArray(to)) return rewriteHead(syntax, text, keys, from, to);
  if (!isObject(from) || !isObject(to)) return splice(text, syntax.locate(text, keys), syntax.literal(to));
  let edited = text;
  // Additions come first: a TOML table made of dotted keys would cease to exist with its last key.
  for (const [name, value] of Object.entries(to)) {
    const old = from[name];
    if (value === undefined) continue;
    edited =
      old === undefined ? syntax.add(edited, keys, name, value) : rewrite(syntax, edited, [...keys, name], old, value);
  }
  for (const name of Object.keys(from)) if (to[name] === undefined) edited = syntax.remove(edited, [...keys, name]);
  return edited;
}

/** Wrapping only ever changes the start of a list, so the items that both lists end with stay where they are. */
function rewriteHead(syntax: Syntax, text: string, keys: Keys, from: Json[], to: Json[]): string {
  let shared = 0;
  while (shared < Math.min(from.length, to.length) && jsonEquals(from.at(-1 - shared), to.at(-1 - shared))) shared++;
  const list = syntax.locate(text, keys);
  const head = to.slice(0, to.length - shared).map((item) => syntax.literal(item));
  const start = list.items[0]?.start ?? list.start + 1;
  const kept = list.items[from.length - shared];
  if (kept) return splice(text, { start, end: kept.start }, head.map((item) => `${item}, `).join(""));
  if (head.length === 0) return splice(text, list, "[]");
  return splice(text, { start, end: list.items.at(-1)?.end ?? start }, head.join(", "));
}
