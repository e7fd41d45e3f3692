// tsc declares every source file, but a user can reach only what the library's entry imports.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, sep } from "node:path";

const RELATIVE_IMPORT = /(?:from |import[ (])"(\.[^"]*)\.tsx?"/g;

export default function pruneTypes(folder, entry = "index.d.ts") {
  const reached = new Set([join(folder, entry)]);
  for (const file of reached) {
    for (const [, path] of readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT))
      reached.add(join(dirname(file), `${path}.d.ts`));
  }
  for (const name of readdirSync(folder, { recursive: true })) {
    const path = join(folder, name);
    if (![...reached].some((file) => file === path || file.startsWith(path + sep)))
      rmSync(path, { recursive: true, force: true });
  }
}
