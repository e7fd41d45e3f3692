import { expect, it } from "vitest";
import { lintTask } from "../../../src/authoring/lint/lint-task.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { call, listing, madeUpLog, value } from "../../support/made-up-log.ts";

const codes = (fields, reference) =>
  lintTask(defineTask({ task_id: "t", prompt: "p", ...fields }), { reference }).map(({ code }) => code);

const REFUND = call("db.update", { table: "orders", id: 1003, status: "refunded" });
const ROW = { target: "row:db/orders/1003", op: "changed", before: { status: "paid" }, after: { status: "refunded" } };
const local = (calls, changes) => madeUpLog(calls, { events: [{ type: "changes", servers: ["db", "kv"], changes }] });
const change = (after) => [{ kind: "change", target: ROW.target, after }];

it.each([
  ["a sound task", { checkpoints: change(ROW.after), nothing_else: true }, []],
  ["any other change", { checkpoints: change(ROW.after) }, ["extra-write"]],
  ["too wide an exception", { checkpoints: change(ROW.after), nothing_else: { except: ["file:**"] } }, ["extra-write"]],
  ["any value", { checkpoints: change(undefined), nothing_else: true }, ["any-value"]],
  ["an invalid regex", { checkpoints: change({ status: { regex: "(" } }) }, ["bad-regex"]],
])("lints the changes of %s", (_, fields, expected) => {
  expect(codes(fields, local([REFUND], [ROW]))).toEqual(expected);
});

it("names a local write that left no visible change", () => {
  const reference = local([REFUND, call("kv.set", { key: "last", value: "today" })], [ROW]);
  expect(codes({ checkpoints: change(ROW.after), nothing_else: true }, reference)).toEqual(["invisible-write"]);
});

const POLICY = Array.from({ length: 20 }, (_, line) => `Rule ${line} allows ${70 + line} days for a return.`).join(
  "\n",
);
const asked = (more = []) => madeUpLog([...more, call("fs.read_file", {}, POLICY)], { answer: "It is 75 days." });

it.each([
  ["its facts", { answer: ["75"] }, []],
  ["only a read", { checkpoints: [value("v", { contains_all: ["75"] })] }, ["any-answer"]],
  [
    "a mention",
    { checkpoints: [value("v", { contains_all: ["75"] }, "final_assistant_message")] },
    ["any-answer", "paste-passes"],
  ],
])("lints a question that asks for %s", (_, fields, expected) => {
  expect(codes(fields, asked())).toEqual(expected);
});

it("names the tools of unknown class", () => {
  const tools = listing("fs", [{ name: "frobnicate" }, { name: "read_file" }]);
  const task = defineTask({ task_id: "t", prompt: "p", answer: ["75"], nothing_else: true });
  expect(lintTask(task, { reference: asked([tools]) })).toMatchObject([
    { code: "unknown-class", message: expect.stringContaining('tools: { "fs.frobnicate": { effect: write } }') },
  ]);
});
