import type { Database } from "better-sqlite3";

/** "RPRS". */
export const APPLICATION_ID = 0x52505253;

/** Messages of a few kB waste half of a 4 kB page and a tenth of this one. */
export const PAGE_SIZE = 16384;

export type Migration = (db: Database) => void;

/** Step N takes a file from format version N to N + 1. A released step never changes. */
export const MIGRATIONS: readonly Migration[] = [
  (db) =>
    db.exec(`
      CREATE TABLE take (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        world TEXT NOT NULL,
        origin TEXT NOT NULL,
        task_id TEXT,
        started_at INTEGER NOT NULL,
        ended_at INTEGER,
        answer TEXT,
        meta TEXT NOT NULL,
        shared INTEGER NOT NULL
      ) STRICT;
      CREATE TABLE connection (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        take INTEGER NOT NULL,
        server TEXT NOT NULL,
        role TEXT NOT NULL,
        sandboxed INTEGER NOT NULL,
        owner TEXT,
        closed INTEGER NOT NULL,
        successor INTEGER
      ) STRICT;
      CREATE INDEX connection_by_take ON connection (take);
      CREATE TABLE message (
        id INTEGER PRIMARY KEY,
        take INTEGER NOT NULL,
        connection INTEGER NOT NULL,
        kind INTEGER NOT NULL,
        exchange INTEGER NOT NULL,
        at INTEGER NOT NULL,
        served INTEGER,
        note TEXT,
        bytes BLOB NOT NULL
      ) STRICT;
      CREATE TABLE posting (
        term INTEGER NOT NULL,
        take INTEGER NOT NULL,
        message INTEGER NOT NULL,
        PRIMARY KEY (term, take, message)
      ) STRICT, WITHOUT ROWID;
    `),
  // Version 2 has the same tables. It adds `changes` events, the code for `assumed`, and more placeholders, which
  // a release that reads only version 1 would take for something else.
  () => {},
];

/** A reader needs no migration for a file of this version or a later one. */
export const READS_AS_IS_FROM = 1;

export const FORMAT_VERSION: number = MIGRATIONS.length;

export function versionOf(db: Database): number {
  return db.pragma("user_version", { simple: true }) as number;
}

/** Brings a file to the newest version, or leaves it as it was. Several processes may try at once. */
export function migrate(db: Database, migrations: readonly Migration[] = MIGRATIONS): void {
  if (versionOf(db) >= migrations.length) return;
  db.transaction(() => {
    for (const step of migrations.slice(versionOf(db))) step(db);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
