import { parse } from "csv-parse/sync";
import { RepriseError } from "../reprise-error.ts";
import { type Columns, columnNamer, missingColumns, type Table } from "./table.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** How far down the header may be, under titles and notes. */
const HEADER_LINES = 50;

interface Header {
  delimiter: string;
  names: string[];
  /** From 1. */
  line: number;
}

/** Reads delimited text, with line ends already made `\n`, as people and spreadsheets save it. */
export function csvTable(file: string, text: string, columns: Columns): Table {
  const top = text.split("\n", HEADER_LINES);
  const { delimiter, names, line: headerLine } = findHeader(file, top, columns);
  const wanted = [...columns.required, ...(columns.optional ?? [])].map(([name = ""]) => name);
  const twice = wanted.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (twice) throw new RepriseError("bad-table", `${file}:${headerLine}: two columns are "${twice}". Remove one.`);

  const nameOf = columnNamer(columns);
  const table: Table = { rows: [], problems: [] };
  let next = headerLine + 1;
  const accept = (cells: string[]): null => {
    const line = next;
    for (const cell of cells) next += cell.split("\n").length - 1;
    next++;
    const filled = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
    // Joined exports repeat their header.
    if (filled === 0 || names.every((name, index) => name === nameOf(cells[index]?.slice(0, 200) ?? ""))) return null;
    if (filled > names.length) {
      const message = `it has ${filled} cells, but the header has ${names.length}. Quote any cell that holds ${JSON.stringify(delimiter)}.`;
      table.problems.push({ line, message });
    } else {
      table.rows.push({ line, cells: Object.fromEntries(names.map((name, at) => [name, cells[at]?.trim() ?? ""])) });
    }
    return null;
  };

  const body = text.slice(top.slice(0, headerLine).join("\n").length + 1);
  try {
    parse(body, { ...dialect(delimiter), on_record: accept });
  } catch {
    table.problems.push({ line: next, message: "a quote in this row is never closed, so the rest cannot be read." });
  }
  return table;
}

function dialect(delimiter: string) {
  const lenient = { relax_quotes: true, relax_column_count: true, ltrim: delimiter !== "\t" };
  return { delimiter, record_delimiter: "\n", ...lenient };
}

/** The first line that names every required column, under any delimiter. */
function findHeader(file: string, lines: readonly string[], columns: Columns): Header {
  const nameOf = columnNamer(columns);
  let closest: { missing: string[]; line: number } | undefined;
  for (const [index, text] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      const names = cellsOf(text, delimiter).map(nameOf);
      const missing = missingColumns(columns, names);
      if (missing.length === 0) return { delimiter, names, line: index + 1 };
      if (!closest || missing.length < closest.missing.length) closest = { missing, line: index + 1 };
    }
  }
  const needed = columns.required.map(([name]) => name).join(", ");
  const message = `${file}:${closest?.line}: the header needs the columns ${needed}, and lacks ${closest?.missing.join(", ")}.`;
  throw new RepriseError("bad-table", message);
}

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return parse(line.slice(0, 10_000), dialect(delimiter))[0] ?? [];
  } catch {
    return [];
  }
}
