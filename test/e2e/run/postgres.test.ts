import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../support/paths.ts";
import { startCluster } from "../postgres-cluster.ts";
import { outcomes, suiteOf } from "./live-then-replay.ts";

const SERVER = join(ROOT, "test/e2e/node_modules/enhanced-postgres-mcp-server/dist/index.js");
const SEED =
  "CREATE TABLE orders (id int PRIMARY KEY, status text); INSERT INTO orders VALUES (1, 'open'), (2, 'open')";

test("PostgreSQL gives each attempt a database of its own, and the run replays once it is stopped", async () => {
  const { url, psql, ask, stop, remove } = await startCluster();
  onTestFinished(remove);
  ask("postgres", "CREATE DATABASE shop");
  ask("shop", SEED);
  const config = {
    servers: { db: { command: process.execPath, args: [SERVER, `${url}/\${sandbox_id}`] } },
    sandbox: {
      setup: psql("postgres", "CREATE DATABASE ${sandbox_id} TEMPLATE shop"),
      teardown: psql("postgres", "DROP DATABASE IF EXISTS ${sandbox_id} WITH (FORCE)"),
    },
    tools: { "db.query": { effect: "read" }, "db.execute": { effect: "write" } },
  };
  const status = { server_id: "db", tool_name: "query", arguments: { sql: "SELECT status FROM orders WHERE id = 1" } };
  const suite = suiteOf(config, {
    task_id: "ship",
    prompt: "Mark order 1 as shipped, and no other.",
    checkpoints: [
      { kind: "state_condition", probe: { ...status, predicate: { contains_all: ["shipped"] } } },
      {
        kind: "state_condition",
        probe: {
          command: psql(
            "${sandbox_id}",
            "DO $$ BEGIN ASSERT (SELECT status FROM orders WHERE id = 2) = 'open'; END $$",
          ),
        },
      },
    ],
  });
  const look = ["db__query", { sql: "SELECT * FROM orders ORDER BY id" }];
  const ship = (where) => [look, ["db__execute", { sql: `UPDATE orders SET status = 'shipped'${where}` }]];
  const plan = {
    "ship#1": ship(""),
    "ship#2": ship(" WHERE id = 1"),
    "ship#3": [look],
    "ship#4": ship(" WHERE id < 2"),
  };
  const expected = [
    ["fail", true, false],
    ["pass", true, true],
    ["fail", false, true],
  ];
  expect(await outcomes(suite, "live", plan, 3, "--jobs", "3")).toEqual(expected);
  expect(await outcomes(suite, "record", plan, 3)).toEqual(expected);
  expect(ask("postgres", "SELECT count(*) FROM pg_database WHERE datname LIKE 'reprise%'")).toBe("0");
  expect(ask("shop", "SELECT count(*) FROM orders WHERE status = 'open'")).toBe("2");

  await stop();
  const replayed = await outcomes(suite, "replay", plan, 4);
  expect(replayed.slice(0, 3)).toEqual(expected);
  expect(replayed[3][0]).toBe("inconclusive");
});
