import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { protectedServer } from "../../mcp/auth/protected-server.ts";
import { reprise, shownCalls } from "../../support/cli.ts";
import { FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";

const TOKEN = "static-token-0123456789";

/** Starts a config's servers as a desktop app does: elsewhere, with a bare PATH, expanding its own variables. */
async function askBoth(config, file) {
  const { mcpServers } = JSON.parse(readFileSync(config, "utf8").replaceAll("${env:TOKEN}", TOKEN));
  const clients = {};
  for (const [name, { command, args, env }] of Object.entries(mcpServers)) {
    expect(args.join()).not.toContain(TOKEN);
    const bare = { ...env, PATH: "/nonexistent", HOME: scratch() };
    clients[name] = new Client({ name: "desktop-app", version: "1.0.0" });
    await clients[name].connect(new StdioClientTransport({ command, args, env: bare, cwd: "/", stderr: "ignore" }));
  }
  const read = await clients.fs.callTool({ name: "read_text_file", arguments: { path: file } });
  const token = await clients.api.callTool({ name: "get_token" });
  await Promise.all(Object.values(clients).map((client) => client.close()));
  return [read, token].map(({ content }) => content[0].text);
}

test("a wrapped config records a local and a remote server, replays them, and is restored", async () => {
  const remote = await protectedServer();
  onTestFinished(remote.close);
  remote.issuer.access = TOKEN;
  const cwd = scratch();
  const [config, file] = [join(cwd, "mcp.json"), join(cwd, "note.txt")];
  const fs = { command: "node", args: [FILESYSTEM_SERVER, cwd] };
  const api = { type: "http", url: remote.url, headers: { Authorization: "Bearer ${env:TOKEN}" } };
  const original = JSON.stringify({ mcpServers: { fs, api } }, null, 2);
  writeFileSync(config, original);
  writeFileSync(file, "recorded");
  const wrap = (mode) => reprise(["wrap", "mcp.json", "--mode", mode, "--cassette", "a.cassette"], { cwd });

  expect(await wrap("record")).toMatchObject({ code: 0, stdout: "" });
  expect(await askBoth(config, file)).toEqual(["recorded", TOKEN]);
  expect(JSON.stringify(await shownCalls(join(cwd, "a.cassette")))).not.toContain(TOKEN);

  remote.close();
  writeFileSync(file, "changed since");
  await wrap("replay");
  expect(await askBoth(config, file)).toEqual(["recorded", expect.stringMatching(/^\$\{secret:/)]);
  const served = await shownCalls(join(cwd, "a.log.cassette"));
  expect(served.map(({ server, served }) => `${server} ${served}`)).toEqual(["fs exact", "api exact"]);
  expect(served[0].take).toBe(served[1].take);

  expect((await reprise(["unwrap", config])).code).toBe(0);
  expect(readFileSync(config, "utf8")).toBe(original);
});
