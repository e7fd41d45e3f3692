import { createHash } from "node:crypto";
import { closeSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { isAbsolute, join, posix, sep } from "node:path";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";

export function hashFile(path: string): string {
  const hash = createHash("sha256");
  const chunk = Buffer.allocUnsafe(65_536);
  const file = openSync(path, "r");
  try {
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return hash.digest("hex");
}

/**
 * Each entry's name and content, in a fixed order. Times and modes are left out, since a checkout or a pack changes
 * them. Throws for what a sandbox could not contain.
 */
export function* describeFiles(root: string, inside = ""): Generator<string[]> {
  const entries = readdirSync(join(root, inside), { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    const name = posix.join(inside, entry.name);
    const path = join(root, name);
    if (entry.isFile()) yield [name, "file", hashFile(path)];
    else if (entry.isDirectory()) {
      yield [name, "folder"];
      yield* describeFiles(root, name);
    } else if (entry.isSymbolicLink()) {
      const target = readlinkSync(path).replaceAll(sep, "/");
      if (isAbsolute(target) || /^\.\.(?:\/|$)/.test(posix.join(inside, target))) {
        throw unfit(`${path} is a link to ${target}, outside the folder, so a write through it would escape`);
      }
      yield [name, "link", target];
    } else throw unfit(`${path} is neither a file, a folder nor a link`);
  }
}

function unfit(cause: string): RepriseError {
  return new RepriseError("sandbox-copy", `Cannot copy the sandbox: ${cause}. Remove or replace it.`, EXIT.setup);
}
