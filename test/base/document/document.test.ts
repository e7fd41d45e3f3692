import { describe, expect, test } from "vitest";
import { z } from "zod";
import { parseEntries, parseEntry, parseOne } from "../../../src/base/document/document.ts";
import { likely } from "../../../src/base/document/likely.ts";
import { validate } from "../../../src/base/document/validate.ts";
import { stringifyJson } from "../../../src/base/json/json.ts";

const step = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("tool_effect"), tool: z.string() }),
  z.strictObject({ kind: z.literal("value"), any: z.union([z.string(), z.array(z.string())]) }),
]);
const task = z.strictObject({ task_id: z.string(), steps: z.array(step).optional(), data: z.unknown().optional() });

const TWO = [{ task_id: "é読" }, { task_id: "b" }];
const parseTasks = (file, input) => parseEntries(file, input).map((entry) => validate(entry, task));

const FILES = {
  "a.yaml": "# two tasks\ntask_id: é読\n\n---\ntask_id: b\n---\n",
  "a.yml": "- task_id: é読\n- task_id: b\n",
  "a.json": '[\n  // two tasks\n  {"task_id": "é読"},\n  {"task_id": "b"},\n]\n',
  "a.jsonl": '{"task_id": "é読"}\n\n  \n{"task_id": "b"}',
  "lines.json": '{"task_id": "é読"}\n{"task_id": "b"}\n',
  "array.jsonl": '[\n{"task_id": "é読"},\n{"task_id": "b"}\n]\n',
  "no-extension": '{"task_id": "é読"}\n{"task_id": "b"}\n',
};
const SAVED = {
  "as it is": (text) => Buffer.from(text),
  "with a byte order mark": (text) => Buffer.from(`\ufeff${text}`),
  "with CRLF": (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  "as UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "as big-endian UTF-16 without a mark": (text) => Buffer.from(text, "utf16le").swap16(),
};

describe.each(Object.entries(SAVED))("saved %s", (_how, save) => {
  test.each(Object.entries(FILES))("%s loads the same", (file, text) => {
    expect(parseTasks(file, save(text))).toEqual(TWO);
  });
});

test.each([
  ["a.yaml", "```yaml\ntask_id: a\n```", /:1: .*backticks/],
  ["a.json", '```json\n{"task_id": "a"}\n```', /:1: .*backticks/],
  ["a.yaml", "task_id:\u00a0a\nsteps: []", /:1: .*no-break space/],
])("what was pasted into %s with %j is named", (file, text, message) => {
  expect(() => parseOne(file, text, task)).toThrow(message);
});

test("a number where text is meant is the text that was typed", () => {
  const text = "task_id: 1.10\nsteps:\n  - { kind: value, any: [1750, true, 007] }\n  - { kind: value, any: 1e3 }";
  expect(parseOne("a.yaml", text, task)).toEqual({
    task_id: "1.10",
    steps: [
      { kind: "value", any: ["1750", "true", "007"] },
      { kind: "value", any: "1e3" },
    ],
  });
  expect(parseOne("a.json", '{"task_id": 2.50}', task).task_id).toBe("2.50");
});

test("an anchored value is mended only where text is meant", () => {
  expect(parseOne("a.yaml", "data: &n 1.50\ntask_id: *n", task)).toEqual({ data: 1.5, task_id: "1.50" });
});

test.each([
  ["a.yaml", "[9007199254740993, .5, -.5, +2]"],
  ["a.json", "[9007199254740993, 0.5, -0.5, 2]"],
])("%s keeps integers beyond 2^53", (file, text) => {
  expect(stringifyJson(parseEntry(file, text).value)).toBe("[9007199254740993,0.5,-0.5,2]");
});

test("a line separator inside a string does not end a JSON Line", () => {
  expect(parseTasks("a.jsonl", '{"task_id": "a\u2028b"}\n')).toEqual([{ task_id: "a\u2028b" }]);
});

test("a key named __proto__ is data", () => {
  for (const file of ["a.json", "a.yaml"])
    expect(Object.keys(parseEntry(file, '{"__proto__": {"a": 1}}').value)).toEqual(["__proto__"]);
});

test.each([
  ["a.yaml", "task_id: a\n\nstep: []", 'a.yaml:3: step: unknown key. Did you mean "steps"?'],
  ["a.yaml", "task_id: a\ncolour: red", "a.yaml:2: colour: unknown key. The keys here are task_id, steps, data."],
  [
    "a.yaml",
    "task_id: a\nsteps:\n  - kind: tool_effect\n    tol: x",
    'a.yaml:4: steps[0].tol: unknown key. Did you mean "tool"?',
  ],
  ["a.yaml", "task_id: a\nsteps:\n  - kind: tool-effect", 'Did you mean "tool_effect"?'],
  ["a.yaml", "task_id: a\nsteps:\n  - knid: value", 'Is "knid" a misspelling of it?'],
  [
    "a.yaml",
    "task_id: a\nsteps: [{ kind: value, any: {} }]",
    "steps[0].any: must be text or a list, but is a mapping.",
  ],
  ["a.yaml", "task_id:", "a.yaml:1: task_id: must be text, but is empty."],
  ["a.yaml", "task_id: a\ntask_id: b", "a.yaml:2: not valid YAML"],
  ["a.yaml", "task_id: note: this", 'Put text that holds ": " in quotes'],
  ["a.yaml", "task_id: [${workdir}]", 'holds "${"'],
  ["a.yaml", "task_id: !important", 'starts with "!"'],
  ["a.yaml", "task_id: *.txt", "a.yaml:1: *.txt names no anchor"],
  ["a.yaml", "data: &a [*a]", "contains itself"],
  ["a.json", '[{"task_id": "a"},\n {"taskId": "b"}]', 'a.json:2: taskId: unknown key. Did you mean "task_id"?'],
  ["a.json", '{"task_id": "a",\n "task_id": "b"}', 'a.json:2: the key "task_id" occurs twice.'],
  ["a.json", '{"task_id": “a”}', "plain double quotes"],
  ["a.json", "[".repeat(100_000), "nested too deeply"],
  ["a.jsonl", '{"task_id": "a"}\n\n{"task_id": "b"', "a.jsonl:3: not valid JSON"],
  ["a.jsonl", '{"task_id": "a"\n{"task_id": "b"}', "a.jsonl:1: not valid JSON"],
  ["a.yaml", Buffer.from("# café\n".padStart(8, "\n"), "latin1"), "a.yaml:2: this is not UTF-8"],
])("%s, mistake %#: $2", (file, text, message) => {
  expect(() => parseTasks(file, text)).toThrow(message);
});

test("aliases cannot multiply a small file without end", () => {
  const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);
  expect(() => parseEntry("a.yaml", `k0: &k0 x\n${levels.join("\n")}`)).toThrow(/alias count/i);
});

test("a file for one value refuses a second, and may be empty", () => {
  expect(() => parseEntry("a.yaml", "a: 1\n---\nb: 2")).toThrow("a.yaml:3: a second document");
  expect(parseEntry("a.yaml", "# nothing\n").value).toEqual({});
});

test("a suggestion needs a close word", () => {
  expect(likely("minefeilds", ["checkpoints", "minefields"])).toBe("minefields");
  expect(likely("zebra", ["checkpoints", "minefields"])).toBeUndefined();
});
