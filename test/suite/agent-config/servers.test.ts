import { homedir } from "node:os";
import { expect, test } from "vitest";
import { agentServers } from "../../../src/suite/agent-config/servers.ts";
import { CONFIGS } from "./configs.ts";

test.each(Object.entries(CONFIGS))("%s gives its servers in one shape", (name, text) => {
  const servers = agentServers(`/project/${name}`, text);
  expect(servers.fs).toMatchObject({ command: "npx", args: ["-y", "fs-server"] });
  const api = { url: "https://example.com/mcp", headers: { Authorization: "Bearer ${env:TOKEN}" } };
  expect(servers.api).toEqual(/\bapi\b/.test(text) ? api : undefined);
  for (const absent of ["off", "other", "extension"]) expect(servers).not.toHaveProperty(absent);
});

test("variables become Reprise's, and none is given its value", () => {
  const args = ["${workspaceFolder}/a", "${userHome}", "${PATH}", "${PATH:-x}", "${REPRISE_UNSET:-x}", "pa$sword"];
  const text = JSON.stringify({ servers: { a: { command: "a", args, cwd: "sub", env: { PORT: 80 } } } });
  expect(agentServers("/project/.vscode/mcp.json", text).a).toEqual({
    command: "a",
    args: ["/project/a", homedir(), "${env:PATH}", "${env:PATH}", "x", "pa$sword"],
    cwd: "/project/sub",
    env: { PORT: "80" },
  });
});

test("a bare $NAME is a variable for Gemini CLI alone, wherever its settings are", () => {
  const argsIn = (path, table) =>
    agentServers(path, `{ "${table}": { "a": { "command": "a", "args": ["$X"] } } }`).a.args;
  expect(argsIn("/home/Code/organized/.gemini/settings.json", "mcpServers")).toEqual(["${env:X}"]);
  expect(argsIn("/copy/settings.json", "context_servers")).toEqual(["$X"]);
});

test("a reprise.yaml is not taken for an agent's config", () => {
  expect(agentServers("mine.yaml", "servers: { a: { command: a } }")).toBeUndefined();
  expect(agentServers("mine.json", '{ "servers": { "a": { "command": "a" } }, "tools": {} }')).toBeUndefined();
  expect(agentServers("mine.yaml", "mcpServers: { a: { command: a } }")).toEqual({ a: { command: "a" } });
});
