import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { discover } from "../../../src/authoring/discover/discover.ts";
import { loadConfig } from "../../../src/suite/config/config.ts";
import { jsonLines, reprise } from "../../support/cli.ts";
import { MEMORY_SERVER, scratch } from "../../support/paths.ts";

const npm = (fields = {}) => ({
  registryType: "npm",
  identifier: "@example/notes",
  version: "1.2.3",
  transport: { type: "stdio" },
  ...fields,
});
const listed = (name, fields, official = {}) => ({
  server: { name: `com.example/${name}`, description: "Keeps notes", version: "1.0.0", ...fields },
  _meta: { "io.modelcontextprotocol.registry/official": { status: "active", isLatest: true, ...official } },
});
const KEY = { name: "NOTES_KEY", isRequired: true, isSecret: true };

/** A registry on loopback that gives two listings a page. `troubles` are its first answers. */
async function registryOf(items, troubles: [number, string?][] = []) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    const start = Number(new URL(request.url, "http://127.0.0.1").searchParams.get("cursor")?.split(" & ")[1] ?? 0);
    const page = {
      servers: items.slice(start, start + 2),
      metadata: { nextCursor: start + 2 < items.length ? `at & ${start + 2}` : null },
    };
    const [status, body] = troubles.shift() ?? [200, JSON.stringify(page)];
    response.writeHead(status, { "retry-after": "0" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const registry = `http://127.0.0.1:${server.address().port}`;
  return {
    registry,
    asked,
    search: (options = {}) => discover({ registry, words: [], credentials: true, limit: 50, ...options }),
  };
}

test("pages through the registry and filters by words, status and credentials", async () => {
  const { search, asked } = await registryOf(
    [
      listed("notes-mcp", { packages: [npm()] }),
      listed("malware", { packages: [npm()] }, { status: "deleted" }),
      listed("old", { packages: [npm()] }, { isLatest: false }),
      listed("weather", { description: "Rain", packages: [npm()] }),
      listed("keyed", { packages: [npm({ environmentVariables: [KEY] })] }),
      { server: 7 },
      listed("mcp-server-notes", { packages: [npm({ environmentVariables: [KEY] }), npm({ identifier: "free" })] }),
    ],
    [[429], [503]],
  );
  const { found, skipped } = await search({ words: ["NOTES", "keeps"], credentials: false });
  expect(found.map(({ name, server }) => [name, ...server.args])).toEqual([
    ["notes", "-y", "@example/notes@1.2.3"],
    ["notes-2", "-y", "free@1.2.3"],
  ]);
  expect(skipped).toEqual({ credentials: 1, unreadable: 1, unpinned: 0 });
  expect([asked[0], asked.length]).toEqual(["/v0.1/servers?limit=100&version=latest", 6]);
  expect(await search({ limit: 1 })).toMatchObject({ more: true, found: [{ id: "com.example/notes-mcp" }] });
});

test.each([
  [
    {
      packages: [
        npm({
          registryType: "pypi",
          identifier: "notes",
          runtimeHint: "sh",
          runtimeArguments: [{ type: "positional", value: "-c" }],
        }),
      ],
    },
    { command: "uvx", args: ["notes==1.2.3"] },
  ],
  [
    {
      packages: [
        npm({
          registryType: "oci",
          identifier: "ghcr.io/example/notes:2.0",
          environmentVariables: [KEY, { name: "DEBUG" }],
        }),
      ],
    },
    {
      command: "docker",
      args: ["run", "-i", "--rm", "-e", "NOTES_KEY", "ghcr.io/example/notes:2.0"],
      env: { NOTES_KEY: "${env:NOTES_KEY}" },
    },
  ],
  [
    {
      packages: [
        npm({
          packageArguments: [
            { type: "named", name: "--mode", value: "{m}", variables: { m: { default: "ro" } } },
            { type: "positional", valueHint: "data-dir", isRequired: true },
          ],
        }),
      ],
    },
    { args: ["-y", "@example/notes@1.2.3", "--mode", "ro", "${env:DATA_DIR}"] },
  ],
  [
    {
      remotes: [
        {
          type: "sse",
          url: "https://notes.example/sse",
          headers: [{ name: "Authorization", value: "Bearer {api_key}" }],
        },
      ],
    },
    { url: "https://notes.example/sse", transport: "sse", headers: { Authorization: "Bearer ${env:API_KEY}" } },
  ],
])("writes a pinned entry for listing %#", async (fields, server) => {
  expect((await (await registryOf([listed("notes", fields)])).search()).found).toMatchObject([{ server }]);
});

test("leaves out what is not pinned, or would take liberties", async () => {
  const packages = [
    npm({ version: "latest" }),
    npm({ version: "^1.0.0" }),
    npm({ identifier: "--call=x" }),
    npm({ registryBaseUrl: "https://packages.example" }),
    npm({ registryType: "oci", identifier: "example/notes:latest" }),
    npm({ packageArguments: [{ type: "positional", value: "${env:HOME}" }] }),
  ];
  const remotes = ["http://notes.example/mcp", "https://127.0.0.1/mcp", "https://localhost/mcp"].map((url) => ({
    type: "streamable-http",
    url,
  }));
  expect(await (await registryOf([listed("notes", { packages, remotes })])).search()).toMatchObject({
    found: [],
    skipped: { unpinned: 1 },
  });
});

test.each([
  [[[404]], /HTTP 404/],
  [Array(4).fill([500]), /HTTP 500/],
  [[[200, "<html>"]], /did not answer with a list/],
  [Array(2).fill([200, '{"servers":[],"metadata":{"nextCursor":"a"}}']), /same page twice/],
])("a registry that answers %j is a set-up error", async (troubles, message) => {
  await expect((await registryOf([], troubles)).search()).rejects.toMatchObject({
    exitCode: 4,
    message: expect.stringMatching(message),
  });
});

test("only --vet starts a server, after a warning and with a clean environment", async () => {
  const { registry } = await registryOf([
    listed("notes", { packages: [npm()] }),
    listed("broken", { packages: [npm({ identifier: "broken" })] }),
    listed("keyed", { packages: [npm({ environmentVariables: [KEY] })] }),
  ]);
  const bin = scratch();
  const [seen, out] = [join(bin, "environment"), join(bin, "reprise.yaml")];
  // Stands in for npx, so that nothing is downloaded: it starts the real memory server.
  const npx = `#!/bin/sh\nexport -p >> "${seen}"\n[ "$2" = broken@1.2.3 ] && exit 3\nMEMORY_FILE_PATH="$HOME/m" exec "${process.execPath}" "${MEMORY_SERVER}"\n`;
  writeFileSync(join(bin, "npx"), npx, { mode: 0o755 });
  const env = { PATH: `${bin}:/bin`, NOTES_KEY: "private-value", HTTPS_PROXY: "http://me:private@127.0.0.1:1" };
  const command = ["discover", "--registry", registry];
  expect(await reprise(command, { env })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/keyed .* needs NOTES_KEY/),
  });
  expect(existsSync(seen)).toBe(false);

  const { stdout, stderr } = await reprise([...command, "--vet", "--json", "--out", out], { env });
  expect(stderr).toMatch(/^reprise: --vet downloads and runs third-party code/);
  const [notes, broken, keyed] = jsonLines(stdout).map(({ vetting }) => vetting);
  expect(notes).toMatchObject({
    dynamism: "stateful_write",
    tools: expect.arrayContaining([{ name: "read_graph", effect: "read" }]),
  });
  expect([broken.error, keyed]).toEqual([expect.stringContaining("code 3"), undefined]);
  expect(readFileSync(seen, "utf8")).toMatch(/HOME=.*reprise-vet-/);
  expect(readFileSync(seen, "utf8")).not.toContain("private");
  expect(Object.keys((await loadConfig(out)).servers)).toEqual(["notes", "keyed"]);
  expect(await reprise([...command, "--out", out])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not overwritten"),
  });
});

test("words in one argument count apart, and the registry's URL may name its version", async () => {
  const { search, registry, asked } = await registryOf([listed("a", { packages: [npm()] })]);
  for (const path of ["/", "/v0", "/v0/servers", "/v0.1/", "/mirror"])
    expect((await search({ registry: registry + path, words: ["notes keeps"] })).found).toHaveLength(1);
  expect(asked.map((url) => url.split("/servers?")[0])).toEqual(["/v0.1", "/v0", "/v0", "/v0.1", "/mirror/v0.1"]);
});
