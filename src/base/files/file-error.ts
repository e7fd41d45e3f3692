import { codeOf, RepriseError } from "../reprise-error.ts";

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
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
  ERR_FS_FILE_TOO_LARGE: "it is too large",
};

/** A system error as one that the user can mend. Any other error comes back as it is. */
export function fileError(action: "read" | "write", path: string, error: unknown): unknown {
  const cause = CAUSES[codeOf(error)];
  return cause ? new RepriseError(`cannot-${action}`, `Cannot ${action} ${path}: ${cause}.`) : error;
}
