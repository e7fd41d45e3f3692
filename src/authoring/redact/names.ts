import { RepriseError } from "../../base/reprise-error.ts";
import { readSavedText } from "../../base/table/read-table.ts";

/** One name a line. A line that starts with `#` is a comment. */
export function readNames(path: string): string[] {
  const names = readSavedText(path)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => /\p{L}/u.test(line) && !line.startsWith("#"));
  if (names.length === 0) throw new RepriseError("no-names", `${path} lists no name. Write one name on each line.`);
  return names;
}
