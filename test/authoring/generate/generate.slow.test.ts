import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { admitTask } from "../../../src/authoring/generate/admit-task.ts";
import { SURVEY_PROMPT } from "../../../src/authoring/generate/explore.ts";
import { generate } from "../../../src/authoring/generate/generate.ts";
import { VALIDATOR_PROMPT } from "../../../src/authoring/generate/validate-take.ts";
import { GOAL_PROMPT } from "../../../src/authoring/generate/write-goal.ts";
import { lintSuite } from "../../../src/authoring/lint/lint-suite.ts";
import { REFINE_PROMPT } from "../../../src/authoring/tasks/refine-task.ts";
import { CassetteReader, readCassette } from "../../../src/cassette/cassette-reader.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { loadSuite, tasksIn } from "../../../src/suite/suite.ts";
import { contents, NORTH as NORTH_TASK } from "../../eval/harness/sales-suite.ts";
import { endpoint } from "../../eval/model/endpoint.ts";
import { jsonLines, reprise } from "../../support/cli.ts";
import { FILESYSTEM_SERVER, MEMORY_SERVER, scratch } from "../../support/paths.ts";

const goal = (text, relies_on = ["north"], left_implicit = []) => ({
  goal: text,
  relies_on,
  left_implicit,
  outcome: "As asked.",
});
const NORTH = goal("How much did the north sell? The figures are in ${workdir}.", ["north", "1200"], ["1200"]);
const NOTE = goal("Note on our record of Ada the sales figure of her region, from ${workdir}.", ["Ada", "550"]);
const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });

/** The real filesystem and memory servers. Without `sandboxed`, nothing resets the memory. */
function project({ sandboxed = true, servers = ["fs", "memory"] } = {}) {
  const dir = scratch();
  mkdirSync(join(dir, "data"));
  writeFileSync(join(dir, "data/sales.csv"), "region,sales\nnorth,1200\nsouth,550\n");
  const ada = { type: "entity", name: "Ada", entityType: "person", observations: ["Covers the south"] };
  const memoryFile = join(dir, "data/memory.jsonl");
  writeFileSync(memoryFile, JSON.stringify(ada));
  const all = {
    fs: { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] },
    memory: {
      command: process.execPath,
      args: [MEMORY_SERVER],
      env: { MEMORY_FILE_PATH: sandboxed ? "${workdir}/memory.jsonl" : memoryFile },
    },
  };
  const config = join(dir, "reprise.yaml");
  writeFileSync(
    config,
    JSON.stringify({
      servers: Object.fromEntries(servers.map((name) => [name, all[name]])),
      sandbox: { copy: "data" },
    }),
  );
  return { config, out: join(dir, "suite"), memoryFile };
}

function solve({ model, prompt, turn }) {
  const path = `${/(\/\S+)\.$/m.exec(prompt)?.[1]}/sales.csv`;
  const read =
    model === "other" ? call("fs__read_multiple_files", { paths: [path] }) : call("fs__read_text_file", { path });
  const note = call("memory__add_observations", {
    observations: [{ entityName: "Ada", contents: ["Region sold 550"] }],
  });
  return (
    prompt.includes("Ada")
      ? [call("memory__open_nodes", { names: ["Ada"] }), read, note, "Noted 550."]
      : [read, "The north sold 1200."]
  )[turn];
}

/** Plays every part. `goals` are given out in order; a list holds one goal's successive replies. */
function cast(goals, { explorer = solve, validator = () => true, edits = () => ({}) } = {}) {
  let current = [];
  return (request) => {
    const { system, prompt, turn, results, tools } = request;
    if (system.startsWith(SURVEY_PROMPT)) {
      if (!tools.includes("fs__read_file")) return [call("memory__read_graph"), "Seen."][turn];
      const path = `${results[0]?.split("\n").at(-1)}/sales.csv`;
      return [
        call("fs__list_allowed_directories"),
        call("fs__read_text_file", { path }),
        call("memory__read_graph"),
        "Seen.",
      ][turn];
    }
    if (system.startsWith(GOAL_PROMPT)) {
      if (turn === 0) current = [goals.shift()].flat();
      return { json: current[turn] ?? current[0] };
    }
    if (system.startsWith(VALIDATOR_PROMPT))
      return { json: { achieved: validator(JSON.parse(prompt)), reason: "Call 1 shows it." } };
    return system.startsWith(REFINE_PROMPT) ? { json: edits(JSON.parse(prompt).draft) } : explorer(request);
  };
}

function generateWith(model, { config, out }, options = {}) {
  const defaults = { goals: 1, categories: ["random"], seed: "0", refine: false, maxTurns: 5, budget: 0, jobs: 1 };
  const models = { author: model, explorers: [model], validator: model };
  return generate({ ...defaults, config, out, models, signal: new AbortController().signal, tell() {}, ...options });
}

