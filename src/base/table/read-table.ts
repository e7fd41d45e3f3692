import { isUtf8 } from "node:buffer";
import { decodeText, encodingOf } from "../document/text.ts";
import { readBytes } from "../files/read-bytes.ts";
import { RepriseError } from "../reprise-error.ts";
import { csvTable } from "./csv-table.ts";
import { jsonRows } from "./json-rows.ts";
import { type Columns, columnNamer, missingColumns, type Table } from "./table.ts";

/** Reads CSV, TSV, JSON Lines, a JSON list or Parquet, told apart by content. The cells of CSV are trimmed strings. */
export async function readTable(path: string, columns: Columns): Promise<Table> {
  const bytes = readBytes(path);
  const magic = bytes.toString("latin1", 0, 4);
  if (magic === "PAR1") {
    const { parquetRows } = await import("./parquet-rows.ts");
    return withColumns(await parquetRows(path, bytes), columns);
  }
  if (magic === "PK\x03\x04" || magic === "\xd0\xcf\x11\xe0" || magic.startsWith("\x1f\x8b")) {
    throw new RepriseError("bad-table", `${path} is a workbook or an archive. Save or extract it as CSV first.`);
  }
  const text = readSavedText(path, bytes);
  if (text.trim() === "") throw new RepriseError("bad-table", `${path} is empty.`);
  const isJson = /^\s*(?:\{|\[\s*[{\]])/.test(text) || /\.(?:jsonl?|ndjson)$/i.test(path);
  return isJson ? withColumns(jsonRows(path, text), columns) : csvTable(path, text, columns);
}

/** A file's text, in whichever encoding an editor or a spreadsheet saved it, with `\n` for every line end. */
export function readSavedText(path: string, bytes: Buffer = readBytes(path)): string {
  return decodeText(path, encodingOf(bytes) === "utf-8" && !isUtf8(bytes) ? fromWindows(bytes) : bytes);
}

/** Excel's plain "CSV" is Windows-1252. Some versions of Node decode that as Latin-1, which lacks this range. */
function fromWindows(bytes: Buffer): string {
  const upper = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
  return bytes.toString("latin1").replace(/[\x80-\x9f]/g, (mark) => upper.charAt(mark.charCodeAt(0) - 0x80));
}

function withColumns({ rows, problems }: Table, columns: Columns): Table {
  const nameOf = columnNamer(columns);
  const table: Table = { rows: [], problems };
  for (const { line, cells: written } of rows) {
    const cells = Object.fromEntries(Object.entries(written).map(([name, cell]) => [nameOf(name), cell]));
    const missing = missingColumns(columns, Object.keys(cells));
    if (missing.length === 0) table.rows.push({ line, cells });
    else problems.push({ line, message: `it lacks ${missing.join(", ")}.` });
  }
  problems.sort((a, b) => a.line - b.line);
  return table;
}
