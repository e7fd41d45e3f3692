import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { RepriseError } from "../../base/reprise-error.ts";
import { STARTER_FOLDER } from "./starter-folder.ts";
import { isTrusted } from "./trust.ts";

/** What a user named, as something on disk. */
export interface Source {
  kind: "cassette" | "suite";
  /** The cassette's file or the suite's folder. */
  path: string;
  /** Its cassette, which may not exist yet. */
  cassette: string;
  trusted: boolean;
  /** False for a pack and for the shipped suite, where a recording would be lost. */
  writable: boolean;
  close(): void;
}

/** A suite or file of that name in the current folder comes first. */
export function isStarter(location: string): boolean {
  return location === "starter" && !isFile(location) && !existsSync(join(location, "reprise.yaml"));
}

/** Opens a cassette, a suite's folder, a pack or `starter`. A path that does not exist is a cassette yet to be made. */
export async function openSource(location: string): Promise<Source> {
  if (isStarter(location)) return { ...sourceAt("suite", STARTER_FOLDER), trusted: true, writable: false };
  if (/^https?:\/\//i.test(location)) {
    throw new RepriseError("usage", 'A URL is not read directly. Fetch the pack with "reprise unpack URL --out DIR".');
  }
  if (isPack(location)) {
    const { manifest, folder, close } = await (await import("./unpack.ts")).unpackForNow(location);
    const path = manifest.kind === "suite" ? folder : join(folder, "suite.cassette");
    return { ...sourceAt(manifest.kind, path), writable: false, close };
  }
  if (!statSync(location, { throwIfNoEntry: false })?.isDirectory()) return sourceAt("cassette", location);
  const bare = !existsSync(join(location, "reprise.yaml")) && !existsSync(join(location, "tasks"));
  const cassette = join(location, "suite.cassette");
  return bare && existsSync(cassette) ? sourceAt("cassette", cassette) : sourceAt("suite", location);
}

function sourceAt(kind: Source["kind"], path: string): Source {
  const cassette = kind === "suite" ? join(path, "suite.cassette") : path;
  return { kind, path, cassette, trusted: isTrusted(path), writable: true, close() {} };
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}

/** By its name or its first bytes. A database that is named like a pack is refused as one, not opened. */
export function isPack(path: string): boolean {
  if (!isFile(path)) return /\.pack$/i.test(path) && !existsSync(path);
  if (/\.pack$/i.test(path)) return true;
  // Closing a descriptor drops this process's SQLite locks on the file, so a cassette is not even looked into.
  if (/\.cassette$/i.test(path)) return false;
  const start = Buffer.alloc(13);
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  return start.toString("latin1", 1) === "reprise-pack";
}