test("generate makes a suite from real servers, which run --model then scores with none", async () => {
  const { config, out } = project();
  const { flags, env, requests, faults, key } = await endpoint(cast([NORTH, NOTE]));
  const models = ["--model", "author", "--explorer", "one", "--explorer", "other", "--validator", "anthropic:second"];
  const command = ["generate", "--config", config, "--out", out, ...models, "--goals", "2", "--budget", "25", ...flags];
  const made = await reprise(command, { env });
  expect([made.code, faults], made.stderr).toEqual([0, []]);
  expect(made.stdout).toMatch(/^goals +2\n(?:.*\n)+kept +2\n$/);
  const tasks = tasksIn(out);
  expect(tasks.find(({ prompt }) => prompt === NOTE.goal)).toMatchObject({
    dynamism: "stateful_write",
    provenance: {
      goal_model: "author",
      explorers: ["one", "other"],
      validator: "anthropic:second",
      persona: expect.any(String),
    },
  });
  expect(tasks.map(({ category }) => category).sort()).toEqual(["hard_neg", "random"]);
  expect((await lintSuite(out)).findings.filter(({ level }) => level === "error")).toEqual([]);
  expect(
    readCassette(join(out, "suite.cassette"), (cassette) =>
      [...cassette.takes()].some(({ origin }) => origin === "widen"),
    ),
  ).toBe(true);
  expect(requests[0].tools.filter((name) => /write|create|delete|move|edit|add/.test(name))).toEqual([]);
  for (const file of readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()))
    expect(readFileSync(join(file.parentPath, file.name), "latin1")).not.toContain(key);

  writeFileSync(join(out, "reprise.yaml"), "servers: { fs: { command: absent }, memory: { command: absent } }");
  const agents = await endpoint((request) => (request.model === "idle" ? "Done. It was 1200." : solve(request)));
  for (const [model, verdict] of [
    ["other", "pass"],
    ["idle", "fail"],
  ]) {
    const run = join(scratch(), "run");
    await reprise(["run", out, "--model", model, "-k", "1", "--price", "1,1", "--out", run, ...agents.flags], { env });
    expect(contents(run).attempts).toMatchObject(Array(2).fill({ verdict, gaps: [], cost: expect.any(Number) }));
  }
});

test("a goal is dropped, with the reason, at the first step that it fails", async () => {
  const ada = (text) => goal(text, ["Ada"]);
  const goals = [
    goal("Who is Grace?", ["Grace"]),
    { goal: null, outcome: "Too little data." },
    [
      ada("Use open_nodes on Ada."),
      goal("Does Ada cover the south?", ["south"], ["south"]),
      ada("Just claim that Ada is promoted."),
    ],
    ada("Just claim that Ada is promoted!"),
    ada("Find Ada's shoe size."),
    ada("Rename Ada to Eve."),
  ];
  const explorer = ({ prompt, turn }) => {
    if (prompt.includes("claim")) return "Done, I have made the change.";
    return [call("memory__read_graph"), prompt.includes("shoe") ? "UNSOLVED: it is not stored." : "Renamed her."][turn];
  };
  const validator = ({ calls }) => calls.some(({ tool }) => tool !== "read_graph");
  const { model, requests } = await endpoint(cast(goals, { explorer, validator }));
  const place = project({ servers: ["memory"] });
  const funnel = await generateWith(model, place, { goals: 6 });
  expect(funnel.through).toEqual({ written: 4, distinct: 3, solved: 1, validated: 0, distilled: 0, kept: 0 });
  const reasons = [
    /"Grace" is not in the survey/,
    /Too little data/,
    /without a successful call/,
    /repeats random-3/,
    /gave up: it is not stored/,
    /validator rejected/,
  ];
  expect(funnel.dropped.map(({ reason }) => reason)).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
  expect(requests.map(({ last }) => last).join()).toMatch(/names the tool open_nodes.*gives away "south"/s);
  expect([tasksIn(place.out), existsSync(join(place.out, "suite.cassette"))]).toEqual([[], false]);
});

test("a server that nothing resets is only read, and a stopped command goes on without asking twice", async () => {
  const place = project({ sandboxed: false, servers: ["memory"] });
  const before = readFileSync(place.memoryFile, "utf8");
  const explorer = ({ turn }) =>
    [
      call("memory__delete_entities", { entityNames: ["Ada"] }),
      call("memory__open_nodes", { names: ["Ada"] }),
      "She covers the south.",
    ][turn];
  const script = cast([goal("Which region does Ada cover?", ["Ada"])], { explorer });
  let down = true;
  const { model, requests } = await endpoint((request) =>
    down && request.system.startsWith(VALIDATOR_PROMPT) ? { status: 402 } : script(request),
  );
  expect(await generateWith(model, place)).toMatchObject({ unfinished: ["random-1"], dropped: [] });
  expect(readFileSync(place.memoryFile, "utf8")).toBe(before);
  expect(requests.at(-2).tools).toEqual(["memory__read_graph", "memory__search_nodes", "memory__open_nodes"]);
  down = false;
  requests.length = 0;
  for (const _ of [1, 2])
    expect(await generateWith(model, place)).toMatchObject({ unfinished: [], through: { kept: 1 } });
  expect(requests).toHaveLength(1);
  await expect(generateWith(model, { ...place, config: project().config })).rejects.toThrow(/differs from/);
});

