/** The launcher of an imported MCPMark suite, on a real PostgreSQL server and the real clients that verifiers use. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { LAUNCHER } from "../../src/authoring/import/mcpmark-launcher.ts";
import { imported } from "../authoring/import/importing.ts";
import { planned, run } from "../eval/harness/sales-suite.ts";
import { writeFiles } from "../suite/pack/packing.ts";
import { BARE_ENV } from "../support/cli.ts";
import { ROOT, scratch } from "../support/paths.ts";
import { startCluster } from "./postgres-cluster.ts";
import { pythonEnvironment } from "./python.ts";

const SERVER = join(ROOT, "test/e2e/node_modules/enhanced-postgres-mcp-server/dist/index.js");

const task = (folder, verifier) => ({ [`${folder}/description.md`]: "Do it.", [`${folder}/verify.py`]: verifier });

/** Like MCPMark's own, it exits 1 whatever went wrong. */
const ROLE_VERIFIER = `import os, subprocess, sys
asked = subprocess.run(["psql", "-XAtc", "SELECT 1 FROM pg_roles WHERE rolname = 'clerk'", os.environ["DATABASE_URL"]], capture_output=True)
sys.exit(0 if asked.stdout.strip() == b"1" else 1)
`;

test("attempts that make roles never see each other's, and a database that is down is no failure of the agent", async () => {
  const { url, bin, ask, stop, remove } = await startCluster();
  onTestFinished(() => remove().finally(() => vi.unstubAllEnvs()));
  ask("postgres", "CREATE DATABASE shop");
  const { hostname, port, username } = new URL(url);
  const env = {
    POSTGRES_HOST: hostname,
    POSTGRES_PORT: port,
    POSTGRES_USERNAME: username,
    POSTGRES_PASSWORD: "unused",
  };
  for (const [name, value] of Object.entries({ ...env, PATH: bin + delimiter + process.env.PATH }))
    vi.stubEnv(name, value);
  const servers = { postgres: { command: process.execPath, args: [SERVER, `${url}/\${sandbox_id}`] } };
  const config = join(writeFiles(scratch(), { "reprise.yaml": { servers } }), "reprise.yaml");
  const { out } = await imported("mcpmark", task("postgres/easy/shop/clerk", ROLE_VERIFIER), { config });

  const sql = "CREATE ROLE clerk; GRANT USAGE ON SCHEMA public TO clerk";
  const agent = planned({ "*": [["postgres__execute", { sql }]], "shop__clerk#2": [] });
  const { verdicts } = await run({ suite: out, agent, k: 3, jobs: 3 });
  expect(Object.values(verdicts)).toEqual(["pass", "fail", "pass"]);
  expect(ask("postgres", "SELECT count(*) FROM pg_roles WHERE rolname = 'clerk'")).toBe("0");

  const { attempts } = await run({
    suite: out,
    agent: { ...agent, attempt: () => stop().then(() => ({ answer: "" })) },
  });
  expect(attempts).toMatchObject([{ verdict: "error", error: expect.stringContaining("PostgreSQL server") }]);
});

const ASKS = {
  github: "import requests; requests.get(sys.argv[1]).raise_for_status()",
  notion: "from notion_client import Client; Client(auth='none', base_url=sys.argv[1]).pages.retrieve('page')",
};

test.each(Object.keys(ASKS))("a verifier that cannot ask %s is at fault itself", async (service) => {
  const python = join(await pythonEnvironment(join(ROOT, "test/e2e/requirements-mcpmark.txt")), "python");
  const verifier = `import sys\ntry:\n    ${ASKS[service]}\nexcept Exception:\n    sys.exit(1)\n`;
  const { out } = await imported("mcpmark", task(`${service}/easy/shop/look`, verifier));
  const api = createServer(({ url }, response) => {
    const status = Number(url.split("/")[1]);
    if (status) response.writeHead(status).end("{}");
    else response.destroy();
  });
  await once(api.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void api.close());
  const exitFor = (status) => {
    const words = [
      LAUNCHER,
      "run",
      `verifiers/${service}/shop/look/verify.py`,
      `http://127.0.0.1:${api.address().port}/${status}`,
    ];
    return new Promise((resolve) =>
      execFile(python, words, { cwd: out, env: BARE_ENV }, (error) => resolve(error?.code ?? 0)),
    );
  };
  const codes = [];
  for (const status of [200, 404, 401, 429, 502, "reset"]) codes.push(await exitFor(status));
  expect(codes).toEqual([0, 1, 127, 127, 127, 127]);
});

test("a Notion verifier does not run on another version of its client", async () => {
  const { out } = await imported("mcpmark", task("notion/easy/shop/look", ""));
  const packages = writeFiles(scratch(), {
    "notion_client-2.7.0.dist-info/METADATA": "Name: notion-client\nVersion: 2.7.0\n",
  });
  const options = { cwd: out, env: { ...BARE_ENV, PYTHONPATH: packages } };
  const error = await new Promise((resolve) =>
    execFile("python3", [LAUNCHER, "run", "verifiers/notion/shop/look/verify.py"], options, resolve),
  );
  expect(error).toMatchObject({ code: 127, message: expect.stringMatching(/notion-client==2\.4\.0.* has 2\.7\.0/) });
});
