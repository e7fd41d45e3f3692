import Database from "better-sqlite3";
import { hasCode } from "../reprise-error.ts";

/** Whether a process holds the lock of `lockFile`. The file alone says nothing, since a killed process leaves it. */
export function isLocked(path: string): boolean {
  let lock: Database.Database | undefined;
  try {
    lock = new Database(path, { readonly: true, timeout: 0 });
    lock.pragma("schema_version");
    return false;
  } catch (error) {
    return hasCode(error, "SQLITE_BUSY");
  } finally {
    lock?.close();
  }
}
