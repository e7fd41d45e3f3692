import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../../support/live-suite.ts";
import { BIN, FILESYSTEM_SERVER, ROOT, scratch } from "../../support/paths.ts";
import { pythonProject, shell } from "./project.ts";

test("the tutorial's commands work as they stand, and print what it says", async () => {
  const folder = scratch();
  writeFiles(folder, { "node_modules/.bin/.keep": "" });
  symlinkSync(BIN, join(folder, "node_modules/.bin/reprise"));
  symlinkSync(FILESYSTEM_SERVER, join(folder, "node_modules/.bin/mcp-server-filesystem"));
  const env = await pythonProject(folder);
  const page = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
  // The first block installs what the lines above have put in place.
  const [, ...blocks] = page.matchAll(/^```(sh|text)\n(.*?)^```$/gms);
  expect(blocks.length).toBeGreaterThan(10);
  let [variables, output] = ["", ""];
  for (const [, kind, text] of blocks) {
    if (kind === "text") for (const line of text.trimEnd().split("\n")) expect(output).toContain(line);
    else {
      const result = await shell(variables + text, folder, env);
      output = result.output;
      expect(result.code, text + output).toBe(Number(/# exits with (\d)/.exec(text)?.[1] ?? 0));
      variables += text.match(/^[A-Z]+=.*\n/gm)?.join("") ?? "";
    }
  }
});
