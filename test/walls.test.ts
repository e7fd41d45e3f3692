import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { ROOT } from "./support/paths.ts";

const PURE = ["base/json", "base/document", "mcp/wire", "mcp/tools", "replay", "scoring", "authoring/distill"];
const PURE_PACKAGES = ["zod", "yaml", "jsonc-parser", "re2js", "ajv", "picomatch", "diff"];

const filesOf = (folder) =>
  readdirSync(join(ROOT, "src", folder), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => `src/${folder}/${file}`);

let inputs;
beforeAll(async () => {
  const entryPoints = [...PURE, "apps/commands"].flatMap(filesOf);
  const options = {
    absWorkingDir: ROOT,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
  };
  ({ inputs } = (await build({ ...options, entryPoints, write: false, metafile: true, outdir: "unused" })).metafile);
});

/** Every file and package that these load, at once or, with `lazily`, on demand. */
function loadedBy(files, lazily = true) {
  const loaded = new Set(files);
  for (const file of loaded) {
    for (const { path, kind } of inputs[file]?.imports ?? []) if (lazily || kind !== "dynamic-import") loaded.add(path);
  }
  return [...loaded];
}

test.each(PURE)("%s/ does no I/O", (folder) => {
  const loaded = loadedBy(filesOf(folder));
  expect(loaded.length).toBeGreaterThan(3);
  expect(loaded.filter((path) => !path.startsWith("src/") && !PURE_PACKAGES.includes(path))).toEqual([]);
});

test("the check command can reach no proxy, harness, model or network", () => {
  const loaded = loadedBy(["src/apps/commands/check.ts"]);
  expect(loaded).toContain("src/scoring/check/check.ts");
  const forbidden =
    /^src\/(?:engine|stage|live|mcp\/(?:transport|http|client)|eval\/(?:harness|model))\/|^node:(?:https?|net|child_process)$|^(?:ai|ws)$/;
  expect(loaded.filter((path) => forbidden.test(path))).toEqual([]);
});

test.each(["record", "replay"])("%s can reach no model code, and starts with no library at all", (name) => {
  const command = [`src/apps/commands/${name}.ts`];
  expect(loadedBy(command).filter((path) => /^src\/eval\/model\/|^ai$|^@ai-sdk/.test(path))).toEqual([]);
  expect(loadedBy(command, false).filter((path) => !/^(?:src\/|node:|package\.json)/.test(path))).toEqual([]);
});

test("the relay path does not go through the SDK, which rebuilds messages", () => {
  const loaded = loadedBy([
    "src/engine/proxy/tap.ts",
    "src/engine/proxy/player.ts",
    "src/mcp/http/dial-url.ts",
    "src/stage/daemon/daemon.ts",
  ]);
  expect(loaded).toContain("src/base/json/scan.ts");
  expect(loaded.filter((path) => path.startsWith("@modelcontextprotocol"))).toEqual([]);
});
