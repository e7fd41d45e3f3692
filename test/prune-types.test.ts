import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import pruneTypes from "../.scripts/prune-types.js";
import { scratch } from "./support/paths.ts";

test("only the declarations that the library's entry reaches are shipped", () => {
  const folder = scratch();
  const files = {
    "index.d.ts": 'export { a } from "./used/a.ts";',
    "used/a.d.ts": 'import type { z } from "zod"; export declare const a: import("../b.ts").B;',
    "b.d.ts": 'import type { a } from "./used/a.ts"; export type B = string;',
    "used/beside.d.ts": "",
    "use/c.d.ts": "",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  pruneTypes(folder);
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual(["b.d.ts", "index.d.ts", "used", "used/a.d.ts"]);
});
