import type { Json, JsonObject } from "../../base/json/json.ts";

export type Keys = readonly string[];

export interface Span {
  start: number;
  end: number;
}

/** A file format, as far as editing it in place goes. Each edit gives the new text and leaves the rest as it was. */
export interface Syntax {
  parse(text: string): JsonObject;
  /** A value on one line. */
  literal(value: Json): string;
  /** Where the value is written, with its items if it is a list. */
  locate(text: string, keys: Keys): Span & { items: Span[] };
  /** Adds a last field to the mapping at `keys`. */
  add(text: string, keys: Keys, name: string, value: Json): string;
  remove(text: string, keys: Keys): string;
}

export function splice(text: string, { start, end }: Span, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function insert(text: string, at: number, addition: string): string {
  return splice(text, { start: at, end: at }, addition);
}

/** Appends to the comma-separated fields of the braces that open at `open`, spaced like the last of them. */
export function addBetweenBraces(text: string, open: number, fields: readonly Span[], field: string): string {
  const last = fields.at(-1);
  if (!last) return insert(text, open + 1, field);
  const gap = text.slice(fields.at(-2)?.end ?? open, last.start);
  return insert(text, last.end, `,${/\r?\n[ \t]*$/.exec(gap)?.[0] ?? " "}${field}`);
}

/** The inverse of `addBetweenBraces`. Comments around the field stay. */
export function removeBetweenBraces(text: string, fields: readonly Span[], index: number): string {
  const [before, field] = [fields[index - 1], fields[index] as Span];
  if (before && /^\s*,\s*$/.test(text.slice(before.end, field.start))) {
    return splice(text, { start: before.end, end: field.end });
  }
  const following = commaAfter(text, field.end);
  if (following !== undefined) return splice(splice(text, { start: following, end: following + 1 }), field);
  const preceding = before && commaAfter(text, before.end);
  const rest = splice(text, field);
  return preceding === undefined ? rest : splice(rest, { start: preceding, end: preceding + 1 });
}

function commaAfter(text: string, from: number): number | undefined {
  const filler = /\s+|\/\*[\s\S]*?\*\/|(?:\/\/|#).*/y;
  let at = from;
  for (filler.lastIndex = at; filler.test(text); ) at = filler.lastIndex;
  return text[at] === "," ? at : undefined;
}
