// How the time of distill and lint grows with the length of a take. Ten times the calls should take ten times as long.
import { distill } from "../../src/authoring/distill/distill.ts";
import { lintTask } from "../../src/authoring/lint/lint-task.ts";
import { call, madeUpLog } from "../support/made-up-log.ts";

const amount = (item) => 1000 + ((item * 7919) % 90_000);
const read = (item) =>
  call(
    "fs.read_file",
    { path: `in/INV-${item}.txt` },
    `Invoice INV-${item}\nFrom: Harbor Foods\nAmount: ${amount(item)}`,
  );
const text = (item) => `Harbor Foods owes ${amount(item)} on INV-${item}.`;
const write = (item) => call("fs.write_file", { path: `out/INV-${item}.txt`, content: text(item) });
const items = (count) => Array.from({ length: count }, (_, index) => 10_000 + index);
const changes = (list) => [{ type: "changes", servers: ["fs", "db"], changes: list }];

const SHAPES = {
  "reads and an answer": (calls) => madeUpLog(items(calls).map(read), { answer: "ANSWER: 123456789" }),
  "reads and writes": (calls) => madeUpLog(items(calls / 2).flatMap((item) => [read(item), write(item)])),
  "made ids": (calls) =>
    madeUpLog(
      items(calls / 2).flatMap((item) => [
        call("hub.create_issue", { title: `Chase INV-${item}` }, `{"id": "ENG-${amount(item)}"}`),
        call("hub.update_issue", { issue_id: `ENG-${amount(item)}`, assignee: "lee" }),
      ]),
    ),
  "changed files": (calls) =>
    madeUpLog(
      items(calls / 2).flatMap((item) => [read(item), write(item)]),
      {
        events: changes(
          items(calls / 2).map((item) => ({ target: `file:out/INV-${item}.txt`, op: "added", after: text(item) })),
        ),
      },
    ),
  "changed rows": (calls) =>
    madeUpLog(
      items(calls).map((id) => call("db.update", { table: "orders", id, status: "paid" })),
      {
        events: changes(
          items(calls).map((id) => ({
            target: `row:db/orders/${id}`,
            op: "changed",
            before: { id, status: "open" },
            after: { id, status: "paid" },
          })),
        ),
      },
    ),
};

/** The least processor time of three tries, in milliseconds. */
function timed(action) {
  const tries = [0, 1, 2].map(() => {
    const start = process.cpuUsage();
    action();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...tries);
}

for (const [name, logOf] of Object.entries(SHAPES)) {
  const [short, long] = [200, 2000].map((calls) => {
    const [reference, prompt] = [logOf(calls), "Deal with every invoice."];
    const task = distill({ logs: [reference], prompt });
    const errors = lintTask(task, { reference }).filter(({ level }) => level === "error");
    if (errors.length > 0) throw new Error(errors[0].message);
    return {
      distill: timed(() => distill({ logs: [reference], prompt })),
      lint: timed(() => lintTask(structuredClone(task), { reference })),
    };
  });
  const figures = ["distill", "lint"].map(
    (step) =>
      `${step} ${short[step].toFixed(0)} ms, then ${long[step].toFixed(0)} ms (${(long[step] / short[step]).toFixed(1)} times)`,
  );
  console.log(`${name}, on 200 and 2,000 calls: ${figures.join("; ")}`);
}
