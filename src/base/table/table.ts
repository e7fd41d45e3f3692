import type { JsonObject } from "../json/json.ts";

/** Each column is a list of its accepted names, in `lower_snake` form. A cell is filed under the first. */
export interface Columns {
  required: readonly (readonly string[])[];
  optional?: readonly (readonly string[])[];
}

export interface TableRow {
  /** Where the row starts. In Parquet, its number. */
  line: number;
  cells: JsonObject;
}

export interface TableProblem {
  line: number;
  message: string;
}

/** The rows that could be read, and why the others could not. */
export interface Table {
  rows: TableRow[];
  problems: TableProblem[];
}

/** Gives the name under which a header's cells are filed, whatever its case, spacing and punctuation. */
export function columnNamer({ required, optional = [] }: Columns): (header: string) => string {
  const squeeze = (name: string): string => name.replaceAll("_", "");
  const known = new Map([...required, ...optional].flatMap((names) => names.map((name) => [squeeze(name), names[0]])));
  return (header) => {
    const name = header
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "_")
      .replace(/^_|_$/g, "");
    return known.get(squeeze(name)) ?? name;
  };
}

export function missingColumns({ required }: Columns, names: readonly string[]): string[] {
  return required.flatMap(([name = ""]) => (names.includes(name) ? [] : [name]));
}
