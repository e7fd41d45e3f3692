import { parseEntries } from "../document/document.ts";
import { messageOf } from "../reprise-error.ts";
import { isObject, type Json, parseJson, tryParseJson } from "../wire/json.ts";
import { MAX_DEPTH } from "../wire/limits.ts";
import { scanContainer, skipSpace } from "../wire/scan.ts";
import type { Table } from "./table.ts";

/** The objects of JSON Lines, or of one JSON document. In JSON Lines, a bad line costs only itself. */
export function jsonRows(file: string, text: string): Table {
  const table: Table = { rows: [], problems: [] };
  const accept = (line: number, value: Json): void => {
    if (isObject(value)) table.rows.push({ line, cells: value });
    else table.problems.push({ line, message: "it is not a JSON object." });
  };
  const lines = text.split("\n");
  const isDocument = /^\s*\[/.test(text) || !lines.some((line) => line[0] === "{" && tryParseJson(line) !== undefined);
  if (isDocument) {
    for (const entry of parseEntries(file, text)) accept(entry.lineOf([]), entry.value);
    return table;
  }
  for (const [index, line] of lines.entries()) {
    if (/^\s*(?:$|#|\/\/)/.test(line)) continue;
    try {
      accept(index + 1, parseJsonLine(line));
    } catch (error) {
      table.problems.push({ line: index + 1, message: messageOf(error) });
    }
  }
  return table;
}

/** Throws a sentence that quotes nothing of the line, which may hold a secret. */
export function parseJsonLine(line: string): Json {
  const bytes = Buffer.from(line);
  if ((scanContainer(bytes, skipSpace(bytes, 0))?.depth ?? 0) > MAX_DEPTH) {
    throw new Error(`it is nested more than ${MAX_DEPTH} levels deep.`);
  }
  try {
    return parseJson(line);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    throw new Error(`it is not valid JSON${position ? ` (at column ${Number(position) + 1})` : ""}.`);
  }
}
