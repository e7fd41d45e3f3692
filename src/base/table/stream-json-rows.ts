import { createReadStream, statSync } from "node:fs";
import { fileError } from "../files/file-error.ts";
import { MAX_MESSAGE_BYTES } from "../json/limits.ts";
import { LineSplitter } from "../json/line-splitter.ts";
import { jsonRow, jsonRows } from "./json-rows.ts";
import { readSavedText } from "./read-table.ts";
import type { TableProblem, TableRow } from "./table.ts";

/** A larger file is read a line at a time, and so must be JSON Lines in UTF-8. */
const MAX_WHOLE_BYTES = 32 * 2 ** 20;

/** Like `jsonRows`, for a file of any size. */
export async function* streamJsonRows(
  path: string,
  maxWhole: number = MAX_WHOLE_BYTES,
): AsyncGenerator<TableRow | TableProblem> {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= maxWhole) {
    const { rows, problems } = jsonRows(path, readSavedText(path));
    yield* [...rows, ...problems].sort((a, b) => a.line - b.line);
    return;
  }
  const ready: (TableRow | TableProblem)[] = [];
  let line = 0;
  const splitter = new LineSplitter({
    line(bytes) {
      const row = jsonRow(++line, bytes.toString().replace(/^\ufeff/, ""));
      if (row) ready.push(row);
    },
    oversized: () => ready.push({ line: ++line, message: `it is longer than ${MAX_MESSAGE_BYTES} bytes.` }),
  });
  try {
    for await (const chunk of createReadStream(path)) {
      splitter.push(chunk);
      yield* ready.splice(0);
    }
  } catch (error) {
    throw fileError("read", path, error);
  }
  splitter.end();
  yield* ready;
}
