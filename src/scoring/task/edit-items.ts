import { canonicalJson, isObject, type Json } from "../../base/json/json.ts";
import { headingsOf, indentOf, isNested, type Line, lineEdit, linesOf } from "./lines.ts";

/** A line of a text, or an item of a list. */
export interface Item {
  value: Json;
  isLine: boolean;
  headings(): string[];
  /** Set for a new line of a text that nests by its indentation: those that a line for it may be written with. */
  indents?: number[];
}

/** What a text or a list lost and gained. The order of a list does not count, and a map is the list of its values. */
export function editOf(before: Json | undefined, after: Json | undefined): { removed: Item[]; added: Item[] } {
  if (typeof (after ?? before) === "string") {
    const [old = "", now = ""] = [before, after].map((text) => (typeof text === "string" ? text : ""));
    const { removed, added } = lineEdit(old, now);
    const items = lineItems(added, now);
    if (added.length > 0 && isNested(linesOf(now))) {
      // A task may leave out the indentation of a line that keeps that of one which it replaces.
      const kept = new Set(removed.map(({ text }) => indentOf(text)));
      for (const item of items) {
        const indent = indentOf(String(item.value));
        item.indents = kept.has(indent) ? [indent, 0] : [indent];
      }
    }
    return { removed: lineItems(removed, old), added: items };
  }
  const [old = [], now = []] = [before, after].map((list) =>
    Array.isArray(list)
      ? list
      : isObject(list)
        ? (Object.values(list) as Json[])
        : list === undefined || list === null
          ? []
          : [list],
  );
  return { removed: beyond(old, now), added: beyond(now, old) };
}

function lineItems(lines: readonly Line[], text: string): Item[] {
  const all = lines.length > 0 ? linesOf(text) : [];
  return lines.map(({ text: value, index }) => ({ value, isLine: true, headings: () => headingsOf(all, index) }));
}

/** The items of one list that the other lacks, or has fewer of. */
function beyond(items: readonly Json[], others: readonly Json[]): Item[] {
  const spare = new Map<string, number>();
  for (const key of others.map(canonicalJson)) spare.set(key, (spare.get(key) ?? 0) + 1);
  return items.flatMap((value) => {
    const key = canonicalJson(value);
    const left = spare.get(key) ?? 0;
    spare.set(key, left - 1);
    return left > 0 ? [] : [{ value, isLine: false, headings: () => [] }];
  });
}
