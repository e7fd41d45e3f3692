import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { hasCode, type RepriseError } from "../reprise-error.ts";
import { storageError } from "./storage-error.ts";

/**
 * Returns the way to give the lock back, or undefined if another process has it. The lock is SQLite's, which the system
 * drops with its process, so a killed command leaves none to break, even when it restarts on another host.
 */
function tryLock(path: string, timeout = 0): (() => void) | undefined {
  let lock: Database.Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    lock = new Database(path, { timeout });
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
    return lock.close.bind(lock);
  } catch (error) {
    lock?.close();
    if (hasCode(error, "SQLITE_BUSY")) return undefined;
    throw storageError(dirname(path), error);
  }
}

/** Whoever only looks at a lock holds it for microseconds, and must not make a command give up. */
const GLANCE_MS = 200;

/** Takes a lock, or throws `busy`. Giving it back removes the file. */
export function lockFile(path: string, busy: RepriseError): () => void {
  const unlock = tryLock(path, GLANCE_MS);
  if (!unlock) throw busy;
  return () => {
    unlock();
    rmSync(path, { force: true });
  };
}

/** Waits for a lock, or throws `busy`. The file stays, since other processes may be waiting on it. */
export async function awaitLock(path: string, busy: RepriseError, patienceMs: number): Promise<() => void> {
  for (const deadline = Date.now() + patienceMs; Date.now() <= deadline; await setTimeout(25)) {
    const unlock = tryLock(path);
    if (unlock) return unlock;
  }
  throw busy;
}
