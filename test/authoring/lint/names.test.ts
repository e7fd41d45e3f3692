import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, reprise } from "../../support/cli.ts";
import { ROOT, scratch } from "../../support/paths.ts";

test("lint names a misspelt tool in a rule, and a misspelt argument in final_for", async () => {
  const suite = scratch();
  cpSync(join(ROOT, "cassettes/starter/suite.cassette"), join(suite, "suite.cassette"));
  writeFileSync(
    join(suite, "reprise.yaml"),
    "tools:\n  docs.write_file: { effect: write }\n  docs.edit_fiel: { effect: write }\n",
  );
  mkdirSync(join(suite, "tasks"));
  const equivalence_set = [{ server_id: "docs", tool_name: "write_file" }];
  const task = {
    task_id: "a",
    prompt: "Write.",
    checkpoints: [{ kind: "tool_effect", equivalence_set, final_for: ["pth"] }],
  };
  writeFileSync(join(suite, "tasks/a.json"), JSON.stringify(task));
  const { stdout, stderr } = await reprise(["lint", suite, "--json"]);
  expect(stderr.trim().split("\n")).toEqual([expect.stringMatching(/edit_fiel is unused.*"edit_file"/)]);
  expect(jsonLines(stdout)).toContainEqual(
    expect.objectContaining({ code: "unknown-argument", field: "checkpoints[0].final_for" }),
  );
});
