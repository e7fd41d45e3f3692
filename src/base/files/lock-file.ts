import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { codeOf, type RepriseError } from "../reprise-error.ts";
import { storageError } from "./storage-error.ts";

/**
 * Takes a lock and returns the way to give it back, or throws `busy`. The lock is SQLite's, which the system drops
 * with its process, so a killed command leaves none to break, even when it restarts on another host.
 */
export function lockFile(path: string, busy: RepriseError): () => void {
  let lock: Database.Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    lock = new Database(path, { timeout: 0 });
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock?.close();
    throw codeOf(error).startsWith("SQLITE_BUSY") ? busy : storageError(dirname(path), error);
  }
  return () => {
    lock.close();
    rmSync(path, { force: true });
  };
}
