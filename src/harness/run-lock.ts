import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { storageError } from "../cassette/storage-error.ts";
import { codeOf, RepriseError } from "../reprise-error.ts";
import { RUN_FILES } from "../run/run-format.ts";
import { isRun } from "../run/run-reader.ts";

/**
 * Makes a folder this process's to run in, and returns the way to give it back. The lock is SQLite's, which the
 * system drops with its process, so a killed run leaves none to break, even when it restarts on another host.
 */
export function lockRun(folder: string): () => void {
  const path = join(folder, "run.lock");
  const foreign =
    isRun(folder) || existsSync(path)
      ? undefined
      : Object.values(RUN_FILES).find((name) => existsSync(join(folder, name)));
  if (foreign) {
    throw new RepriseError(
      "run-foreign",
      `${folder} is not a run, and has a ${foreign} that a run would overwrite. Give another --out.`,
    );
  }
  let lock: Database.Database | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    lock = new Database(path, { timeout: 0 });
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock?.close();
    if (!codeOf(error).startsWith("SQLITE_BUSY")) throw storageError(folder, error);
    throw new RepriseError(
      "run-locked",
      `Another run is using ${folder}. Wait for it, or give each run and shard its own --out.`,
    );
  }
  return () => {
    lock.close();
    rmSync(path, { force: true });
  };
}