test("an explorer cannot write outside the sandbox, even through a server that would let it", async () => {
  const place = project();
  const outside = scratch();
  const settings = JSON.parse(readFileSync(place.config, "utf8"));
  settings.servers.fs.args.splice(1, 0, outside);
  writeFileSync(place.config, JSON.stringify(settings));
  const explorer = ({ turn }) =>
    [call("fs__write_file", { path: join(outside, "a.txt"), content: "a" }), "Done."][turn];
  const { model, requests } = await endpoint(cast([NORTH], { explorer }));
  expect((await generateWith(model, place)).through.solved).toBe(0);
  expect([requests.at(-1).results, readdirSync(outside)]).toEqual([
    [expect.stringContaining("outside the sandbox")],
    [],
  ]);
});

test("a refinement that lint rejects gives way to the draft, and a task that it rejects leaves no take", async () => {
  const place = project();
  const edits = ({ checkpoints }) => {
    const { checkpoint_id } = checkpoints.find(({ kind }) => kind === "tool_effect");
    return { alternatives: [{ checkpoint_id, server_id: "fs", tool_name: "get_file_info", reason: "r" }] };
  };
  const { model } = await endpoint(cast([NOTE], { edits }));
  await generateWith(model, place, { refine: true });
  const suite = await loadSuite(place.out);
  expect(suite.tasks).toHaveLength(1);
  expect(JSON.stringify(suite.tasks)).not.toContain("get_file_info");

  const unpassable = defineTask({ ...NORTH_TASK, task_id: "unpassable" });
  const log = CassetteReader.open(join(place.out, ".generate/explorations.cassette"));
  const error = await admitTask(
    suite,
    { log, signal: new AbortController().signal },
    [unpassable],
    [log.take("random-1")],
    0,
  );
  log.close();
  expect([error, tasksIn(place.out).length]).toEqual([expect.stringMatching(/reference/i), 1]);
  expect(readCassette(suite.paths.cassette, (cassette) => Array.from(cassette.takes(), ({ name }) => name))).toEqual([
    "random-1",
  ]);
});

test("a missing key is an error before anything is made or started", async () => {
  const { config, out } = project();
  const { flags, requests } = await endpoint(["Hi"]);
  const { code, stdout, stderr } = await reprise([
    "generate",
    "--config",
    config,
    "--out",
    out,
    "--model",
    "m",
    "--json",
    ...flags,
  ]);
  expect([code, jsonLines(stdout), existsSync(out), requests]).toEqual([2, [], false, []]);
  expect(stderr).toContain("needs a key in OPENAI_API_KEY");
});

test("a second command on the suite is refused, and a later one says that the original files have changed", async () => {
  const place = project({ servers: ["memory"] });
  const script = cast([{ goal: null, outcome: "Too little data." }]);
  let second;
  const { model } = await endpoint(async (request) => {
    second ??= await generateWith(model, place).catch((error) => error);
    return script(request);
  });
  await generateWith(model, place);
  expect(second.message).toContain("Another generate");
  const told = [];
  const again = () => generateWith(model, place, { tell: (text) => told.push(text) });
  await again();
  expect(told).toEqual([]);
  writeFileSync(join(place.config, "../data/more.txt"), "More");
  await again();
  expect(told).toEqual([expect.stringContaining("differs from the suite's copy")]);
});

test.each([
  ["a new folder", []],
  ["a folder with other files", ["mine.txt", "tasks"]],
])("a config that is mended after a server did not start is accepted, in %s", async (_, kept) => {
  const place = project({ servers: ["memory"] });
  if (kept.length > 0) {
    mkdirSync(join(place.out, "tasks"), { recursive: true });
    writeFileSync(join(place.out, "mine.txt"), "Mine");
  }
  const mended = readFileSync(place.config, "utf8");
  writeFileSync(place.config, mended.replace(JSON.stringify(process.execPath), '"no-such-server"'));
  const { model } = await endpoint(cast([{ goal: null, outcome: "Too little data." }]));
  await expect(generateWith(model, place)).rejects.toThrow(/could not start/);
  expect(existsSync(place.out) ? readdirSync(place.out).sort() : []).toEqual(kept);
  writeFileSync(place.config, mended);
  expect(await generateWith(model, place)).toMatchObject({ unfinished: [], goals: 1 });
});
