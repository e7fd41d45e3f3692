import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileError } from "./file-error.ts";
import { clearLeftovers, temporaryPrefix } from "./leftovers.ts";

/** Once is enough for a folder, which may be about to get thousands of files. */
const cleared = new Set<string>();

/**
 * Replaces a file so that a reader, or a crash, finds all of the old content or all of the new. Makes its folder,
 * writes through a symbolic link, and keeps the file's permissions unless `mode` is given.
 */
export function writeAtomically(path: string, content: string | Uint8Array, options: { mode?: number } = {}): void {
  let temporary: string | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    // Renaming over /dev/stdout or a pipe would replace the device, not write to it.
    if (existing && !existing.isFile()) {
      writeFileSync(path, content);
      return;
    }
    const target = existing ? realpathSync(path) : path;
    const mode = options.mode ?? (existing && existing.mode & 0o777);
    mkdirSync(dirname(target), { recursive: true });
    if (!cleared.has(dirname(target))) clearLeftovers(dirname(target));
    cleared.add(dirname(target));
    temporary = join(dirname(target), temporaryPrefix() + randomBytes(3).toString("hex"));
    writeFileSync(temporary, content, { flag: "wx", mode, flush: true });
    if (mode !== undefined) chmodSync(temporary, mode);
    renameSync(temporary, target);
  } catch (error) {
    if (temporary && existsSync(temporary)) rmSync(temporary);
    throw fileError("write", path, error);
  }
}
