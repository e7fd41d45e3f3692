/** Worlds for servers with made values, failing writes and state that ends with a connection, and agents that roam them. */
import { join } from "node:path";
import type { Step } from "./live-suite.ts";
import { ROOT } from "./paths.ts";
import { RECONNECT, type Scenario } from "./random-agents.ts";

const often = (random, usual: Step[], rare: Step[], share = 0.06) => random.pick(random.next() < share ? rare : usual);

export function trackerScenario(): Scenario {
  const step = (tool: string, args = {}): Step => [`s.${tool}`, args];
  const writes = [
    step("create_issue", { title: "Login fails" }),
    step("update_issue", { issue_id: "$0", assignee: "lee" }),
    step("close_issue", { issue_id: "ENG-102" }),
  ];
  const [wrongPin, account, next] = [step("login", { pin: "0" }), step("get_account"), step("next_page")];
  const [searches, project] = [
    ["r", "p"].map((query) => step("search_issues", { query })),
    step("set_project", { project: "OPS" }),
  ];
  const idOf = (random) => random.pick(["ENG-101", "ENG-102", "ENG-103", "OPS-201", "$0"]);
  return {
    name: "tracker",
    fields: {
      servers: {
        s: { command: process.execPath, args: [join(ROOT, "test/fixtures/tracker-server.js"), "${workdir}/db.json"] },
      },
      unrecorded_writes: "assume",
    },
    files: {},
    made: /ENG-\d{4}|[0-9a-f-]{36}/g,
    take: [
      ...[step("list_users"), step("list_issues", { sort: { status: 1, assignee: 1, title: -1 } })],
      ...[account, wrongPin, account, searches[0], next, searches[1], next],
      ...writes,
      ...[
        step("get_issue", { issue_id: "$0" }),
        step("close_issue", { issue_id: "ENG-9" }),
        project,
        step("list_issues"),
      ],
    ],
    writes,
    read: (random) =>
      random.pick([
        step("list_users"),
        step("list_issues"),
        step("get_issue", { issue_id: idOf(random) }),
        step("get_issue", { issue_id: idOf(random) }),
      ]),
    stray(random) {
      const issue_id = idOf(random);
      const sort = Object.fromEntries(
        random.shuffle([
          ["status", 1],
          ["assignee", 1],
          ["title", -1],
        ]),
      );
      const reads = [
        account,
        next,
        ...searches,
        step("list_issues", { sort }),
        step("get_audit"),
        step("get_issue"),
        step("get_issue", { issue_id: 7 }),
      ];
      const failing = [
        step("close_issue", { issue_id: "ENG-9" }),
        step("update_issue", { issue_id, priority: 9 }),
        step("create_issue"),
      ];
      const others = [
        ...[RECONNECT, RECONNECT, wrongPin, wrongPin, project, project, step("login", { pin: "1234" })],
        step("update_issue", { issue_id, ...random.pick([{ assignee: null }, { priority: 1 }, { assignee: "ana" }]) }),
        step("add_comment", { issue_id, body: "Seen." }),
        step(random.pick(["close_issue", "delete_issue"]), { issue_id }),
        step("create_issue", { title: "Login fails", assignee: null }),
      ];
      return often(random, [...reads, ...failing], others);
    },
  };
}

