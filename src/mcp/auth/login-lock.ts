import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { codeOf, EXIT, RepriseError } from "../../base/reprise-error.ts";
import { makeLoginFolder } from "./logins.ts";

const PATIENCE_MS = 90_000;

/**
 * Lets one process at a time change a login. The lock is a SQLite transaction, because the system releases it when its
 * holder is killed: there is no stale lock file to break, and so no race in breaking one.
 */
export async function withLoginLock<Result>(path: string, work: () => Promise<Result> | Result): Promise<Result> {
  makeLoginFolder(path);
  const lock = new Database(`${path}.lock`, { timeout: 0 });
  try {
    const deadline = Date.now() + PATIENCE_MS;
    while (!tryLock(lock)) {
      if (Date.now() > deadline) {
        throw new RepriseError("login-busy", `Another Reprise process has held ${path}.lock too long.`, EXIT.setup);
      }
      await setTimeout(25);
    }
    return await work();
  } finally {
    lock.close();
  }
}

function tryLock(lock: Database.Database): boolean {
  try {
    lock.exec("BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (codeOf(error).startsWith("SQLITE_BUSY")) return false;
    throw error;
  }
}
