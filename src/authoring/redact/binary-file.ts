import { createReadStream } from "node:fs";
import type { Rewrite } from "../../mcp/secrets/encodings.ts";
import { isSqliteFile, rewriteSqlite, textsInSqlite } from "./sqlite-file.ts";
import type { SuiteFile } from "./suite-files.ts";

/** Longer than any secret, so that none falls between two pieces. */
const OVERLAP = 2 ** 15;
/** Eight bytes or more that could be UTF-8 text. */
const READABLE = /[\t\n\r -~\x80-\xf4]{8}[\t\n\r -~\x80-\xf4]*/g;

/** The readable stretches of a file that is not rewritten as text, a bounded piece at a time. */
export async function* readableParts(path: string): AsyncGenerator<string> {
  if (isSqliteFile(path)) yield* textsInSqlite(path);
  let tail = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 22 })) {
    const piece = Buffer.concat([tail, chunk]);
    yield Buffer.from(piece.toString("latin1").match(READABLE)?.join("\n") ?? "", "latin1").toString();
    tail = piece.subarray(-OVERLAP);
  }
}

/** Writes a clean copy to `to`, if the file needs one and its format allows it. */
export async function rewriteBinary({ path }: SuiteFile, to: string, rewrite: Rewrite): Promise<boolean> {
  return isSqliteFile(path) && (await holdsAny(path, rewrite)) && rewriteSqlite(path, to, rewrite);
}

/** The names of those binary files in which `rewrite` finds something to replace. */
export async function uncleanable(binaries: readonly SuiteFile[], rewrite: Rewrite): Promise<string[]> {
  const names: string[] = [];
  for (const { name, path } of binaries) if (await holdsAny(path, rewrite)) names.push(name);
  return names;
}

async function holdsAny(path: string, rewrite: Rewrite): Promise<boolean> {
  for await (const text of readableParts(path)) if (rewrite(text) !== text) return true;
  return false;
}
