import { parseEntries } from "../document/document.ts";
import { isObject, type Json, parseJson } from "../json/json.ts";
import { MAX_DEPTH } from "../json/limits.ts";
import { scanContainer, skipSpace } from "../json/scan.ts";
import { messageOf } from "../reprise-error.ts";
import type { Table, TableProblem, TableRow } from "./table.ts";

/** The objects of JSON Lines, or of one JSON document. In JSON Lines, a bad line costs only itself. */
export function jsonRows(file: string, text: string): Table {
  const lines = text.split("\n");
  // A document that spans lines opens a bracket on its first and does not close it there.
  const first = lines.find((line) => !isBlank(line))?.trim() ?? "";
  const isDocument = /^\[|^\{(?:.*[[{,])?$/s.test(first) && (first[0] === "[" || !/^\{.*\}\s*$/m.test(text));
  const all = isDocument
    ? parseEntries(file, text).map((entry) => rowOf(entry.lineOf([]), entry.value))
    : lines.flatMap((line, index) => jsonRow(index + 1, line) ?? []);
  return { rows: all.filter((row) => "cells" in row), problems: all.filter((row) => "message" in row) };
}

/** Undefined for a blank line or a comment. */
export function jsonRow(line: number, text: string): TableRow | TableProblem | undefined {
  if (isBlank(text)) return undefined;
  const { value, problem } = readJson(text);
  return value === undefined ? { line, message: `it is ${problem}.` } : rowOf(line, value);
}

/** The problem quotes nothing of the text, which may hold a secret. */
export function readJson(text: string): { value?: Json; problem?: string } {
  const bytes = Buffer.from(text);
  if ((scanContainer(bytes, skipSpace(bytes, 0))?.depth ?? 0) > MAX_DEPTH) {
    return { problem: `nested more than ${MAX_DEPTH} levels deep` };
  }
  try {
    return { value: parseJson(text) };
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    return { problem: `not valid JSON${position ? ` (at character ${Number(position) + 1})` : ""}` };
  }
}

function isBlank(line: string): boolean {
  return /^\s*(?:$|#|\/\/)/.test(line);
}

function rowOf(line: number, value: Json): TableRow | TableProblem {
  return isObject(value) ? { line, cells: value } : { line, message: "it is not a JSON object." };
}
