import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { dialServer } from "../../../src/engine/dial-server.ts";
import { classify } from "../../../src/mcp/tools/effect.ts";
import { ruleFor } from "../../../src/mcp/tools/rules.ts";
import { loadConfig, rulesOf, writtenRules } from "../../../src/suite/config/config.ts";
import { gateFor } from "../../../src/suite/config/config-gate.ts";
import { configText } from "../../../src/suite/config/config-text.ts";
import { writeFiles } from "../../support/live-suite.ts";
import { scratch } from "../../support/paths.ts";

const FULL = `servers:
  fs:     { command: npx, args: [mcp-server-filesystem, "\${workdir}"], tags: [files] }
  db:     { command: npx, args: [some-sql-server, --port, 5432], env: { DB_PASSWORD: correct-horse-battery } }
  github: { url: "https://example.com/mcp", headers: { Authorization: "Bearer \${env:GH_VALUE}" } }
sandbox: { copy: world, setup: [./seed.sh], teardown: [./drop.sh], servers: [fs, db] }
shared_state: [[fs, db]]
tools:
  fs.read_file:  { same_as: read_text_file }
  fs.read_text_file: { paths: [path] }
  fs.create_directory: { commutes: true }
  db.execute:    { effect: { read_if: { sql: { regex: "(?i)^select" } } } }
redact: { env: [PIN], patterns: ["(?i)acct-\\\\d+"] }
`;

function load(text: string, name = "reprise.yaml") {
  const dir = scratch();
  writeFiles(dir, { [name]: text });
  return loadConfig(join(dir, name));
}

afterEach(() => vi.unstubAllEnvs());

test("the rules survive being stored in a take, and the config being written again", async () => {
  const config = await load(FULL);
  expect({ ...(await load(configText(config))), path: config.path, dir: config.dir }).toEqual(config);
  expect(config.servers.db.args.at(-1)).toBe("5432");
  const rules = rulesOf(JSON.parse(JSON.stringify(writtenRules(config))));
  expect(ruleFor(rules, "fs", "read_file")).toEqual({ sameAs: "read_text_file", paths: ["path"] });
  const effectOf = (sql) => classify("execute", undefined, ruleFor(rules, "db", "execute"), { sql }).effect;
  expect(
    ["SELECT 1", "drop table t", undefined, ["select 1", "select 2"], ["select 1", "drop table t"]].map(effectOf),
  ).toEqual(["read", "write", "write", "read", "write"]);
});

test.each([
  ["servers:\n  fs:\n    comand: npx\n", /:3: servers\.fs\.comand: unknown key. Did you mean "command"/],
  ["servers:\n  fs:\n    command: npx\n    args: a b\n", /:4: servers\.fs\.args: must be a list/],
  ["servers:\n  fs:\n    args: [a]\n", /:[23]: servers\.fs\.command: missing/],
  [
    "servers:\n  fs:\n    url: http://localhost\n    command: npx\n",
    /:4: servers\.fs\.command: is only for a server with no url/,
  ],
  ["servers:\n  fs:\n    url: localhost:80\n", /:3: servers\.fs\.url: must start with http/],
  ["servers:\n  a__b: { command: x }\n", /:2: servers\.a__b: a server's name/],
  [
    "servers:\n  files: { command: x }\nsandbox:\n  servers: [file]\n",
    /:4: sandbox\.servers\[0\]: there is no server "file". Did you mean "files"/,
  ],
  [
    "servers:\n  fs: { command: x }\nshared_state:\n  - [fs, postgres]\n",
    /:4: shared_state\[0\]\[1\]: there is no server/,
  ],
  ["tools:\n  write_file: { effect: write }\n", /:2: tools\.write_file: must be SERVER\.TOOL/],
  ["tools:\n  fs.a:\n    effect: reed\n", /:3: tools.*effect: .*read/],
  ["tools:\n  fs.a:\n    effect: { read_if: {} }\n", /:3: tools.*read_if: names no argument/],
  ["tools:\n  fs.a:\n    effect:\n      read_if: { sql: { regex: '(' } }\n", /:4: tools.*read_if\.sql\.regex: /],
  ["sandbox:\n  setup: ./seed.sh\n", /:2: sandbox\.setup: must be a list/],
  ["redact:\n  patterns: ['[a']\n", /:2: redact\.patterns\[0\]: Invalid regular expression/],
  ["format: 2\n", /:1: format: .*newer Reprise/],
  ["servers:\n  fs: { command: x\ntools: {}\n", /:[23]: /],
])("a bad config names the file, line and field: %j", async (text, expected) => {
  await expect(load(text)).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(new RegExp(`reprise\\.yaml${expected.source}`)),
  });
});

test("only the servers of an agent's config are read", async () => {
  const text = JSON.stringify({ theme: "dark", mcpServers: { fs: { command: "npx", args: ["x"], autoApprove: [] } } });
  expect((await load(text, "settings.json")).servers).toMatchObject({ fs: { command: "npx", args: ["x"] } });
});

test("a variable is needed only to dial the server that uses it", async () => {
  const config = await load(FULL);
  await expect(dialServer(config, "github")).rejects.toThrow(
    /"github" .* uses \$\{env:GH_VALUE\}, but GH_VALUE is not set/,
  );
  await expect(dialServer(config, "db")).resolves.toBeDefined();
  await expect(dialServer(config, "constructor")).rejects.toThrow(/has no server/);
});

test("the gate knows every server's secrets, and those that the config declares", async () => {
  vi.stubEnv("GH_VALUE", "a-long-bearer-value");
  vi.stubEnv("PIN", "4711");
  const hidden = gateFor(await load(FULL)).passText("a-long-bearer-value correct-horse-battery 4711 ACCT-12");
  expect(hidden).toBe("${secret:authorization} ${secret:DB_PASSWORD} ${secret:PIN} ${secret:pattern#1}");
});
