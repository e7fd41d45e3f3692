import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { reprise } from "../../support/cli.ts";
import { writeFiles } from "../../support/live-suite.ts";
import { ROOT, scratch } from "../../support/paths.ts";

const yaml = (take) => `task_id: a\r\nprompt: Not eggs#1.\r\nreference_take: ${take} # kept\r\nclaims: [x]\r\n`;
const json = (task_id, reference_take) => JSON.stringify({ task_id, prompt: "?", claims: ["x"], reference_take });

function suiteWith(files) {
  const suite = scratch();
  cpSync(join(ROOT, "test/fixtures/format-1/notes.cassette"), join(suite, "suite.cassette"));
  writeFiles(join(suite, "tasks"), files);
  return suite;
}

const hasTake = (suite, name) => readCassette(join(suite, "suite.cassette"), (cassette) => !!cassette.findTake(name));

test("a rename changes that one value in each task, and a reference cannot be dropped", async () => {
  const files = (plain, name) => ({
    "a.yaml": Buffer.from(`\ufeff${yaml(plain)}`, "utf16le"),
    "b.json": Buffer.from(`[${json("b", name)},${json("c", "another")}]`),
  });
  const suite = suiteWith(files("eggs#1", "eggs#1"));
  expect((await reprise(["takes", suite, "--rename", "eggs#1", "$& 007"])).code).toBe(0);
  for (const [name, bytes] of Object.entries(files('"$& 007"', "$& 007")))
    expect(readFileSync(join(suite, "tasks", name))).toEqual(bytes);
  const dropped = await reprise(["takes", suite, "--drop", "$& 007"]);
  expect(dropped).toMatchObject({ code: 2, stderr: expect.stringMatching(/reference_take of task "a".*task "b"/) });
  expect(hasTake(suite, "$& 007")).toBe(true);
});

test("a reference that cannot be rewritten leaves the take and every task as they were", async () => {
  const suite = suiteWith({ "a.json": json("b", "eggs#1"), "b.yaml": yaml("&anchor eggs#1") });
  expect((await reprise(["takes", suite, "--rename", "eggs#1", "other"])).stderr).toContain("Nothing was renamed");
  expect([hasTake(suite, "eggs#1"), readFileSync(join(suite, "tasks/a.json"), "utf8")]).toEqual([
    true,
    json("b", "eggs#1"),
  ]);
});
