import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeAtomically } from "../../../src/base/files/write-atomically.ts";
import { openConfigFile } from "../../../src/suite/agent-config/config-file.ts";
import { serverEntriesOf, wordsOf } from "../../../src/suite/agent-config/server-entries.ts";
import { agentServers } from "../../../src/suite/agent-config/servers.ts";
import { unwrapFile, wrapFile } from "../../../src/suite/agent-config/wrap-file.ts";
import { BIN, scratch } from "../../support/paths.ts";
import { CONFIGS } from "./configs.ts";

const RECORD = { mode: "record", cassette: "/data/a.cassette" } as const;
const REPLAY = { ...RECORD, mode: "replay" } as const;

function saved(name, content = CONFIGS[name]) {
  const path = join(scratch(), name);
  writeAtomically(path, content);
  const text = () => readFileSync(path, "utf8");
  const value = () => openConfigFile(path, readFileSync(path)).syntax.parse(text());
  return { path, text, value, edit: (from, to) => writeFileSync(path, text().replace(from, to)) };
}

describe.each(Object.keys(CONFIGS))("%s", (name) => {
  const original = CONFIGS[name];

  test("every server keeps its name and starts Reprise by absolute paths, with no credential in an argument", () => {
    const config = saved(name);
    const names = serverEntriesOf(config.value()).map((site) => site.name);
    wrapFile(config.path, RECORD);
    const sites = serverEntriesOf(config.value());
    expect(sites.map((site) => site.name)).toEqual(names);
    for (const site of sites.filter((site) => site.name !== "extension")) {
      const words = wordsOf(site);
      expect(words.slice(0, 6)).toEqual([process.execPath, BIN, "record", RECORD.cassette, "--server", site.server]);
      expect(Object.keys(site.fields).join()).not.toMatch(/url|headers|oauth|bearer/i);
      // Codex expands nothing, so only there can an argument name a variable.
      expect(words.join(" ")).not.toMatch(name.endsWith(".toml") ? /literal-key|https/ : /\$|\{env|https/);
    }
    expect(wordsOf(sites.find((site) => site.name === "fs")).slice(-4)).toEqual(["--", "npx", "-y", "fs-server"]);
  });

  test("comments and variables survive", () => {
    const config = saved(name);
    wrapFile(config.path, RECORD);
    for (const [kept] of original.matchAll(/(?<=^|\s)(?:\/\/|#) .*|\/\*.*\*\/|\$\{[^}]*\}|\{env:\w+\}|\$\w+/g)) {
      expect(config.text()).toContain(kept);
    }
    expect(agentServers(config.path, config.text())).toEqual(agentServers(config.path, original));
  });

  test("wrapping again changes only the mode", () => {
    const [once, twice] = [saved(name), saved(name)];
    wrapFile(once.path, REPLAY);
    for (const options of [RECORD, RECORD, REPLAY]) wrapFile(twice.path, options);
    expect(twice.text()).toBe(once.text());
    expect(once.text()).toContain('"--log", "/data/a.log.cassette"');
  });

  test.each([
    ["as it is", Buffer.from(original)],
    ["with a byte order mark and CRLF", Buffer.from(`\ufeff${original.replaceAll("\n", "\r\n")}`)],
    ["as UTF-16", Buffer.from(`\ufeff${original}`, "utf16le")],
  ])("saved %s, it is restored byte for byte", (_how, bytes) => {
    const { path } = saved(name, bytes);
    wrapFile(path, RECORD);
    wrapFile(path, REPLAY);
    expect(readFileSync(path).equals(bytes)).toBe(false);
    unwrapFile(path);
    expect(readFileSync(path).toString("latin1")).toBe(bytes.toString("latin1"));
  });

  test("an edit to a wrapped server is kept", () => {
    const config = saved(name);
    wrapFile(config.path, RECORD);
    config.edit(/fs-server|example\.com/g, "edited-$&");
    unwrapFile(config.path);
    const expected = original.replace(/fs-server|example\.com/g, "edited-$&");
    expect(agentServers(config.path, config.text())).toEqual(agentServers(config.path, expected));
    expect(config.text()).not.toMatch(/reprise/i);
  });
});

test("an edit elsewhere is kept, and the rest is restored byte for byte", () => {
  const config = saved(".vscode/mcp.json");
  const addition = ['"servers": {', '"servers": {\n    "new": { "command": "new" }, // added later'];
  wrapFile(config.path, RECORD);
  config.edit(...addition);
  unwrapFile(config.path);
  expect(config.text()).toBe(CONFIGS[".vscode/mcp.json"].replace(...addition));
});

test("a config that its agent has written out again is still unwrapped", () => {
  const config = saved(".gemini/settings.json");
  wrapFile(config.path, REPLAY);
  writeFileSync(config.path, JSON.stringify(config.value(), null, 4));
  unwrapFile(config.path);
  expect(config.value()).toEqual(JSON.parse(CONFIGS[".gemini/settings.json"]));
});

test("a remote server becomes a local one in its agent's own words", () => {
  const [opencode, codex] = [saved("opencode.jsonc"), saved(".codex/config.toml")];
  for (const { path } of [opencode, codex]) wrapFile(path, RECORD);
  expect(opencode.value().mcp.api).toMatchObject({
    type: "local",
    environment: { REPRISE_URL: "https://example.com/mcp", REPRISE_HEADER_1_AUTHORIZATION: "Bearer {env:TOKEN}" },
  });
  expect(opencode.value().mcp.api.environment.REPRISE_WRAPPED).not.toContain("{env:");
  expect(codex.value().mcp_servers.api.env_vars).toEqual(["TOKEN"]);
  expect(codex.value().mcp_servers.api.args).toContain("Authorization: Bearer ${env:TOKEN}");
});

test("--take, --world and --rules reach the command, before the server's own words", () => {
  const config = saved("opencode.json");
  wrapFile(config.path, { ...RECORD, take: "t", world: "w", rules: "/data/reprise.yaml" });
  expect(config.value().mcp.servers.fs.command.slice(6, 13).join(" ")).toBe(
    "--take t --config /data/reprise.yaml --world w --",
  );
});

test("--out leaves the original alone, and the copy is no more readable", () => {
  const config = saved("opencode.json");
  writeAtomically(config.path, config.text(), { mode: 0o600 });
  const out = join(scratch(), "copy.json");
  wrapFile(config.path, { ...RECORD, out });
  expect(config.text()).toBe(CONFIGS["opencode.json"]);
  expect(statSync(out).mode & 0o777).toBe(0o600);
  unwrapFile(out);
  expect(readFileSync(out, "utf8")).toBe(config.text());
});

test("names that a cassette cannot hold get distinct ones that it can", () => {
  const servers = Object.fromEntries(["a.b", "a-b", "a__b", "-c"].map((name) => [name, { command: "x" }]));
  const config = saved("mcp.json", JSON.stringify({ mcpServers: servers }));
  expect(wrapFile(config.path, RECORD)).toContain('In the cassette, "a.b" is "a-b-2".');
  expect(serverEntriesOf(config.value()).map(({ server }) => server)).toEqual(["a-b-2", "a-b", "a_b", "-c"]);
  expect(config.text()).toContain('"--server=-c"');
});

test.each([
  ["mcp.json", '{ "mcpServers": { "a": { "command": "x" }', RECORD, "mcp.json:1: not valid JSON"],
  ["config.toml", "[mcp_servers.a]\ncommand = x", RECORD, "config.toml:2: not valid TOML"],
  ["mcp.json", "", RECORD, "has no server to wrap"],
  [
    "mcp.json",
    '{"mcpServers": {"a": {"command": "reprise", "args": ["replay", "x"]}}}',
    RECORD,
    "already runs Reprise",
  ],
  ["reprise.yaml", "servers: {}", RECORD, "reprise serve"],
  ["opencode.json", undefined, { ...REPLAY, log: REPLAY.cassette }, "another file"],
])("%s, mistake %#, is refused and nothing is written", (name, content, options, message) => {
  const config = saved(name, content);
  const before = config.text();
  expect(() => wrapFile(config.path, options)).toThrow(message);
  expect(config.text()).toBe(before);
});

test("unwrap leaves a plain config alone, and refuses a note from a later version", () => {
  const config = saved(".cursor/mcp.json");
  expect(unwrapFile(config.path)).toContain("is not wrapped");
  wrapFile(config.path, RECORD);
  config.edit('\\"version\\":1', '\\"version\\":2');
  expect(() => unwrapFile(config.path)).toThrow("newer Reprise");
});

test.each([
  ["record", "--world", "--log"],
  ["replay", "--log", "--world"],
])("--mode %s takes %s, and passes over %s with a remark", (mode, used, unused) => {
  const config = saved(".cursor/mcp.json");
  const remarks = wrapFile(config.path, { ...RECORD, mode, log: "/data/log.cassette", world: "seeded" });
  expect(remarks).toContainEqual(expect.stringContaining(`${unused} is unused`));
  expect([config.text().includes(used), config.text().includes(unused)]).toEqual([true, false]);
});

test.each([
  [".mcp.json", { type: "http", url: "https://mcp.test", headersHelper: "./token.sh" }, "headersHelper"],
  ["settings.json", { httpUrl: "https://mcp.test", authProviderType: "google_credentials" }, "authProviderType"],
  ["config.toml", 'url = "https://mcp.test"\nhttp_headers_helper = "./token.sh"\n', "http_headers_helper"],
])("in %s, a server whose credentials the agent makes is left live to record, and not to replay", (name, api, key) => {
  const toml = `[mcp_servers.fs]\ncommand = "fs"\n[mcp_servers.api]\n${api}`;
  const original = name.endsWith("toml") ? toml : JSON.stringify({ mcpServers: { fs: { command: "fs" }, api } });
  const config = saved(name, original);
  const fields = () => serverEntriesOf(config.value())[1].fields;
  const before = fields();
  wrapFile(config.path, REPLAY);
  expect([fields().command, key in fields()]).toEqual([process.execPath, false]);
  expect(wrapFile(config.path, RECORD)[0]).toContain(`Left "api" alone: its credentials come from ${key}`);
  expect(fields()).toEqual(before);
  unwrapFile(config.path);
  expect(config.text()).toBe(original);
});

test("a server that the agent signs in to is wrapped, with a word on the login", () => {
  const api = { httpUrl: "https://mcp.test", authProviderType: "dynamic_discovery", oauth: { clientId: "mine" } };
  const { path } = saved("settings.json", JSON.stringify({ mcpServers: { api } }));
  expect(wrapFile(path, RECORD).join()).toMatch(/reprise login.*now records api/);
});

test.each(["wrap", "unwrap"])("the copy of the config that a killed wrap left is cleared by the next %s", (next) => {
  const { path, text } = saved("claude_desktop_config.json");
  const wrap = [BIN, "wrap", path, "--mode", "record", "--cassette", RECORD.cassette];
  const dying = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
    fs.renameSync = () => process.kill(process.pid, "SIGKILL"); syncBuiltinESMExports();`;
  spawnSync(process.execPath, ["--import", `data:text/javascript,${encodeURIComponent(dying)}`, ...wrap]);
  expect([readdirSync(dirname(path)).length, text()]).toEqual([2, CONFIGS["claude_desktop_config.json"]]);
  spawnSync(process.execPath, next === "wrap" ? wrap : [BIN, "unwrap", path]);
  expect(readdirSync(dirname(path))).toEqual(["claude_desktop_config.json"]);
});
