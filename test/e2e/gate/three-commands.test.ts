import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { writeFiles } from "../../support/live-suite.ts";
import { FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { installTarball } from "../installation.ts";
import { pythonProject, shell } from "./project.ts";
import { tracker } from "./tracker.ts";

const AGENT = '--agent "python agent.py {mcp_url} {prompt}"';
const PROMPT = "Mark order 1003 as refunded, note its total in 1003.txt, and open a billing ticket for it.";
const SHOP = `CREATE TABLE orders (id INTEGER PRIMARY KEY, total INTEGER, status TEXT);
  INSERT INTO orders VALUES (1001, 120, 'paid'), (1002, 75, 'paid'), (1003, 240, 'paid');`;

const folder = scratch();
let env;
const sh = (script, more = {}) => shell(script, folder, { ...env, ...more });
const run = (WAY, flags) => sh(`reprise run my-suite ${AGENT} ${flags} -k 1 --fresh --out run`, { WAY });

async function succeed(script, more?) {
  const { code, output } = await sh(script, more);
  if (code !== 0) throw new Error(`${script}\n${output}`);
  return output;
}

let remote;
let captured;

beforeAll(async () => {
  writeFiles(folder, { "package.json": "{}", "data/notes/README.txt": "One file for each refund.\n" });
  [env] = await Promise.all([pythonProject(folder), installTarball(folder)]);
  for (const name of ["agent.py", "test_frameworks.py"]) cpSync(new URL(name, import.meta.url), join(folder, name));
  await succeed(`python -c 'import os, sqlite3; sqlite3.connect("data/shop.db").executescript(os.environ["SHOP"])'`, {
    SHOP,
  });
  remote = await tracker();
  const mcpServers = {
    fs: { command: "node", args: [FILESYSTEM_SERVER, "./data/notes"] },
    db: { command: "mcp-server-sqlite", args: ["--db-path", join(folder, "data/shop.db")] },
    tracker: { type: "http", url: remote.url },
  };
  writeFiles(folder, { ".mcp.json": JSON.stringify({ mcpServers }) });
  try {
    captured = await succeed(`reprise init my-suite --config .mcp.json --copy ./data
      reprise capture my-suite --id refund --prompt "${PROMPT}" ${AGENT}
      reprise capture my-suite --id total --prompt "What is the total of order 1002?" ${AGENT}`);
  } finally {
    await remote.close();
  }
});

test("capture names the server that it cannot reset, writes there once, and leaves the real data alone", async () => {
  expect(captured).toMatch(/cannot be reset.*: tracker\./);
  expect(remote.tickets).toHaveLength(2);
  expect((await sh("diff -r data my-suite/world && ls data/notes")).output).toBe("README.txt\n");
});

test.each([
  ["same", 0, /100\.0%/],
  ["variant", 0, /100\.0%/],
  ["wrong-value", 1, /refund: fail.*cancelled/],
  ["wrong-queue", 1, /refund: fail.*shipping/],
  ["extra-write", 1, /refund: fail.*orders\/1001/],
  ["extra-ticket", 1, /refund: fail.*create_ticket/],
  ["crash", 4, /refund: error.*the model's key is missing/],
])("with the remote server gone, the gate for the %s agent exits with %i", async (way, code, cause) => {
  const { code: exit, output } = await run(way, "--min-pass 1 --task refund");
  expect([exit, output]).toEqual([code, expect.stringMatching(cause)]);
});

test("with one task failing in the baseline, the gate is red only when another is lost", async () => {
  await run("wrong-answer", "");
  await succeed("reprise report run --save-baseline baseline.txt");
  expect(readFileSync(join(folder, "baseline.txt"), "utf8")).toContain("refund: solved\ntotal: failed\n");
  const gate = (way) => run(way, "--baseline baseline.txt --fail-on-regression");
  expect(await gate("wrong-answer,variant")).toMatchObject({ code: 0 });
  expect(await gate("wrong-value")).toMatchObject({
    code: 1,
    output: expect.stringMatching(/^.*\n +Regressed: refund/),
  });
});

test("pytest drives it with the official client, OpenAI Agents, LangChain and Pydantic AI", async () => {
  const calls = [
    ["write_query", { query: "UPDATE orders SET status = 'refunded' WHERE total = 240" }],
    ["write_file", { path: "1003.txt", content: "240" }],
    ["create_ticket", { order: 1003, queue: "billing", title: "Refund for order 1003" }],
  ];
  const model = await scriptedModel(({ tools, turn }) => {
    const [tool, args] = calls[turn] ?? [];
    return tool ? { calls: [{ name: tools.find((name) => name.endsWith(tool)), arguments: args }] } : "ANSWER: done";
  });
  const quiet = { OPENAI_AGENTS_DISABLE_TRACING: "1", LANGSMITH_TRACING: "false", FASTMCP_CHECK_FOR_UPDATES: "off" };
  const { output } = await sh("pytest --reprise-suite my-suite -n 2 test_frameworks.py", {
    ...quiet,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: model.key,
  });
  await model.close();
  expect([output, model.faults, model.requests.length]).toEqual([expect.stringContaining("= 4 passed"), [], 12]);
});
