import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { parseNumber } from "../../base/json/exact-number.ts";
import { type Json, jsonEquals } from "../../base/json/json.ts";
import { messageOf, RepriseError } from "../../base/reprise-error.ts";
import { type Comparison, SIDES, type Side, stepOf, unreadable } from "./comparison.ts";
import { RowTally } from "./row-tally.ts";
import { type SqliteTable, sqliteTables } from "./sqlite-schema.ts";

/**
 * Compares two versions of a SQLite file. Each is read from a copy, with its WAL or journal, so that no lock of a
 * server is in the way and nothing is written beside the original. SQL finds the rows that differ.
 */
export function compareSqlite(
  into: Comparison,
  name: string,
  fileOf: (side: Side, suffix: string) => string | undefined,
  scratch: string,
): void {
  const folder = mkdtempSync(join(scratch, "sqlite-"));
  const db = new Database(":memory:");
  try {
    for (const side of SIDES) {
      const copy = join(folder, side);
      for (const suffix of ["", "-wal", "-journal"]) {
        const source = fileOf(side, suffix);
        if (source === undefined || !existsSync(source)) continue;
        copyFileSync(source, copy + suffix);
        chmodSync(copy + suffix, 0o600);
      }
      db.prepare(`ATTACH ? AS "${side}"`).run(copy);
    }
    const tables = { before: sqliteTables(db, "before"), after: sqliteTables(db, "after") };
    for (const table of new Set([...tables.before.keys(), ...tables.after.keys()])) {
      const versions = { before: tables.before.get(table), after: tables.after.get(table) };
      const path = `${name}/${stepOf(table)}`;
      for (const side of SIDES) if (versions[side]) into.set(side, `table:${path}`, versions[side].schema);
      if (!into.ignored.hasTarget(`row:${path}/~`)) compareRows(db, table, versions, new RowTally(into, `row:${path}`));
    }
  } catch (error) {
    throw error instanceof RepriseError ? error : unreadable(name, messageOf(error));
  } finally {
    db.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function compareRows(
  db: Database.Database,
  table: string,
  versions: Record<Side, SqliteTable | undefined>,
  tally: RowTally,
): void {
  const sides = SIDES.filter((side) => versions[side]?.columns.size);
  const columns = [...(versions[sides.at(-1) ?? "after"]?.columns ?? [])];
  const from = (side: Side): string => `"${side}".${quoted(table)} AS "${side}"`;
  // A new column changes no row that holds its default.
  const valuesOn = (side: Side): string[] =>
    columns.map(([column, fallback]) =>
      versions[side]?.columns.has(column)
        ? `"${side}".${quoted(column)}`
        : /^(?:'(?:[^']|'')*'|-?[\d.]+|true|false)$/i.test(fallback ?? "")
          ? `${fallback}`
          : "NULL",
    );
  const { locator = [] } = versions.after ?? {};
  const joinable =
    sides.length === 2 && locator.length > 0 && jsonEquals([...locator], [...(versions.before?.locator ?? [])]);
  const same = [
    ...locator.map((column) => `"before".${quoted(column)} = "after".${quoted(column)}`),
    ...valuesOn("before").map((value, index) => `+${value} IS +${valuesOn("after")[index]} COLLATE BINARY`),
  ];
  for (const side of sides) {
    const other = from(side === "before" ? "after" : "before");
    const unmatched = joinable ? `WHERE NOT EXISTS (SELECT 1 FROM ${other} WHERE ${allOf(same)})` : "";
    const rows = db.prepare<[], unknown[]>(`SELECT ${valuesOn(side).join(", ")} FROM ${from(side)} ${unmatched}`);
    for (const values of rows.raw().safeIntegers().iterate()) {
      tally.add(side, Object.fromEntries(columns.map(([column], index) => [column, jsonOf(values[index])])));
    }
  }
  const size = (side: Side): number =>
    sides.includes(side)
      ? Number(
          db
            .prepare(`SELECT count(*) FROM ${from(side)}`)
            .pluck()
            .get(),
        )
      : 0;
  tally.finish(versions, () => ({ before: size("before"), after: size("after") }));
}

/** As a balanced tree, since SQLite limits the depth of an expression and a table may have 2,000 columns. */
function allOf(conditions: readonly string[]): string {
  const middle = conditions.length >> 1;
  return middle === 0
    ? `${conditions[0]}`
    : `(${allOf(conditions.slice(0, middle))} AND ${allOf(conditions.slice(middle))})`;
}

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function jsonOf(value: unknown): Json {
  if (typeof value === "bigint") return parseNumber(String(value));
  if (Buffer.isBuffer(value)) return { size: value.length, sha256: createHash("sha256").update(value).digest("hex") };
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : (value as Json);
}
