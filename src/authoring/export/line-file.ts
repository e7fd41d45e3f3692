import { closeSync, openSync, writeFileSync } from "node:fs";
import { stringifyJson } from "../../base/json/json.ts";

const BATCH_CHARACTERS = 2 ** 20;

/** Writes JSON Lines in bounded memory. U+0085, U+2028 and U+2029 are escaped, since some line readers cut at them. */
export async function writeJsonLines(path: string, values: AsyncIterable<unknown> | Iterable<unknown>): Promise<void> {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const file = openSync(path, "wx");
  try {
    let batch = "";
    for await (const value of values) {
      batch += `${stringifyJson(value).replace(/[\u0085\u2028\u2029]/g, escaped)}\n`;
      if (batch.length < BATCH_CHARACTERS) continue;
      writeFileSync(file, batch);
      batch = "";
    }
    writeFileSync(file, batch);
  } finally {
    closeSync(file);
  }
}
