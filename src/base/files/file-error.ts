import { codeOf, EXIT, hasCode, RepriseError } from "../reprise-error.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of that path is not a folder",
  EEXIST: "a part of that path is not a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would be larger than a file may be here (see ulimit -f)",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
  ERR_FS_FILE_TOO_LARGE: "it is too large",
};

/** What a system error means, in words that follow "Cannot write FILE:". */
export function causeOf(error: unknown): string | undefined {
  return CAUSES[codeOf(error)];
}

/** A system error as one that the user can mend. Any other error comes back as it is. */
export function fileError(action: "read" | "write", path: string, error: unknown): unknown {
  const cause = causeOf(error);
  const exit = hasCode(error, "ENOSPC", "EDQUOT", "EFBIG") ? EXIT.setup : EXIT.usage;
  return cause ? new RepriseError(`cannot-${action}`, `Cannot ${action} ${path}: ${cause}.`, exit) : error;
}
