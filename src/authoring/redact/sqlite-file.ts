import { closeSync, existsSync, openSync, readSync, rmSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { readBytes } from "../../base/files/read-bytes.ts";
import { hasCode } from "../../base/reprise-error.ts";
import type { Rewrite } from "../../mcp/secrets/encodings.ts";

const MAGIC = "SQLite format 3\0";
/** A database is opened in memory, so that not even a journal appears beside it. */
const MAX_BYTES = 512 * 2 ** 20;
/** A damaged file, a constraint, or an extension that is not loaded. */
const CANNOT = ["SQLITE_CONSTRAINT", "SQLITE_ERROR", "SQLITE_CORRUPT", "SQLITE_NOTADB"] as const;

/** Whether it is a SQLite database that is whole in this one file. */
export function isSqliteFile(path: string): boolean {
  if (statSync(path).size > MAX_BYTES || existsSync(`${path}-wal`) || existsSync(`${path}-journal`)) return false;
  const start = Buffer.alloc(MAGIC.length);
  const file = openSync(path, "r");
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.toString("latin1") === MAGIC;
}

/** Each text in its rows. In the file's bytes they run into each other, and a long one is cut across pages. */
export function* textsInSqlite(path: string): Generator<string> {
  const db = inMemory(path);
  try {
    for (const [table, column] of columnsOf(db)) {
      const texts = db.prepare<[], string>(`SELECT ${column} FROM ${table} WHERE typeof(${column}) = 'text'`);
      yield* texts.pluck().iterate();
    }
  } catch (error) {
    // Its bytes are searched in any case.
    if (!hasCode(error, ...CANNOT)) throw error;
  } finally {
    db.close();
  }
}

/**
 * Writes a copy with the text of its rows rewritten, so that a local server gives what the rewritten tasks expect.
 * No free page of the copy keeps what was replaced. Returns false if it cannot be done.
 */
export function rewriteSqlite(from: string, to: string, rewrite: Rewrite): boolean {
  const db = inMemory(from);
  try {
    db.function("rewritten", (text: string) => rewrite(text));
    db.pragma("foreign_keys = OFF");
    const triggers = schemaOf(db, "type = 'trigger'");
    for (const { name } of triggers) db.exec(`DROP TRIGGER ${quoted(name)}`);
    for (const [table, column] of columnsOf(db)) {
      const differs = `iif(typeof(${column}) = 'text', rewritten(${column}) != ${column}, 0)`;
      db.exec(`UPDATE ${table} SET ${column} = rewritten(${column}) WHERE ${differs}`);
    }
    // A full-text index keeps the old words until it is built anew.
    for (const { name } of schemaOf(db, "sql LIKE 'CREATE VIRTUAL TABLE%USING fts%'")) {
      db.exec(`INSERT INTO ${quoted(name)} (${quoted(name)}) VALUES ('rebuild')`);
    }
    for (const { sql } of triggers) db.exec(sql);
    db.prepare("VACUUM INTO ?").run(to);
    return true;
  } catch (error) {
    if (!hasCode(error, ...CANNOT)) throw error;
    rmSync(to, { force: true });
    return false;
  } finally {
    db.close();
  }
}

/** A database in memory cannot be in WAL mode, which two bytes of the header may ask for. */
function inMemory(path: string): Database.Database {
  const bytes = readBytes(path);
  return new Database(bytes.fill(1, Math.min(18, bytes.length), Math.min(20, bytes.length)));
}

function schemaOf(db: Database.Database, where: string): { name: string; sql: string }[] {
  return db.prepare<[], { name: string; sql: string }>(`SELECT name, sql FROM sqlite_schema WHERE ${where}`).all();
}

/** Quoted for SQL, and the ordinary tables first, since a virtual one may read from them. */
function columnsOf(db: Database.Database): [table: string, column: string][] {
  const sql = `SELECT tables.name, columns.name FROM pragma_table_list tables, pragma_table_xinfo(tables.name) columns
    WHERE tables.type IN ('table', 'virtual') AND tables.name NOT LIKE 'sqlite\\_%' ESCAPE '\\' AND NOT hidden
    ORDER BY tables.type, tables.name, cid`;
  const rows = db.prepare<[], [string, string]>(sql).raw().all();
  return rows.map(([table, column]) => [quoted(table), quoted(column)]);
}

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
