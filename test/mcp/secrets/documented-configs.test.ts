import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { adoptConfig } from "../../../src/authoring/init/adopt-config.ts";
import { Gate } from "../../../src/mcp/secrets/gate.ts";
import { findSecrets } from "../../../src/mcp/secrets/secrets.ts";
import { spellingsOf } from "../../../src/mcp/secrets/spellings.ts";
import { defineConfig, loadConfig } from "../../../src/suite/config/config.ts";
import { gateFor } from "../../../src/suite/config/config-gate.ts";
import { scriptedAgent } from "../../eval/harness/sales-suite.ts";
import { filesIn, takeApart, writeFiles } from "../../suite/pack/packing.ts";
import { reprise, shownCalls } from "../../support/cli.ts";
import { FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";
import { asServer, mainValueOf, ORDINARY_SHAPES, planted, RANDOM_IDS, textsOf } from "./documented-configs.ts";

afterEach(() => vi.unstubAllEnvs());

const ORDINARY = [...ORDINARY_SHAPES, ...RANDOM_IDS].map(asServer);
/** The gate of `record`, which is given a server's settings and no config. */
const wrapped = ({ env, url, args, headers }) => new Gate(findSecrets({ env: { ...env, url }, args, headers }));

test("there are over a hundred shapes of secret, and over a hundred ordinary values", () => {
  expect(new Set(planted(0).map(({ shape }) => shape)).size).toBeGreaterThan(120);
  expect(new Set(ORDINARY.map(mainValueOf)).size).toBeGreaterThan(100);
});

test.each([1, 2, 3])("with seed %i, each canary is hidden alone and in its setting", (seed) => {
  for (const { shape, server, canaries } of planted(seed)) {
    const stored = wrapped(server).passText([...textsOf(server), ...canaries].join("\n"));
    for (const canary of canaries) expect(stored, shape).not.toContain(canary);
  }
});

test("an ordinary value is neither hidden nor taken out of a config", () => {
  for (const server of ORDINARY) {
    const text = textsOf(server).join("\n");
    expect(wrapped(server).passText(text)).toBe(text);
    expect(adoptConfig(defineConfig({ servers: { server } }), process.cwd()).config.servers.server).toEqual(server);
  }
});

test("init leaves each canary out, and it is still known once its variable is set", () => {
  for (const { shape, server, canaries } of planted(4)) {
    const { config } = adoptConfig(defineConfig({ servers: { server } }), process.cwd());
    const [before, after] = [server, config.servers.server].map(textsOf);
    for (const [index, text] of after.entries()) {
      const [lead, name, tail] = text.split(/\$\{env:(\w+)\}/);
      if (name) vi.stubEnv(name, before[index].slice(lead.length, before[index].length - tail.length));
    }
    for (const canary of canaries) {
      expect(after.join(), shape).not.toContain(canary);
      expect(gateFor(config).passText(canary), shape).not.toContain(canary);
    }
    vi.unstubAllEnvs();
  }
});

test("servers that give all their settings away leave no canary in any file, and every ordinary value whole", async () => {
  const secret = planted(19);
  const canaries = secret.flatMap(({ canaries }) => canaries);
  const all = [...secret.map(({ server }) => server), ...ORDINARY];
  const mcpServers = Object.fromEntries(all.map((server, index) => [`s${index}`, server]));
  const leaked = [...secret.flatMap(({ server }) => textsOf(server)), ...canaries].join("\n");
  const ordinary = ORDINARY.flatMap(textsOf).join("\n");
  const given = writeFiles(scratch(), { "mcp.json": { mcpServers }, "leaked.txt": leaked, "ordinary.txt": ordinary });
  const fs = { command: process.execPath, args: [FILESYSTEM_SERVER, given, "${workdir}"] };
  const keep = RANDOM_IDS.flatMap(({ env }) => Object.keys(env));
  const cwd = writeFiles(scratch(), {
    "suite/reprise.yaml": { servers: { fs, ...mcpServers }, sandbox: { servers: ["fs"] }, redact: { keep } },
    "suite/tasks/leak.json": {
      task_id: "leak",
      prompt: "Work in ${workdir} today.",
      enabled_tools: ["fs.read_text_file", "fs.write_file"],
      checkpoints: [{ kind: "tool_effect", equivalence_set: [{ server_id: "fs", tool_name: "write_file" }] }],
    },
  });
  const agent = scriptedAgent({
    leak: [
      ...["ordinary.txt", "leaked.txt"].map((name) => ["fs__read_text_file", { path: join(given, name) }]),
      ["fs__write_file", { path: "@/copy.txt", content: leaked }],
      { say: leaked },
    ],
  });
  const printed = [];
  const command = async (code, ...args) => {
    printed.push(await reprise(args, { cwd }));
    expect(printed.at(-1).code, printed.at(-1).stderr).toBe(code);
  };
  await command(0, "init", "started", "--config", join(given, "mcp.json"));
  await command(0, "run", "suite", "--mode", "record", "-k", "1", "--agent", agent, "--out", "run", "--min-pass", "1");
  await command(0, "report", "run", "--format", "html", "--out", "report.html", "--save-baseline", "baseline.txt");
  await command(1, "pack", "suite", "--out", "suite.pack");
  const { "suite/reprise.yaml": _, ...recorded } = filesIn(cwd);
  await command(0, "redact", "suite");
  await command(0, "pack", "suite", "--out", "suite.pack");
  await command(0, "export", "jsonl", "suite", "--out", "suite.jsonl");

  const files = filesIn(cwd);
  const written = [recorded, files].flatMap(Object.values);
  const everything = [...written, takeApart(files["suite.pack"]).body, JSON.stringify(printed)].join();
  expect(canaries.filter((canary) => spellingsOf(canary).some((text) => everything.includes(text)))).toEqual([]);
  expect(files["suite.jsonl"].toString()).toMatch(/file:copy.txt.*MYSQL_PWD=\$\{secret:MYSQL_PWD\}/);
  const [read] = await shownCalls(join(cwd, "suite/suite.cassette"));
  expect(read.result.content[0].text).toBe(ordinary);
  for (const suite of ["started", "suite"]) {
    const servers = Object.values((await loadConfig(join(cwd, suite))).servers).slice(-ORDINARY.length);
    expect(servers.map(mainValueOf)).toEqual(ORDINARY.map(mainValueOf));
  }
});
