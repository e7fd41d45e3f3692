import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { mapStrings } from "../../../src/base/json/json.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { run, writeTask } from "../../eval/harness/sales-suite.ts";
import { FILESYSTEM_SERVER, ROOT, scratch } from "../../support/paths.ts";
import { pythonEnvironment } from "../python.ts";

const LEDGER = "# Refunds\n\n- Order 0987: 42 (broken lid)\n- Order 0991: 18 (late)\n";
const ORDERS = `CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, total INTEGER, status TEXT, placed TEXT);
  INSERT INTO orders VALUES (1002, 'Boris Tan', 75, 'shipped', '2026-03-09'), (1003, 'Cleo Marsh', 310, 'paid', '2026-03-21'),
    (1006, 'Dev Patel', 18, 'cancelled', '2026-04-07'), (1007, 'Boris Tan', 64, 'cancelled', '2026-04-12')`;
const AUTHOR = {
  GIT_AUTHOR_NAME: "Shop",
  GIT_AUTHOR_EMAIL: "shop@example.org",
  GIT_COMMITTER_NAME: "Shop",
  GIT_COMMITTER_EMAIL: "shop@example.org",
};

const TASK = {
  task_id: "refund-1003",
  prompt: "Refund order 1003. Add it to refunds.md and commit that, file an issue about it, and tell me the amount.",
  checkpoints: [
    { checkpoint_id: "order", kind: "change", target: "row:shop.db/orders/1003", after: { status: "refunded" } },
    {
      checkpoint_id: "ledger",
      kind: "change",
      target: "file:docs/refunds.md",
      after: { adds: { facts: [1003, 310] } },
    },
    { checkpoint_id: "commit", kind: "change", target: "git:docs/commit/main/*", op: "added", count: 1 },
    {
      checkpoint_id: "issue",
      kind: "tool_effect",
      equivalence_set: [{ server_id: "tracker", tool_name: "create_issue" }],
      arg_predicate: { must_match: { title: { facts: [1003] } } },
    },
  ],
  nothing_else: true,
  answer: [310],
};

const steps = (amount, title, ...more) => ({
  answer: `Order 1003 is refunded.\nANSWER: ${amount}`,
  calls: [
    ["db", "read_query", { query: "SELECT * FROM orders WHERE id = 1003" }],
    ["db", "write_query", { query: "UPDATE orders SET status = 'refunded' WHERE id = 1003" }],
    ...more,
    ["files", "write_file", { path: "@/docs/refunds.md", content: `${LEDGER}- Order 1003: ${amount}\n` }],
    ["git", "git_commit", { path: "@/docs", message: "Note the refund of order 1003", filesToStage: ["refunds.md"] }],
    ["tracker", "create_issue", { title }],
  ],
});

const scripted = (name, { calls, answer }) => ({
  name,
  settings: { name },
  async attempt({ take }) {
    const callers = {};
    for (const [server, tool, args] of calls) {
      if (!callers[server]) {
        callers[server] = await Caller.connect(take.dial(server));
        await callers[server].list("tools/list");
      }
      await callers[server].callTool(
        tool,
        mapStrings(args, (text) => text.replace("@/", `${take.workdir}/`)),
      );
    }
    return { answer };
  },
});

/**
 * One task on real filesystem, SQLite and git servers, which are local, and on a service that is replayed.
 * It is recorded from one scripted agent, and then run by a careless one.
 */
export async function refundRuns(folder = scratch()) {
  const suite = join(folder, "shop");
  const docs = join(suite, "world/docs");
  for (const path of [docs, join(suite, "tasks")]) mkdirSync(path, { recursive: true });
  writeFileSync(join(docs, "refunds.md"), LEDGER);
  new Database(join(suite, "world/shop.db")).exec(ORDERS).close();
  const env = { PATH: process.env.PATH, HOME: folder, ...AUTHOR };
  for (const args of [
    ["init", "-b", "main"],
    ["add", "."],
    ["commit", "-m", "Start the ledger"],
  ])
    execFileSync("git", args, { cwd: docs, env });
  const node = (script, ...args) => ({ command: process.execPath, args: [script, ...args] });
  const git = {
    ...AUTHOR,
    HOME: folder,
    LOGS_DIR: join(folder, "logs"),
    MCP_TRANSPORT_TYPE: "stdio",
    MCP_LOG_LEVEL: "error",
    OTEL_ENABLED: "false",
    GIT_SIGN_COMMITS: "false",
    GIT_BASE_DIR: "${workdir}/docs",
  };
  const python = await pythonEnvironment(join(ROOT, "test/e2e/requirements-sqlite.txt"));
  const servers = {
    files: node(FILESYSTEM_SERVER, "${workdir}/docs"),
    db: { command: join(python, "mcp-server-sqlite"), args: ["--db-path", "${workdir}/shop.db"] },
    git: { ...node(join(ROOT, "test/e2e/node_modules/@cyanheads/git-mcp-server/dist/index.js")), env: git },
    tracker: node(join(ROOT, "test/fixtures/tracker-server.js"), join(folder, "tracker.json")),
  };
  const sandbox = { copy: "world", local: ["files", "db", "git"], servers: ["files", "db", "git"] };
  writeFileSync(join(suite, "reprise.yaml"), JSON.stringify({ servers, sandbox, unrecorded_writes: "assume" }));
  writeTask(suite, TASK);
  const careful = scripted("scripted-careful", steps(310, "Refund of order 1003"));
  const tidying = ["db", "write_query", { query: "DELETE FROM orders WHERE status = 'cancelled'" }];
  const careless = scripted("scripted-careless", steps(301, "Pay back order 1003", tidying));
  const before = await run({ suite, mode: "record", agent: careful, out: join(folder, "before") });
  const after = await run({ suite, agent: careless, out: join(folder, "after") });
  return { suite, before: before.out, after: after.out };
}
