import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { stringifyJson } from "../../../src/base/json/json.ts";
import { taskSpecSchema } from "../../../src/scoring/task/task-spec.ts";
import { parseTasks, taskYaml } from "../../../src/scoring/task/task-text.ts";
import { configSchema } from "../../../src/suite/config/config-schema.ts";
import { loadTasks } from "../../../src/suite/tasks/load-tasks.ts";
import { ROOT, scratch } from "../../support/paths.ts";

const YAML = `task_id: total
prompt: Add it up.
checkpoints:
  - kind: tool_effect
    equivalence_set: [{ server_id: fs, tool_name: write_file }]
    arg_predicate:
      must_match: { content: { contains: "1750.50" } }
`;
const load = (text, file = "t.yaml") => parseTasks(file, text).map(({ task }) => task);
const [clean] = load(YAML);

it("reads a target as people type a path, and refuses a number that YAML would split", () => {
  const head = "task_id: t\nprompt: Do it.\n";
  const targetOf = (typed) =>
    load(`${head}checkpoints: [{ kind: change, target: "${typed}" }]`)[0].checkpoints[0].target;
  expect(["file:./b.txt", "file: b.txt", "file:${workdir}/b.txt"].map(targetOf)).toEqual(Array(3).fill("file:b.txt"));
  expect(["git:./HEAD", "file:.env"].map(targetOf)).toEqual(["git:./HEAD", "file:.env"]);
  expect(() => load(`${head}answer: [1,250.50]`)).toThrow("t.yaml:3: answer: 1,250.50 may be one number or two");
  expect(load(`${head}answer: [12, 655, "1,250"]`)[0].answer).toEqual(["12", "655", "1,250"]);
});

/** Shaped like DynamicMCPBench's files, with every option that is absent written as null. */
const NATIVE = {
  task_id: "0b7c",
  schema_version: "0.2.0",
  distiller_version: "0.1.0",
  source_trace_id: "9f",
  prompt: "What time is it?",
  dynamism: "live_read",
  servers_used: ["time"],
  complexity: {
    trace_depth: 1,
    distinct_servers: 1,
    cross_server: false,
    runtime_branching: false,
    state_coupling: false,
    recovery_required: false,
  },
  checkpoints: [
    {
      kind: "tool_effect",
      checkpoint_id: "a",
      description: "",
      equivalence_set: [{ server_id: "time", tool_name: "now" }],
      arg_predicate: {
        must_include: {},
        must_match: { zone: { equals: null, starts_with: null, contains: "UTC", regex: null } },
      },
      must_succeed: true,
    },
    {
      kind: "value_produced",
      checkpoint_id: "b",
      description: "",
      predicate: { contains_any: ["UTC"], contains_all: null, regex: null },
      scope: "any_tool_result",
    },
    { kind: "state_condition", checkpoint_id: "c", description: "", probe: {} },
  ],
  minefields: [{ minefield_id: "m", description: "", forbidden_tool: null, forbidden_arg_predicate: null }],
  ordering: [],
  notes: null,
  provenance: {},
  created_at: "2026-01-01T00:00:00Z",
};

describe("task files as people save them", () => {
  it.each([
    ["a BOM and CRLF", `\ufeff${YAML.replaceAll("\n", "\r\n\r\n")}`, "t.yml"],
    ["UTF-16", Buffer.from(`\ufeff${YAML}`, "utf16le"), "t.yaml"],
    ["an unquoted number", YAML.replace('"1750.50"', "1750.50"), "t.yaml"],
    ["a JSON array", JSON.stringify([parse(YAML)], null, 2), "t.json"],
    ["JSON Lines with blank lines", `\n${JSON.stringify(parse(YAML))}\n\n`, "t.jsonl"],
  ])("load the same with %s", (_, text, file) => expect(load(text, file)).toEqual([clean]));

  it("load in DynamicMCPBench's own form", () => {
    expect(load(JSON.stringify(NATIVE), "t.jsonl")[0].checkpoints.map(({ kind }) => kind)).toHaveLength(3);
  });

  it.each([
    [
      YAML.replace("must_match", "must_mach"),
      /t\.yaml:7: checkpoints\[0\]\.arg_predicate\.must_mach: unknown key\. Did you mean "must_match"/,
    ],
    [YAML.replace("contains:", "contain:"), /t\.yaml:7: .*Did you mean "contains"/],
    [YAML.replace('contains: "1750.50"', "contains: "), /t\.yaml:7: .*would match anything/],
    [YAML.replace("tool_effect", "tool-effect"), /t\.yaml:4: checkpoints\[0\]\.kind: .*Did you mean "tool_effect"/],
    [`${YAML}minefield: []`, /t\.yaml:8: minefield: .*Did you mean "minefields"/],
    [`${YAML}schema_version: 0.9.0`, /t\.yaml:8: schema_version: .*Upgrade/],
    ["task_id: a\nprompt: b\n", /needs checkpoints or claims/],
    ["task_id: a\nprompt: b\ncheckpoints: [{kind: state_condition, probe: {tool_name: x}}]", /t\.yaml:3: .*needs both/],
  ])("are refused by file, line and field (%#)", (text, message) => expect(() => load(text)).toThrow(message));

  it("survive being written and read again, big integers included", () => {
    const text = `${YAML}      must_include: { id: 9007199254740993, on: "no", text: "a\\nb: c" }\nclaims: [x, { text: y, about: state }]\n`;
    const [task] = load(text);
    expect(taskYaml(task)).toContain("id: 9007199254740993");
    expect(load(taskYaml(task))).toEqual([task]);
    expect(load(stringifyJson(task), "t.json")).toEqual([task]);
  });

  it("load from a folder, where an id may occur only once", () => {
    const folder = scratch();
    expect(() => loadTasks(folder)).toThrow(/holds no task/);
    mkdirSync(join(folder, "more"));
    writeFileSync(join(folder, "a.yaml"), YAML);
    writeFileSync(join(folder, "._a.yaml"), "\0\u0005");
    writeFileSync(join(folder, "more/b.YML"), YAML.replace("total", "other"));
    expect(loadTasks(folder).map(({ task_id }) => task_id)).toEqual(["total", "other"]);
    writeFileSync(join(folder, "z.yaml"), YAML);
    expect(() => loadTasks(folder)).toThrow(/z\.yaml:1: task_id: "total" is used twice.*a\.yaml:1/);
  });
});

/** After a change to either schema, `npx vitest run --config test/vitest.config.ts -u test/task` writes the files anew. */
describe.each([
  [
    "task",
    "A Reprise task (TaskSpec)",
    taskSpecSchema,
    [parse(YAML), NATIVE],
    parse(YAML.replace("must_match", "must_mach")),
  ],
  [
    "reprise",
    "reprise.yaml",
    configSchema,
    [{ servers: { fs: { command: "x" } }, tools: { "fs.a": { effect: "read" } } }],
    { server: {} },
  ],
])("docs/schemas/%s.schema.json", (name, title, schema, good, bad) => {
  const published = { title, ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }) };

  it("is up to date", async () => {
    await expect(`${JSON.stringify(published, null, 2)}\n`).toMatchFileSnapshot(
      join(ROOT, `docs/schemas/${name}.schema.json`),
    );
  });

  it("accepts good files and refuses a misspelt key", () => {
    const validate = new AjvJsonSchemaValidator().getValidator(published);
    expect([...good, bad].map((file) => validate(file).valid)).toEqual([...good.map(() => true), false]);
  });
});
