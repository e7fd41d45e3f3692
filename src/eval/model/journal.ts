import { appendFileSync, existsSync, mkdirSync, truncateSync } from "node:fs";
import { dirname } from "node:path";
import type { z } from "zod";
import { fileError } from "../../base/files/file-error.ts";
import { asObject, stringifyJson, tryParseJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { wholeLines } from "../run/whole-lines.ts";

const JOURNAL_FORMAT = 1;

/** JSON Lines that only grow, in which paid-for work is kept as soon as it is done. */
export class Journal<Entry extends object> {
  readonly entries: Entry[] = [];
  readonly #path: string;

  constructor(path: string, schema: z.ZodType<Entry>) {
    this.#path = path;
    let length = 0;
    for (const { text, number, end } of wholeLines(path)) {
      length = end;
      if (text.trim() === "") continue;
      const value = tryParseJson(text.trim());
      if (Number(asObject(value).format) > JOURNAL_FORMAT)
        throw new RepriseError("too-new", `${path} was written by a newer Reprise. Upgrade to read it.`);
      const { data } = schema.safeParse(value);
      if (!data) throw new RepriseError("journal-damaged", `Line ${number} of ${path} is damaged. Delete that line.`);
      this.entries.push(data);
    }
    // A killed writer may have left half a line, to which the next must not be joined.
    if (existsSync(path)) truncateSync(path, length);
  }

  add(entry: Entry): void {
    try {
      mkdirSync(dirname(this.#path), { recursive: true });
      appendFileSync(this.#path, `${stringifyJson({ format: JOURNAL_FORMAT, ...entry })}\n`);
    } catch (error) {
      throw fileError("write", this.#path, error);
    }
    this.entries.push(entry);
  }
}
