import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { pastLimit } from "./comparison.ts";
import type { Ignored } from "./ignored.ts";

export const MAX_FILES = 250_000;

export interface FileEntry {
  kind: "file" | "folder" | "link" | "special";
  size: number;
  modified: number;
  /** Every write moves this time, and no program can set it. */
  changed: number;
  /** Where a link points. It is never followed. */
  link?: string;
}

export interface Listing {
  /** By their paths from the root, with `/`. */
  entries: Map<string, FileEntry>;
  /** The folder of each repository's own files, by the path of the repository. */
  repositories: Map<string, { gitDir: string; bare: boolean }>;
}

/** All that a folder holds, without reading a file or entering what git keeps for itself. */
export function listFolder(root: string, ignored: Ignored): Listing {
  const listing: Listing = { entries: new Map(), repositories: new Map() };
  const folders = existsSync(root) ? [""] : [];
  for (const folder of folders) {
    const names = readdirSync(`${root}/${folder}`);
    const repository = folder.slice(0, -1) || ".";
    if (["HEAD", "objects", "refs"].every((name) => names.includes(name))) {
      listing.repositories.set(repository, { gitDir: `${root}/${folder}`, bare: true });
      continue;
    }
    for (const name of names) {
      const path = folder + name;
      if (ignored.hasPath(path)) continue;
      const full = `${root}/${path}`;
      // A name that is not UTF-8 cannot be asked for again, so it only counts as being there.
      const stats = lstatSync(full, { throwIfNoEntry: false });
      if (name === ".git" && stats?.isDirectory() && existsSync(`${full}/HEAD`)) {
        listing.repositories.set(repository, { gitDir: full, bare: false });
        continue;
      }
      const kind = stats?.isFile()
        ? "file"
        : stats?.isDirectory()
          ? "folder"
          : stats?.isSymbolicLink()
            ? "link"
            : "special";
      const { size = 0, mtimeMs: modified = 0, ctimeMs: changed = 0 } = stats ?? {};
      listing.entries.set(path, {
        kind,
        size,
        modified,
        changed,
        link: kind === "link" ? readlinkSync(full) : undefined,
      });
      if (kind === "folder") folders.push(`${path}/`);
      if (listing.entries.size > MAX_FILES) throw pastLimit(`The sandbox has more than ${MAX_FILES} files`);
    }
  }
  return listing;
}
