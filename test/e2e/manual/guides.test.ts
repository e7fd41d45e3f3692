import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../support/paths.ts";
import { tracker } from "../gate/tracker.ts";
import { startCluster } from "../postgres-cluster.ts";
import { blocksOf, ORDERS, reader } from "./reader.ts";

const REFUND = ["db__execute", { sql: "UPDATE orders SET status = 'refunded' WHERE id = 1003" }];
const guide = (name) => blocksOf(`docs/guides/${name}.md`);

test("every guide is followed here", () => {
  expect(readdirSync(join(ROOT, "docs/guides"))).toEqual([
    "ci.md",
    "database.md",
    "inconclusive.md",
    "remote-service.md",
  ]);
});

test("a database, and then CI on that suite", async () => {
  const { url, bin, ask, remove } = await startCluster();
  onTestFinished(remove);
  ask("postgres", "CREATE DATABASE shop");
  ask("shop", ORDERS);
  const { hostname: PGHOST, port: PGPORT, username: PGUSER } = new URL(url);
  const user = reader({ PGHOST, PGPORT, PGUSER }, [bin, join(ROOT, "test/e2e/node_modules/.bin")]);
  user.withShop();
  user.plan([REFUND]);
  await user.follow(guide("database"));
  expect(ask("shop", "SELECT status FROM orders WHERE id = 1003")).toBe("paid");
  const ci = guide("ci");
  await user.follow(ci);
  user.plan([REFUND, ["db__execute", { sql: "DELETE FROM orders WHERE id = 1002" }]]);
  expect(await user.type(ci.find(({ text }) => text.includes("--fail-on-regression")).text, 1)).toContain("1002");
});

test("a remote service, which is not asked in the run", async () => {
  const service = await tracker();
  onTestFinished(service.close);
  const variables = { TRACKER_URL: service.url, TRACKER_TOKEN: "dummy-token-for-a-test" };
  const user = reader(variables);
  const ticket = (title, queue = "billing") => [["tracker__create_ticket", { order: 1003, queue, title }]];
  const blocks = guide("remote-service");
  await user.follow(blocks, (script) => {
    const offline = script.includes("reprise run");
    Object.assign(user.env, offline ? { TRACKER_URL: undefined, TRACKER_TOKEN: undefined } : variables);
    user.plan(ticket(offline ? "Please look at the bill of order 1003" : "A billing question about order 1003"));
  });
  user.plan(ticket("A billing question about order 1003", "shipping"));
  expect(await user.type(blocks.find(({ text }) => text.includes("reprise run")).text, 1)).toContain("fail");
  expect(service.tickets).toHaveLength(2);
});

test("an inconclusive attempt", async () => {
  const user = reader();
  const server = {
    command: "node",
    args: [
      join(ROOT, "test/fixtures/notes-server.js"),
      ...["notes.json", "journal"].map((name) => join(user.folder, name)),
    ],
  };
  const task = {
    task_id: "note",
    prompt: "What does note b say?",
    checkpoints: [{ kind: "value_produced", predicate: { contains_all: ["second"] } }],
  };
  await user.type(`mkdir -p my-suite/tasks; echo '{"a": "first", "b": "second"}' > notes.json
    echo '${JSON.stringify({ servers: { notes: server } })}' > my-suite/reprise.yaml
    echo '${JSON.stringify(task)}' > my-suite/tasks/note.json`);
  user.plan([["notes__get_note", { id: "b" }]]);
  await user.type('reprise run my-suite --agent "$AGENT" --mode record -k 1 --out recording');
  user.plan([["notes__get_note", { id: "b", style: "loud" }]]);
  const output = await user.type('reprise run my-suite --agent "$AGENT" --min-pass 1 -k 1 --out run', 1);
  expect(output).toContain("The cassette had no faithful answer to");
  await user.follow(guide("inconclusive"));
});
