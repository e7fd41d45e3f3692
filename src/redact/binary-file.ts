import { createReadStream } from "node:fs";
import type { Rewrite } from "../cassette/encodings.ts";
import type { SuiteFile } from "../pack/suite-files.ts";

/** Longer than any secret, so that none falls between two pieces. */
const OVERLAP = 2 ** 15;

/** The readable stretches of a file that is not rewritten as text, a bounded piece at a time. */
export async function* readableParts(path: string): AsyncGenerator<string> {
  let tail = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 22 })) {
    const piece = Buffer.concat([tail, chunk]);
    const stretches = piece.toString().split(/[^\P{Cc}\r\n\t]+|\ufffd+/u);
    yield stretches.filter((stretch) => stretch.length >= 8).join("\n");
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
