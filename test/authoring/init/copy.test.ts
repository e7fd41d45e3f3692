import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initSuite } from "../../../src/authoring/init/init.ts";
import { defineConfig, loadConfig } from "../../../src/suite/config/config.ts";
import { writeFiles } from "../../support/live-suite.ts";
import { scratch } from "../../support/paths.ts";

function project() {
  const dir = scratch();
  writeFiles(dir, { "data/shop.db": "rows", "data/my notes/a.txt": "a", "data-old/b.txt": "b", "server.js": "" });
  symlinkSync("data", join(dir, "link"));
  return dir;
}

async function started(servers, dir = project()) {
  const suite = join(dir, "suite");
  const config = defineConfig({ servers: JSON.parse(JSON.stringify(servers).replaceAll("@", dir)) }, dir);
  const { notes } = initSuite(suite, { config, copy: join(dir, "data") });
  return { dir, notes: notes.join("\n"), config: await loadConfig(suite) };
}

test.each([
  ["./data/", "${workdir}"],
  ["data", "${workdir}"],
  ["@/link/shop.db", "${workdir}/shop.db"],
  ["@/data/my notes", "${workdir}/my notes"],
  ["--file=data/not/yet.jsonl", "--file=${workdir}/not/yet.jsonl"],
  ["sqlite://@/data/shop.db", "sqlite://${workdir}/shop.db"],
  ["sqlite:///@/data/shop.db", "sqlite:///${workdir}/shop.db"],
  ["--dsn=sqlite:///data/shop.db?mode=rw", "--dsn=sqlite:///${workdir}/shop.db?mode=rw"],
  ["file://@/data/my%20notes", "file://${workdir}/my notes"],
  ["exec serve --root './data' data", "exec serve --root '${workdir}' data"],
  ["./data/shop.db,./data/more.db", "${workdir}/shop.db,${workdir}/more.db"],
  ["./data:/data:ro", "${workdir}:/data:ro"],
  ["type=bind,src=@/data/my notes,dst=/notes", "type=bind,src=${workdir}/my notes,dst=/notes"],
  ["data/my notes:data/shop.db", "${workdir}/my notes:${workdir}/shop.db"],
  ['{"path":"@/data/my notes"}', '{"path":"${workdir}/my notes"}'],
  ["-d@/data", "-d${workdir}"],
  ["data:/volume", "data:/volume"],
  ["data/../data-old", "data/../data-old"],
  ["https://data/shop.db", "https://data/shop.db"],
  ["data-old", "data-old"],
  ["https://example.com/data", "https://example.com/data"],
])("--copy makes %s into %s", async (word, expected) => {
  const { config } = await started({ s: { command: "serve", args: [word], env: { PLACE: word } } });
  expect(config.servers.s).toMatchObject({ args: [expected], env: { PLACE: expected } });
  expect(config.sandbox).toEqual({ copy: "world", local: word === expected ? undefined : ["s"] });
});

test("--copy moves a server that starts in the folder, and says what it could not sandbox", async () => {
  const { dir, config, notes } = await started({
    inside: { command: "node", args: ["../server.js", "shop.db"], cwd: "data" },
    two: { command: "node", args: ["server.js", "./data", "./data-old"] },
    pg: { command: "serve", args: ["postgresql://localhost/shop?password=hunter2"] },
    lite: { command: "serve", args: ["other.sqlite"] },
    module: { command: "python", args: ["-m", "shop.server"] },
    remote: { url: "https://example.com/data" },
  });
  expect(config.servers).toMatchObject({
    inside: { cwd: "${workdir}", args: [join(dir, "server.js"), "shop.db"] },
    module: { cwd: ".." },
    two: { cwd: "..", args: ["server.js", "${workdir}", "./data-old"] },
  });
  expect(config).toMatchObject({ sandbox: { local: ["inside", "two"] }, unrecorded_writes: "assume" });
  expect(readFileSync(join(dir, "suite/world/shop.db"), "utf8")).toBe("rows");
  expect(notes).toMatch(/"two" also names .\/data-old.*"pg" seems to use a database.*createdb.*"lite".*--copy DIR/s);
  expect(notes).not.toContain("hunter2");
});

test("--copy reads a config of another folder from there, and names what it cannot use", async () => {
  const [dir, said] = [project(), []];
  const mcpServers = {
    s: { command: "serve", args: ["./data"] },
    typo: { comand: "serve" },
    api: { url: "https://mcp.test", headersHelper: "./token.sh" },
  };
  writeFiles(dir, { ".mcp.json": JSON.stringify({ mcpServers }) });
  const config = await loadConfig(join(dir, ".mcp.json"), (text) => said.push(text));
  expect(initSuite(join(dir, "suite"), { config, copy: join(dir, "data") }).local).toEqual(["s"]);
  expect(said).toEqual([expect.stringMatching(/"typo".*left out/), expect.stringMatching(/"api".*headersHelper/)]);
});

test("--copy of the agent's own folder makes only the servers local that name something in it", () => {
  const dir = project();
  const servers = { db: { command: "serve", args: ["shop.db"] }, api: { command: "npx", args: ["@some/client"] } };
  const copy = join(dir, "data");
  expect(initSuite(join(dir, "suite"), { config: defineConfig({ servers }, copy), copy }).local).toEqual(["db"]);
});

test("--copy refuses what cannot be a world, and leaves nothing behind", () => {
  const dir = project();
  symlinkSync("../server.js", join(dir, "data/out"));
  const refusals = {
    gone: /does not exist/,
    "server.js": /is a file/,
    ".": /would lie in/,
    data: /outside the folder/,
  };
  for (const [copy, message] of Object.entries(refusals))
    expect(() => initSuite(join(dir, "suite"), { copy: join(dir, copy) })).toThrow(message);
  expect(existsSync(join(dir, "suite"))).toBe(false);
});
