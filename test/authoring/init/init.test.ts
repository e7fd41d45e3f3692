import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initSuite } from "../../../src/authoring/init/init.ts";
import { widen } from "../../../src/live/widen.ts";
import { loadConfig } from "../../../src/suite/config/config.ts";
import { loadSuite } from "../../../src/suite/suite.ts";
import { reprise } from "../../support/cli.ts";
import { recordTake, replayed, writeFiles } from "../../support/live-suite.ts";
import { notesSuite } from "../../support/notes-suite.ts";
import { scratch } from "../../support/paths.ts";

test("a cassette and its config become a suite that can be widened, and that init will not overwrite", async () => {
  const source = await notesSuite();
  await recordTake(source, [["own.get_note", { id: "a" }]]);
  const dir = join(scratch(), "new/suite");
  const args = ["init", dir, "--cassette", source.cassette, "--config", join(source.dir, "reprise.yaml")];
  expect((await reprise(args)).code).toBe(0);
  expect((await reprise(["takes", dir])).stdout).toContain("take-1");

  const { paths, config, tasks } = await loadSuite(dir);
  const suite = { dir, config, cassette: paths.cassette };
  expect([tasks, (await widen(suite)).skipped]).toEqual([[], []]);
  expect(await replayed(suite, [["own.get_note", { id: "b" }]])).toEqual(["exact: beta"]);
  expect(readFileSync(paths.config, "utf8")).toContain('#   "own.get_and_count": { effect: write }');
  expect(await reprise(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("overwrites nothing") });
});

test("with nothing to start from, or only a cassette, the suite still loads", async () => {
  const source = await notesSuite();
  await recordTake(source, [["own.list_notes"]]);
  const [empty, recorded] = [scratch(), scratch()];
  initSuite(empty, {});
  initSuite(recorded, { cassette: source.cassette });
  expect([(await loadSuite(empty)).config.servers, (await loadSuite(recorded)).config.servers]).toEqual([
    {},
    { own: {} },
  ]);
});

test("a file that is no cassette leaves nothing behind", () => {
  const dir = scratch();
  writeFiles(dir, { "notes.txt": "not a database, but long enough to be taken for one".repeat(9) });
  expect(() => initSuite(join(dir, "suite"), { cassette: join(dir, "notes.txt") })).toThrow(/notes\.txt/);
  expect(existsSync(join(dir, "suite"))).toBe(false);
});

test("an agent's secrets stay out of the suite, and its relative paths keep their meaning", async () => {
  const dir = scratch();
  const mcpServers = {
    local: {
      command: "node",
      args: ["./server.js", "--api-key", "k1-short", "--dsn=postgres://u:pw@localhost/db"],
      env: { GITHUB_TOKEN: "t0p", MODE: "fast" },
    },
    remote: {
      url: "https://example.com/mcp?api_key=abc",
      headers: { Authorization: "Bearer s3cret", Accept: "text/plain" },
    },
  };
  writeFiles(dir, { ".mcp.json": JSON.stringify({ mcpServers }), "server.js": "" });
  const { stderr } = await reprise(["init", "suite", "--config", ".mcp.json"], { cwd: dir });
  expect((await loadConfig(join(dir, "suite"))).servers).toMatchObject({
    local: {
      cwd: "..",
      args: ["./server.js", "--api-key", "${env:LOCAL_API_KEY}", "--dsn=${env:LOCAL_DSN}"],
      env: { GITHUB_TOKEN: "${env:GITHUB_TOKEN}", MODE: "fast" },
    },
    remote: {
      url: "${env:REMOTE_URL}",
      headers: { Authorization: "Bearer ${env:REMOTE_AUTHORIZATION}", Accept: "text/plain" },
    },
  });
  expect(stderr).toContain("Set LOCAL_API_KEY, LOCAL_DSN, GITHUB_TOKEN");
});
