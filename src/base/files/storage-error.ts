import { EXIT, hasCode, messageOf, RepriseError } from "../reprise-error.ts";

export function damaged(path: string, cause: string): RepriseError {
  return new RepriseError(
    "cassette-damaged",
    `${path} is truncated or damaged (${cause}). Restore it from a copy, or record again into a new file.`,
  );
}

export function foreign(path: string): RepriseError {
  return new RepriseError("cassette-foreign", `${path} is not a Reprise cassette. Check the path.`);
}

/** Turns a failure of SQLite or of the file system into its likely cause. Other errors pass unchanged. */
export function storageError(path: string, error: unknown): unknown {
  const cause = messageOf(error);
  if (hasCode(error, "SQLITE_NOTADB")) return foreign(path);
  if (hasCode(error, "SQLITE_CORRUPT")) return damaged(path, cause);
  if (hasCode(error, "SQLITE_FULL", "SQLITE_IOERR", "ENOSPC", "EDQUOT", "EFBIG")) {
    const message = `Cannot write to ${path}: the disk is full or failing, or the file may grow no larger (${cause}). What was recorded so far is kept. Free some space, or raise ulimit -f, and try again.`;
    return new RepriseError("disk-full", message, EXIT.setup);
  }
  if (hasCode(error, "SQLITE_BUSY")) {
    const message = `${path} stayed locked by another program. Close that program and try again.`;
    return new RepriseError("cassette-locked", message, EXIT.setup);
  }
  if (
    hasCode(error, "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM", "EACCES", "EROFS", "EPERM", "ENOTDIR", "EEXIST")
  ) {
    return new RepriseError("cassette-denied", `Cannot open ${path} (${cause}). Check the path and its permissions.`);
  }
  return error;
}
