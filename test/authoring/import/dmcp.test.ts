import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportSource } from "../../../src/authoring/export/export.ts";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { openSource } from "../../../src/suite/pack/open-source.ts";
import { recordedSuite, writeTask } from "../../eval/harness/sales-suite.ts";
import { filesIn, shopSuite } from "../../suite/pack/packing.ts";
import { jsonLines, reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { imported, lines } from "./importing.ts";

const [TASK, TRACE, SERVER] = [
  "11111111-1111-4111-8111-111111111111",
  "22222222-2222-4222-8222-222222222222",
  "io.tides__port",
];
const call = (tool_name, more) => ({
  kind: "call_tool_agent",
  server_id: SERVER,
  tool_name,
  arguments: { port: "Ellery", unit: null },
  status: "success",
  started_at: "2026-03-01T10:00:00.250000Z",
  ended_at: "2026-03-01T10:00:01",
  ...more,
});
const dump = {
  meta: null,
  content: [{ type: "text", text: "06:42", annotations: null, meta: { a: null } }],
  structuredContent: { meta: null },
  isError: false,
};
const FILES = {
  "traces.jsonl": lines({
    trace_id: TRACE,
    goal: "High tide?",
    seed_metadata: {
      llm_model: "scripted",
      exploration: { outcome: "success", final_message: "At 06:42.", messages: [{}] },
    },
    servers: [
      {
        server_id: SERVER,
        transport: "stdio",
        endpoint: "tides",
        server_name: "tides",
        server_version: "2",
        protocol_version: "2025-06-18",
        capabilities: { logging: null, tools: { listChanged: null } },
      },
    ],
    tool_specs: {
      [SERVER]: [{ name: "run_forecast", description: null, input_schema: { type: "object" }, output_schema: null }],
    },
    steps: [
      { kind: "list_tools", server_id: SERVER, tool_name: null },
      call("run_forecast", { result: dump }),
      call("inner", { kind: "call_tool_server_internal", result: dump }),
      call("broken", { status: "error", result: null, error: { code: "-32602", message: "Bad port" } }),
      call("long", { result: dump, result_truncated: true }),
    ],
  }),
  "specs.jsonl": lines({
    task_id: TASK,
    schema_version: "0.2.0",
    source_trace_id: TRACE,
    prompt: "High tide?",
    dynamism: "live_read",
    servers_used: [SERVER],
    checkpoints: [
      {
        kind: "tool_effect",
        checkpoint_id: "c",
        description: "Asks",
        equivalence_set: [{ server_id: SERVER, tool_name: "run_forecast" }],
        arg_predicate: null,
      },
      {
        kind: "value_produced",
        checkpoint_id: "v",
        description: "Says",
        scope: "final_assistant_message",
        predicate: { contains_any: ["06:42"], regex: null },
      },
    ],
    notes: null,
  }),
  "manifest.json": JSON.stringify(
    {
      servers: [
        {
          server_id: SERVER,
          transport: "stdio",
          dynamism: "live_read",
          command: "tides",
          env: null,
          requires_env: ["TIDE_KEY"],
        },
      ],
    },
    null,
    2,
  ),
};
const passes = async (suite) =>
  (await reprise(["run", suite, "--reference", "-k", "1", "--min-pass", "1", "--out", join(scratch(), "run")])).code ===
  0;

async function exported(suite) {
  const out = join(scratch(), "dmcp");
  const { losses, skipped } = await exportSource("dmcp", await openSource(suite), { out });
  const [specs, traces] = ["specs", "traces"].map((name) =>
    jsonLines(readFileSync(join(out, `${name}.jsonl`), "utf8")),
  );
  return { files: filesIn(out), specs, traces, skipped, notes: [...losses.keys()].join("\n") };
}

test("a trace becomes its task's take, as wire messages, and a read-only server's tools are reads", async () => {
  const { out, config, tasks, notes } = await imported("dmcp", FILES);
  expect(config.servers).toEqual({
    "io-tides-port": { command: "tides", args: [], env: { TIDE_KEY: "${env:TIDE_KEY}" } },
  });
  expect([config.tools["io-tides-port.run_forecast"], tasks[0].reference_take]).toEqual([{ effect: "read" }, TASK]);
  expect(notes).toMatch(/1 Steps inside a server.*1 Servers renamed.*1 Truncated results/s);
  const { take, exchanges } = readCassette(join(out, "suite.cassette"), (cassette) =>
    cassette.takeLog(cassette.take(TASK)),
  );
  expect([take.answer, exchanges[0].result.capabilities]).toEqual(["At 06:42.", { tools: {} }]);
  expect(exchanges.slice(2).map(({ result, error }) => result ?? error)).toEqual([
    {
      content: [{ type: "text", text: "06:42", _meta: { a: null } }],
      structuredContent: { meta: null },
      isError: false,
    },
    { code: -32602, message: "Bad port" },
    undefined,
  ]);
  expect([exchanges[2].arguments.unit, exchanges[2].answeredAt - exchanges[2].at]).toEqual([null, 750_000]);
  expect(await passes(out)).toBe(true);
});

test("each bad line is skipped by itself, and a spec without its trace is kept for live runs", async () => {
  const specs = lines(
    FILES["specs.jsonl"],
    "{cut",
    { task_id: "b", prompt: "B", checkpoints: [{ kind: "other" }] },
    { a: 1 },
  );
  const { tasks, skipped, notes } = await imported("dmcp", {
    "specs.jsonl": `\ufeff${specs.replaceAll("\n", "\r\n")}`,
  });
  expect(skipped.map((line) => line.slice(0, 14))).toEqual(["specs.jsonl:2:", "specs.jsonl:3:", "specs.jsonl:4:"]);
  expect([tasks.length, tasks[0].reference_take, notes]).toEqual([
    1,
    undefined,
    expect.stringContaining("trace was not given"),
  ]);
});

test("what was imported goes back under its own ids and names", async () => {
  const { specs, traces } = await exported((await imported("dmcp", FILES)).out);
  expect(specs).toMatchObject([{ task_id: TASK, source_trace_id: TRACE, servers_used: [SERVER] }]);
  expect(traces).toMatchObject([
    { trace_id: TRACE, seed_metadata: { llm_model: "scripted", exploration: { final_message: "At 06:42." } } },
  ]);
  expect(traces[0].steps.map(({ server_id, status }) => `${server_id} ${status}`)).toEqual(
    ["success", "error", "timeout"].map((status) => `${SERVER} ${status}`),
  );
});

test("a recorded suite is exported with only their fields, and passes when it is imported again", async () => {
  const suite = await recordedSuite();
  const tool = { server_id: "fs", tool_name: "write_file" };
  writeTask(suite, { task_id: "claims", prompt: "Say.", claims: ["Said."] });
  writeTask(suite, {
    task_id: "additions",
    prompt: "Write.",
    reference_take: "total#1",
    checkpoints: [
      {
        checkpoint_id: "w",
        kind: "tool_effect",
        equivalence_set: [tool],
        arg_predicate: { must_match: { path: { contains_all: ["report", ".txt"] } } },
      },
    ],
    minefields: [{ forbidden_tool: tool, until: "w" }],
  });
  const { files, specs, skipped, notes } = await exported(suite);
  expect(skipped).toEqual([expect.stringContaining('task "claims": it has no checkpoint')]);
  expect(notes).toMatch(/became a regex.*Minefields.*State conditions/s);
  expect(notes).not.toContain("own trace fails");
  expect(Object.keys(specs[0]).sort().join(" ")).toBe(
    "checkpoints complexity created_at dynamism minefields ordering prompt provenance schema_version servers_used source_trace_id task_id",
  );
  expect(specs[0]).toMatchObject({
    task_id: expect.stringMatching(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/),
    minefields: [],
  });
  expect(Object.values(files).join()).not.toContain("${workdir}");
  expect(await passes((await imported("dmcp", files)).out)).toBe(true);
});

test("a task that was rejected is not exported", async () => {
  const { specs, notes } = await exported(shopSuite({ "reviews.json": { rejected: ["stock"] } }));
  expect([specs, notes]).toEqual([[], expect.stringContaining("rejected in reviews.json")]);
});

test("the variables of a remote server, which has no environment, are reported", async () => {
  const servers = [{ server_id: SERVER, endpoint: "https://tides.test/mcp", requires_env: ["TIDES_KEY"] }];
  const { notes } = await imported("dmcp", { "specs.jsonl": FILES["specs.jsonl"], "manifest.json": { servers } });
  expect(notes).toContain("1 Variables that a remote server requires");
});
