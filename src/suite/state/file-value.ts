import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import type { Json } from "../../base/json/json.ts";
import { hashFile } from "../sandbox/world-files.ts";
import type { FileEntry } from "./listing.ts";

export const MAX_TEXT_BYTES: number = 2 ** 20;
export const MAX_JSON_FILE_BYTES: number = 32 * 2 ** 20;

/** One version of an entry, and where its bytes are. */
export interface FileVersion extends FileEntry {
  path: string;
}

export function fileValue(version: FileVersion): Json {
  const { kind, size, link, path } = version;
  if (kind !== "file") return kind === "link" ? { link } : { [kind]: true };
  return textIn(version, MAX_TEXT_BYTES) ?? { size, sha256: hashFile(path) };
}

/** Undefined for anything but a file of text within the limit. */
export function textIn({ kind, size, path }: FileVersion, limit: number): string | undefined {
  const bytes = kind === "file" && size <= limit ? readFileSync(path) : undefined;
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

export function isSqlite(version: FileVersion | undefined): boolean {
  if (version?.kind !== "file" || version.size < 512) return false;
  const head = Buffer.alloc(16);
  const file = openSync(version.path, "r");
  try {
    readSync(file, head);
  } finally {
    closeSync(file);
  }
  return head.toString("latin1") === "SQLite format 3\0";
}
