import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { claimsIn, toolsIn, trajectoryIn } from "../../../src/authoring/import/atlas-cells.ts";
import { contents, filesIn, writeFiles } from "../../suite/pack/packing.ts";
import { reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { sdkClient } from "../../support/sdk-client.ts";
import { imported, lines } from "./importing.ts";

const step = (id, name, args, content) => [
  {
    role: "assistant",
    content: "Looking.",
    tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: "tool", tool_call_id: id, content },
];
const text = (value, more = {}) => ({ type: "text", text: value, ...more });
const ROWS = [
  {
    TASK: "0a1b",
    ENABLED_TOOLS: '["tide-table_get_tides", {"name": "tide-table_list_ports"}, "brave_brave_web_search"]',
    PROMPT: "When is high tide at Port Ellery; and how high?\nBe brief.",
    TRAJECTORY: JSON.stringify([
      ...step("1", "tide-table_get_tides", { port: "Ellery" }, [text("No such port", { isError: true })]),
      ...step("2", "tide-table_get_tides", { port: "Port Ellery", days: 1 }, [
        text("High tide 06:42"),
        text("Height 4.85 m"),
      ]),
    ]),
    GTFA_CLAIMS: `['High tide is at 06:42.', "The tide's height is 4.85 m."]`,
  },
  {
    TASK: "0a1c",
    ENABLED_TOOLS: "git_git_log, git_git_show",
    PROMPT: "Who wrote it?",
    TRAJECTORY: "",
    GTFA_CLAIMS: '["Nobody did."]',
  },
];
const csv = (rows, options = {}) => stringify(rows, { header: true, ...options });

test("claims, tools and trajectories carry over, and the SDK's client gets the results back", async () => {
  const { out, tasks, notes } = await imported("atlas", { "a.csv": csv(ROWS) });
  expect(tasks[0]).toMatchObject({
    reference_take: "0a1b",
    complexity: { trace_depth: 2 },
    claims: [{ text: "High tide is at 06:42." }, { text: "The tide's height is 4.85 m." }],
    enabled_tools: ["tide-table.get_tides", "tide-table.list_ports", "brave-search.brave_web_search"],
  });
  expect([tasks[0].checkpoints.length > 0, tasks[1].checkpoints, tasks[1].enabled_tools]).toEqual([
    true,
    [],
    ["git.git_log", "git.git_show"],
  ]);
  expect(notes).toMatch(/3 Tools with no schema.*1 Tasks with no trajectory/s);
  expect(contents(join(out, "suite.cassette")).filter(({ message }) => message?.note?.inferred)).toHaveLength(2);

  const client = await sdkClient(["replay", join(out, "suite.cassette"), "--server", "tide-table"]);
  const { tools } = await client.listTools();
  expect(tools[0].inputSchema).toEqual({
    type: "object",
    properties: { days: { type: "number" }, port: { type: "string" } },
  });
  const tides = (args) => client.callTool({ name: "get_tides", arguments: args });
  expect(await tides({ port: "Port Ellery", days: 1 })).toEqual({
    content: [text("High tide 06:42"), text("Height 4.85 m")],
  });
  expect(await tides({ port: "Ellery" })).toEqual({ content: [text("No such port")], isError: true });
  await client.close();
  const run = ["run", out, "--reference", "--task", "0a1b", "--min-pass", "1", "--out", join(scratch(), "run")];
  expect((await reprise(run)).code).toBe(0);
});

test("a spreadsheet's CSV, JSON Lines and Parquet give the same suite, byte for byte", async () => {
  const clean = filesIn((await imported("atlas", { "a.csv": csv(ROWS) })).out);
  const saved = csv(ROWS, { delimiter: ";" }).replace(
    /^.*\n/,
    (header) => `Tide tasks;;\n\n${header.toLowerCase()};;;;\n`,
  );
  const columnData = Object.keys(ROWS[0]).map((name) => ({ name, data: ROWS.map((row) => row[name]) }));
  for (const content of [
    `\ufeff${saved.replaceAll("\n", "\r\n")}`,
    lines(...ROWS),
    Buffer.from(parquetWriteBuffer({ columnData })),
  ]) {
    expect(filesIn((await imported("atlas", { data: content })).out)).toEqual(clean);
  }
});

test("a bad row is reported with its line and exits 1; a file of nothing but bad rows writes nothing", async () => {
  const bad = [{ ...ROWS[1], TASK: "x", TRAJECTORY: '[{"role":' }, ROWS[1], { ...ROWS[1], TASK: "y", PROMPT: " " }];
  const cwd = writeFiles(scratch(), { "a.csv": csv([...ROWS, ...bad]), "b.csv": csv([bad[0]]) });
  const { code, stdout, stderr } = await reprise(["import", "atlas", "a.csv", "--out", "a"], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/Wrote 2 tasks and 1 take to a.\nSkipped 3 rows/)]);
  expect(stderr).toMatch(
    /a.csv:5: TRAJECTORY .* not valid JSON.*a.csv:6: an earlier task has the id "0a1c".*a.csv:7: PROMPT is empty/s,
  );
  expect((await reprise(["import", "atlas", "b.csv", "--out", "b"], { cwd })).code).toBe(2);
  expect(Object.keys(filesIn(cwd)).filter((name) => !name.startsWith("a/"))).toEqual(["a.csv", "b.csv"]);
});

test.each([
  [String.raw`['It\'s "one"', "caf\xe9\n2",]`, ['It\'s "one"', "café\n2"]],
  ["• First claim\n• Second; still second", ["First claim", "Second; still second"]],
  ["1. First claim\n2. -5 degrees", ["First claim", "-5 degrees"]],
  ["First claim; second claim; ok", ["First claim", "second claim"]],
])("claims are read from %j", (cell, claims) => expect(claimsIn(cell)).toEqual(claims));

test("old server names, failures in words, unanswered calls and a final message are understood", () => {
  expect(toolsIn("MongoDB_list-databases")).toEqual([{ server: "mongodb", tool: "list-databases" }]);
  const messages = [
    ...step("1", "a_b", {}, "Error: timed out"),
    step("2", "a_c", {}, "")[0],
    { role: "assistant", content: "Sorry." },
  ];
  expect(trajectoryIn(messages)).toMatchObject({
    calls: [{ answer: { result: { isError: true } } }, { answer: undefined }],
    answer: "Sorry.",
  });
});