/** `bin` is the folder that holds `mcp-server-sqlite`. */
export function sqlScenario(bin: string): Scenario {
  const read = (query): Step => ["db.read_query", { query }];
  const write = (query): Step => ["db.write_query", { query }];
  const writes: Step[] = [
    write("UPDATE orders SET status = 'refunded' WHERE id = 2"),
    write("INSERT INTO orders (customer, status) VALUES ('sam', 'new')"),
    ["db.create_table", { query: "CREATE TABLE notes (body TEXT)" }],
  ];
  const reads = [
    ...["SELECT * FROM orders", "SELECT count(*) FROM orders", "SELECT * FROM notes"].map(read),
    ...[1, 2, 4].map((id) => read(`SELECT status FROM orders WHERE id = ${id}`)),
    ["db.list_tables", {}],
    ...["orders", "notes"].map((table_name) => ["db.describe_table", { table_name }]),
  ];
  const failing = [write("INSERT INTO orders (id) VALUES (1)"), write("UPDATE nothing SET a = 1"), write("SELECT 1")];
  const seed = `import sqlite3, sys
sqlite3.connect(sys.argv[1]).executescript("""CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, status TEXT);
INSERT INTO orders VALUES (1, 'ana', 'paid'), (2, 'lee', 'paid'), (3, 'ana', 'new');""")`;
  return {
    name: "SQL",
    fields: {
      servers: { db: { command: join(bin, "mcp-server-sqlite"), args: ["--db-path", "${workdir}/shop.db"] } },
      sandbox: { setup: [join(bin, "python"), "seed.py", "${workdir}/shop.db"] },
    },
    files: { "seed.py": seed },
    take: [...reads, ...writes, failing[0], ...reads],
    writes,
    read: (random) => random.pick(reads),
    stray(random) {
      const bad = [
        read("SELEC 1"),
        read(7),
        ["db.read_query", {}],
        ["db.describe_table", {}],
        ["db.drop_table", {}],
        read("select * from ORDERS"),
      ];
      return often(
        random,
        [...bad, ...reads, ...failing.slice(1)],
        [RECONNECT, failing[0], write("DELETE FROM orders"), random.pick(writes)],
        0.01,
      );
    },
  };
}

/** The commits take their time from the clock, so each run has other hashes. */
export function gitScenario(): Scenario {
  const git = (tool: string, args = {}): Step => [`git.git_${tool}`, { path: "${workdir}/shop", ...args }];
  const here = (tool: string): Step => [`git.git_${tool}`, {}];
  const person = { NAME: "Ana", EMAIL: "ana@example.com" };
  const env = {
    ...Object.fromEntries(
      ["AUTHOR", "COMMITTER"].flatMap((role) =>
        Object.entries(person).map(([key, value]) => [`GIT_${role}_${key}`, value]),
      ),
    ),
    HOME: "${workdir}",
    GIT_BASE_DIR: "${workdir}/shop",
    LOGS_DIR: "${workdir}/logs",
    GIT_SIGN_COMMITS: "false",
    MCP_TRANSPORT_TYPE: "stdio",
    MCP_LOG_LEVEL: "error",
    OTEL_ENABLED: "false",
  };
  const seed = `export HOME="$1" GIT_AUTHOR_DATE=2026-01-01T09:00:00Z GIT_COMMITTER_DATE=2026-01-01T09:00:00Z
mkdir "$1/shop" && cd "$1/shop" && git init -q --template= -b main && echo one > a.txt && git add . &&
git -c user.name=Ana -c user.email=ana@example.com commit -qm Start && echo two > a.txt`;
  const writes = [git("add", { paths: ["a.txt"] }), git("commit", { message: "Count on" })];
  const reads = [git("status"), git("log"), git("diff"), git("show", { object: "HEAD" }), git("log", { maxCount: 1 })];
  const failing = [git("checkout", { target: "nowhere" }), git("add", { paths: ["none.txt"] })];
  const server = join(ROOT, "test/e2e/node_modules/@cyanheads/git-mcp-server/dist/index.js");
  return {
    name: "git",
    fields: {
      servers: { git: { command: process.execPath, args: [server], env } },
      sandbox: { setup: ["sh", "seed.sh", "${workdir}"] },
    },
    files: { "seed.sh": seed },
    made: /\b[0-9a-f]{40}\b/g,
    take: [
      ...reads,
      here("status"),
      failing[0],
      ...writes,
      ...reads,
      git("show", { object: "$0" }),
      git("set_working_dir"),
      here("status"),
    ],
    writes,
    read: (random) => random.pick([...reads, git("show", { object: "$0" })]),
    stray: (random) =>
      often(
        random,
        [...failing, here("status"), here("log"), git("show"), git("log", { maxCount: "x" })],
        [RECONNECT, git("set_working_dir"), git("set_working_dir")],
        0.04,
      ),
  };
}
