import { copyFileSync, lstatSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { jsonEquals } from "../../base/json/json.ts";
import type { Original } from "../sandbox/sandbox.ts";
import { hashFile } from "../sandbox/world-files.ts";
import { type Comparison, SIDES, type Side } from "./comparison.ts";
import { type FileVersion, fileValue, isSqlite, MAX_JSON_FILE_BYTES, textIn } from "./file-value.ts";
import { compareGit, type GitState, readGit } from "./git.ts";
import type { Ignored } from "./ignored.ts";
import { type FileEntry, type Listing, listFolder } from "./listing.ts";
import { addRecords, parseAlike } from "./records.ts";

/** The files that SQLite keeps beside a database. */
const SIDECAR = /-(?:wal|shm|journal)$/;
/** A file that was written this shortly before it was listed can change again without its times moving. */
const CLOCK_TICK_MS = 50;

type Versions = Record<Side, FileVersion | undefined>;

/**
 * Resolves to the function that compares a folder with what it is now. Only files whose times have moved are read.
 * Their earlier bytes come from the original, or from a copy made here of whatever the set-up wrote.
 */
export async function watchFolder(
  root: string,
  original: Original | undefined,
  ignored: Ignored,
  scratch: string,
): Promise<(into: Comparison) => Promise<void>> {
  const listedAt = Date.now();
  const before = listFolder(root, ignored);
  const backups = new Map<string, string>();
  const folder = mkdtempSync(join(scratch, "files-"));
  for (const [name, entry] of before.entries) {
    if (entry.kind !== "file" || (original && isAsCopied(original, name, entry))) continue;
    const backup = join(folder, String(backups.size));
    copyFileSync(join(root, name), backup);
    backups.set(name, backup);
  }
  const repositories = await readRepositories(before);

  return async (into) => {
    const after = listFolder(root, ignored);
    const versionsOf = (name: string): Versions => {
      const [was, is] = [before.entries.get(name), after.entries.get(name)];
      const earlier = backups.get(name) ?? join(original?.folder ?? root, name);
      return { before: was && { ...was, path: earlier }, after: is && { ...is, path: join(root, name) } };
    };
    const touched = new Set<string>();
    for (const name of after.entries.keys()) if (!before.entries.has(name)) touched.add(name);
    for (const [name, was] of before.entries) {
      const is = after.entries.get(name);
      const steady =
        is?.kind === was.kind && is.changed === was.changed && is.modified === was.modified && is.size === was.size;
      if (!steady || (backups.has(name) && was.changed > listedAt - CLOCK_TICK_MS)) touched.add(name);
    }
    for (const name of [...touched].filter((one) => SIDECAR.test(one))) {
      const database = name.replace(SIDECAR, "");
      if (Object.values(versionsOf(database)).some(isSqlite)) touched.add(database).delete(name);
    }
    const moved = movedFiles([...touched].map(versionsOf));
    for (const name of touched) {
      const versions = versionsOf(name);
      const present = SIDES.flatMap((side) => versions[side] ?? []);
      if (present.some(moved)) setFile(into, name, versions);
      else if (
        present.some(isSqlite) &&
        present.every((version) => isSqlite(version) || (version.kind === "file" && version.size === 0))
      ) {
        const { compareSqlite } = await import("./sqlite.ts");
        compareSqlite(into, name, (side, suffix) => versionsOf(name + suffix)[side]?.path, scratch);
      } else if (!setRecords(into, name, versions)) setFile(into, name, versions);
    }
    const now = await readRepositories(after);
    for (const name of new Set([...repositories.keys(), ...now.keys()])) {
      await compareGit(into, name, { before: repositories.get(name), after: now.get(name) });
    }
  };
}

function isAsCopied({ folder, copiedAt, altered }: Original, name: string, entry: FileEntry): boolean {
  if (!altered) return true;
  const source = entry.changed <= copiedAt ? lstatSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
  return source?.isFile() === true && source.size === entry.size && Math.abs(source.mtimeMs - entry.modified) <= 1;
}

async function readRepositories({ repositories }: Listing): Promise<Map<string, GitState>> {
  const states = new Map<string, GitState>();
  for (const [name, { gitDir, bare }] of repositories) states.set(name, await readGit(gitDir, bare));
  return states;
}

/** Tells the files whose bytes went from one place to another. They are compared whole, so that the differ sees a move. */
function movedFiles(touched: readonly Versions[]): (version: FileVersion) => boolean {
  const [gone = [], fresh = []] = SIDES.map((side) =>
    touched.flatMap((versions) =>
      versions[side]?.kind === "file" && !(versions.before && versions.after) ? [versions[side]] : [],
    ),
  );
  const hashesLike = (files: FileVersion[], others: FileVersion[]): Map<string, string> => {
    const sizes = new Set(others.map(({ size }) => size));
    return new Map(files.filter(({ size }) => sizes.has(size)).map(({ path }) => [path, hashFile(path)]));
  };
  const [went, came] = [hashesLike(gone, fresh), hashesLike(fresh, gone)];
  const [wentHashes, cameHashes] = [new Set(went.values()), new Set(came.values())];
  return ({ path }) => cameHashes.has(went.get(path) ?? "") || wentHashes.has(came.get(path) ?? "");
}

function setFile(into: Comparison, name: string, versions: Versions): void {
  for (const side of SIDES) if (versions[side]) into.set(side, `file:${name}`, fileValue(versions[side]));
}

/** Returns false for a file that is not JSON on every side that has it, or that came or went with no record in it. */
function setRecords(into: Comparison, name: string, versions: Versions): boolean {
  if (!/\.(?:jsonl?|ndjson)$/i.test(name)) return false;
  const sides = SIDES.filter((side) => versions[side]);
  const texts = sides.map((side) => textIn(versions[side] as FileVersion, MAX_JSON_FILE_BYTES));
  const values = texts.every((text) => text !== undefined) ? parseAlike(texts, !/\.json$/i.test(name)) : undefined;
  if (!values || (sides.length === 1 && jsonEquals(values, [[]]))) return false;
  for (const [index, side] of sides.entries()) addRecords(into, side, `record:${name}`, values[index] ?? null);
  return true;
}
