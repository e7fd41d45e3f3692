import { asObject, type Json, leavesOf, tryParseJson } from "../../base/json/json.ts";
import { textOf } from "../../mcp/wire/protocol.ts";

const MAX_FIELD = 120;

/** The values in a result, without what only frames them: JSON's keys and type tags, a table's header, a line's label. */
export function resultFields(result: Json | undefined): string[] {
  const { content, structuredContent } = asObject(result);
  const sources = content === undefined ? [result] : [textOf(result), structuredContent];
  const fields = sources.flatMap((source) => (typeof source === "string" ? inText(source) : inJson(source)));
  return [...new Set(fields.map((field) => field.trim().replace(/^["']|["']$/g, "")))].filter(
    (field) => field !== "" && field.length <= MAX_FIELD,
  );
}

function inJson(value: Json | undefined): string[] {
  return [...leavesOf(value)].flatMap(([leaf, key]) => {
    if (leaf === null || typeof leaf === "boolean" || /(?:type|kind)$/i.test(key)) return [];
    return typeof leaf === "string" && /\n|^\s*[[{]/.test(leaf) ? inText(leaf) : [String(leaf)];
  });
}

function inText(text: string): string[] {
  const json = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
  if (json !== undefined) return inJson(json);
  const lines = text.split(/\r?\n/).filter((line) => !/^\s*(?:#|$)/.test(line));
  const rows = lines.map((line) => line.split(/,(?! )|[;\t|]/));
  return rows.flatMap((cells, index) => {
    if (cells.length === 1)
      return (cells[0] ?? "").replace(/^\s*(?:[-*•]|\[\w+\])\s+/, "").replace(/^[^:=]{1,40}(?::\s|=)/, "");
    const isHeader =
      rows[index - 1]?.length !== cells.length && rows[index + 1]?.length === cells.length && !/\d/.test(cells.join());
    return isHeader ? [] : cells;
  });
}
