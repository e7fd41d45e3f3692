import { chmodSync, copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type Sqlite from "better-sqlite3";
import { damaged, foreign, storageError } from "../base/files/storage-error.ts";
import { hasCode, RepriseError } from "../base/reprise-error.ts";
import { APPLICATION_ID, FORMAT_VERSION, migrate, PAGE_SIZE, READS_AS_IS_FROM, versionOf } from "./schema.ts";

export const BUSY_TIMEOUT_MS = 30_000;
/** No file can have this name. */
const IN_MEMORY = "\0";

export interface OpenDatabase {
  db: Sqlite.Database;
  close(): void;
}

/** `require` skips the export scan that importing CommonJS costs, and commands that open no cassette skip it all. */
function connect(path: string, options: Sqlite.Options = {}): Sqlite.Database {
  const Database: typeof Sqlite = createRequire(import.meta.url)("better-sqlite3");
  return new Database(path === IN_MEMORY ? ":memory:" : resolve(path), { timeout: BUSY_TIMEOUT_MS, ...options });
}

/** Opens a cassette without ever creating or changing it. */
export function openForReading(path: string): OpenDatabase {
  const size = sizeOf(path);
  if (size === undefined) {
    throw new RepriseError(
      "cassette-missing",
      `${path} does not exist. Check the path, or make it with "reprise record".`,
    );
  }
  const empty = new RepriseError("cassette-empty", `${path} is empty. Record into it first, with "reprise record".`);
  if (size === 0) throw empty;
  let db: Sqlite.Database | undefined;
  try {
    db = connect(path, { readonly: true, fileMustExist: true });
    const version = identify(db, path);
    if (version === 0) throw empty;
    if (version >= READS_AS_IS_FROM) return { db, close: db.close.bind(db) };
    db.close();
  } catch (error) {
    db?.close();
    if (!hasCode(error, "SQLITE_CANTOPEN", "SQLITE_READONLY")) throw storageError(path, error);
  }
  return openCopy(path);
}

/** A file that needs a migration, or whose WAL cannot be read in a read-only folder, is read through a private copy. */
function openCopy(path: string): OpenDatabase {
  const folder = mkdtempSync(join(tmpdir(), "reprise-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    const copy = join(folder, "copy");
    for (const suffix of ["", "-wal", "-journal"]) {
      if (!existsSync(path + suffix)) continue;
      copyFileSync(path + suffix, copy + suffix);
      chmodSync(copy + suffix, 0o600);
    }
    const db = connect(copy);
    identify(db, path);
    migrate(db);
    return {
      db,
      close() {
        db.close();
        remove();
      },
    };
  } catch (error) {
    remove();
    throw storageError(path, error);
  }
}

/** Opens a cassette to add to it, creating it if it is missing or empty. Any other kind of file is left untouched. */
export function openForWriting(path: string): OpenDatabase {
  let opened: Sqlite.Database | undefined;
  try {
    if (sizeOf(path) === undefined) mkdirSync(dirname(path), { recursive: true });
    const db = connect(path);
    opened = db;
    whenFree(db, () => {
      if (identify(db, path) === 0) db.pragma(`page_size = ${PAGE_SIZE}`);
      migrate(db);
      db.pragma("journal_mode = WAL");
      // A read takes the lock that keeps a closing writer from switching the mode back.
      versionOf(db);
    });
    // In WAL mode this survives a killed process, and a power cut loses at most the last commits.
    db.pragma("synchronous = NORMAL");
    db.pragma("secure_delete = FAST");
    // A writer touches few pages twice, and the default of 16 MB would only fill up as the file grows.
    db.pragma("cache_size = -4000");
    return { db, close: () => closeAsOneFile(db, path) };
  } catch (error) {
    opened?.close();
    throw storageError(path, error);
  }
}

export function openInMemory(): OpenDatabase {
  const db = connect(IN_MEMORY);
  migrate(db);
  return { db, close: db.close.bind(db) };
}

/** SQLite does not wait for the lock that a change of journal mode needs. */
function whenFree(db: Sqlite.Database, action: () => void): void {
  for (const deadline = Date.now() + BUSY_TIMEOUT_MS; ; pause()) {
    try {
      action();
      db.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
      return;
    } catch (error) {
      if (!hasCode(error, "SQLITE_BUSY") || Date.now() >= deadline) throw error;
      db.pragma(`busy_timeout = ${deadline - Date.now()}`);
    }
  }
}

function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
}

/** The last writer leaves WAL mode, so that the file opens alone and in a read-only folder. */
function closeAsOneFile(first: Sqlite.Database, path: string): void {
  for (let db = first, tries = 0; ; db = connect(path, { fileMustExist: true })) {
    try {
      db.pragma("busy_timeout = 0");
      db.pragma("journal_mode = DELETE");
      return;
    } catch {
      // Someone else has it open, or the disk is full. Either way the WAL holds what the file lacks.
    } finally {
      db.close();
    }
    // Two writers that close together each see the other. The one that finds no WAL left was the last.
    if (existsSync(`${path}-wal`) || !existsSync(path) || ++tries === 10) return;
    pause();
  }
}

function sizeOf(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw foreign(path);
  return stats?.size;
}

/** The format version, or 0 for a blank database. */
function identify(db: Sqlite.Database, path: string): number {
  const { id, version, tables, pageSize } = db
    .prepare(
      `SELECT application_id AS id, user_version AS version, page_size AS pageSize,
         (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version, pragma_page_size`,
    )
    .get() as { id: number; version: number; tables: number; pageSize: number };
  const size = sizeOf(path) ?? 0;
  // SQLite takes a file of one byte for a blank database, and pads a cut last page with zeros.
  const whole = size % pageSize === 0 || existsSync(`${path}-wal`) || existsSync(`${path}-journal`);
  if (id === 0 && version === 0 && tables === 0 && whole) return 0;
  if (id !== APPLICATION_ID) throw foreign(path);
  if (version > FORMAT_VERSION) {
    const message = `${path} has format version ${version}, newer than the ${FORMAT_VERSION} that this Reprise reads. Upgrade mcp-reprise.`;
    throw new RepriseError("cassette-newer", message);
  }
  if (!whole) throw damaged(path, "it ends in the middle of a page");
  return version;
}
