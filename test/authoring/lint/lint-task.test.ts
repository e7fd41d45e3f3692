import { expect, it } from "vitest";
import { lintTask } from "../../../src/authoring/lint/lint-task.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { madeUpCassette } from "../../support/made-up-cassette.ts";
import { effect, value } from "../../support/made-up-log.ts";

const tools = ["read", "write", "edit", "delete"].map((name) => ({
  name,
  inputSchema: { properties: { path: {}, content: {}, edits: { items: { properties: { newText: {} } } } } },
}));
const cassette = madeUpCassette(
  (take) =>
    take
      .call("read", { path: "in.txt" }, "1750")
      .call("write", { path: "a.txt", content: "1750" }, "ok")
      .call("write", { path: "b.txt", content: "copy" }, "ok"),
  { tools: [...tools, { name: "get_time", inputSchema: { properties: {} } }], name: "ref" },
);
const A = effect("a", "s.write", { must_include: { path: "a.txt", content: "1750" } });
const B = effect("b", "s.write", { must_include: { path: "b.txt" } });
const edge = (before_id, after_id) => ({ before_id, after_id });
const forbid = (tool_name, more = {}) => [{ forbidden_tool: { server_id: "s", tool_name }, ...more }];
const naming = (argument) => ({ forbidden_arg_predicate: { must_include: { [argument]: "x" } } });

it.each([
  ["a sound task", {}, []],
  [
    "a reference that fails",
    { checkpoints: [A, B, value("v", { contains_all: ["1570"] })] },
    ["error reference-fails"],
  ],
  ["a reference that hits a minefield", { minefields: forbid("read") }, ["error reference-fails"]],
  [
    "an effect that another call also meets",
    { checkpoints: [effect("a", "s.write"), B], nothing_else: false },
    ["error effect-not-needed", "warning extra-write"],
  ],
  [
    "an effect that any target meets",
    { checkpoints: [effect("a", "s.write", { must_match: { content: { contains: "1750" } } }), B] },
    ["error any-target"],
  ],
  [
    "a read of anything, which a value pins down",
    { checkpoints: [A, B, effect("r", "s.read"), value("v", { contains_all: ["1750"] })] },
    [],
  ],
  ["a read of anything", { checkpoints: [A, B, effect("r", "s.read")] }, ["error any-target"]],
  [
    "a write that nothing requires",
    { checkpoints: [A], nothing_else: false },
    ["warning write-not-required", "warning extra-write"],
  ],
  ["a task that allows any other write", { nothing_else: false }, ["warning extra-write"]],
  [
    "a value that is not asked for",
    { checkpoints: [effect("a", "s.write", { must_include: { path: "a.txt" } }), B] },
    ["warning any-value"],
  ],
  [
    "a task that an idle agent passes",
    { checkpoints: [A, B].map((one) => ({ ...one, required: false })) },
    ["warning idle-passes"],
  ],
  [
    "an alternative with no recording",
    { checkpoints: [{ ...A, equivalence_set: [...A.equivalence_set, { server_id: "s", tool_name: "edit" }] }, B] },
    ["error not-recorded"],
  ],
  ["a cycle", { ordering: [edge("a", "b"), edge("b", "a")] }, ["error order-cycle"]],
  [
    "dangling ids",
    { ordering: [edge("a", "c")], minefields: forbid("delete", { until: "z" }) },
    ["error dangling-id", "error dangling-id"],
  ],
  ["a misspelt tool", { minefields: forbid("delte") }, ["error unknown-tool"]],
  ["a misspelt server", { checkpoints: [effect("a", "fs.write")] }, ["error unknown-tool"]],
  [
    "a misspelt argument",
    { minefields: forbid("delete", { forbidden_arg_predicate: { must_include: { pth: "a" } } }) },
    ["error unknown-argument"],
  ],
  [
    "a misspelt field of an argument",
    { minefields: forbid("edit", naming("edits[].newTxt")) },
    ["error unknown-argument"],
  ],
  ["a field of an argument", { minefields: forbid("edit", naming("edits[].newText")) }, []],
  ["an argument that no tool has", { minefields: [naming("pth")] }, ["error unknown-argument"]],
  ["an argument of any tool", { minefields: [naming("path")] }, []],
  ["a wildcard where none works", { minefields: forbid("*") }, ["error unknown-tool"]],
  ["a misspelt server among those used", { servers_used: ["ss"] }, ["warning unknown-tool"]],
  ["an invalid regex", { checkpoints: [value("v", { regex: "(" })] }, ["error bad-regex"]],
  [
    "parts that can never hold",
    { checkpoints: [value("v", {})], minefields: [{}] },
    ["error empty-minefield", "error empty-predicate"],
  ],
  ["a required tool that is hidden", { checkpoints: [A], enabled_tools: ["s.read"] }, ["error hidden-tool"]],
  ["a whole server enabled", { enabled_tools: ["s.*"] }, []],
  ["no reference", { reference_take: undefined }, ["warning no-reference"]],
  ["a reference that is gone", { reference_take: "other" }, ["error reference-missing"]],
  ["only claims", { checkpoints: [], claims: ["It is done."] }, ["warning only-claims"]],
])("lints %s", (_, fields, expected) => {
  const task = defineTask({
    task_id: "t",
    prompt: "Copy in.txt to a.txt and b.txt.",
    reference_take: "ref",
    checkpoints: [A, B],
    nothing_else: true,
    ...fields,
  });
  expect(lintTask(task, { cassette }).map(({ level, code }) => `${level} ${code}`)).toEqual(expected);
});

it("says how to give a reference its final message, since lint has no --answer", () => {
  const checkpoints = [A, B, value("v", { contains_all: ["1750"] }, "final_assistant_message")];
  const [{ message }] = lintTask(defineTask({ task_id: "t", prompt: "p", reference_take: "ref", checkpoints }), {
    cassette,
  });
  expect(message).toContain('Give "reprise distill --suite" the message');
});
