import { createReadStream } from "node:fs";
import type { Rewrite } from "../../mcp/secrets/encodings.ts";
import type { SuiteFile } from "./suite-files.ts";

/** Longer than any secret, so that none falls between two pieces. */
const OVERLAP = 2 ** 15;
/** Eight bytes or more that could be UTF-8 text. */
const READABLE = /[\t\n\r -~\x80-\xf4]{8}[\t\n\r -~\x80-\xf4]*/g;

/** The readable stretches of a file that is not rewritten as text, a bounded piece at a time. */
export async function* readableParts(path: string): AsyncGenerator<string> {
  let tail = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 22 })) {
    const piece = Buffer.concat([tail, chunk]);
    yield Buffer.from(piece.toString("latin1").match(READABLE)?.join("\n") ?? "", "latin1").toString();
    tail = piece.subarray(-OVERLAP);
  }
}

/** The names of those binary files in which `rewrite` finds something to replace. */
export async function uncleanable(binaries: readonly SuiteFile[], rewrite: Rewrite): Promise<string[]> {
  const names = new Set<string>();
  for (const { name, path } of binaries) {
    for await (const text of readableParts(path)) if (rewrite(text) !== text) names.add(name);
  }
  return [...names];
}
