import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RepriseError } from "../../../src/base/reprise-error.ts";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { scratch } from "../../support/paths.ts";
import { GOOD, NORTH, planned, READ, recordedSuite, run, writeTask } from "./sales-suite.ts";

const NOTES = ["fs__read_text_file", { path: "@/notes.txt" }];

test("finished attempts are skipped, errors are tried again, and k may grow", async () => {
  const suite = await recordedSuite();
  const first = await run({
    suite,
    k: 2,
    agent: planned({ ...GOOD, "north#1": [], "north#2": [{ fail: "Refused." }] }),
  });
  expect(first.verdicts).toEqual({ "north#1": "fail", "north#2": "error", "total#1": "pass", "total#2": "pass" });
  const { made, attempts, reader } = await run({ suite, out: first.out, k: 3, agent: planned(GOOD) });
  expect(made).toEqual(["north#2.2", "north#3", "total#3"]);
  expect(attempts.map(({ reruns }) => reruns)).toEqual(Array(6).fill(0));
  expect(readCassette(reader.logPath, (log) => [...log.takes()].map(({ name }) => name).sort())).toEqual(
    attempts.map(({ take }) => take),
  );
  expect((await run({ suite, out: first.out, k: 3, agent: planned(GOOD) })).made).toEqual([]);
});

test("a grown cassette reruns each attempt that had a gap, passes included, and only once", async () => {
  const suite = await recordedSuite();
  const stray = ["fs__read_text_file", { path: "@/nothing.txt" }];
  const agent = planned({ "north#1": [NOTES, ...GOOD.north], "north#2": GOOD.north, "north#3": [stray] });
  const options = { suite, agent, k: 3, task: ["north"], out: join(scratch(), "run") };
  const summary = ({ attempts }) => attempts.map(({ verdict, gaps, reruns }) => [verdict, gaps.length, reruns]);
  expect(summary(await run(options))).toEqual([
    ["pass", 1, 0],
    ["pass", 0, 0],
    ["inconclusive", 1, 0],
  ]);
  expect((await run(options)).made).toEqual([]);
  await run({ suite, mode: "extend", task: ["north"], agent: planned({ north: [NOTES] }) });
  expect(summary(await run(options))).toEqual([
    ["pass", 0, 1],
    ["pass", 0, 0],
    ["inconclusive", 1, 1],
  ]);
  expect((await run(options)).made).toEqual([]);
});

test("an attempt that only an unanswered probe left inconclusive is rerun once the cassette knows more", async () => {
  const suite = await recordedSuite();
  const probe = { command: ["sh", "-c", 'test -f "$0/sales.csv"', "${workdir}"] };
  writeTask(suite, { ...NORTH, checkpoints: [...NORTH.checkpoints, { kind: "state_condition", probe }] });
  const options = { suite, agent: planned(GOOD), task: ["north"], out: join(scratch(), "run") };
  expect((await run(options)).attempts).toMatchObject([{ verdict: "inconclusive", gaps: [] }]);
  await run({ ...options, mode: "record", out: undefined });
  expect((await run(options)).attempts).toMatchObject([{ verdict: "pass", reruns: 1 }]);
});

test.each([
  ["the agent", () => ({ agent: "reference" }), /the agent: was .*planned.*reference/],
  ["the pool", () => ({ pool: "gold" }), /--pool: was "full", is "gold"/],
  ["a limit", () => ({ maxCalls: 5 }), /--max-calls: was not given, is 5/],
  ["a smaller k", () => ({ k: 1 }), /-k: was 2, is 1/],
  ["the filter", () => ({ tag: ["read"] }), /the tasks: task "total" removed/],
  ["a task", (suite) => writeTask(suite, { ...NORTH, prompt: "Other." }), /task "north" edited[\s\S]*--rescore/],
  [
    "the rules",
    (suite) => writeFileSync(join(suite, "reprise.yaml"), "tools: { fs.write_file: { commutes: true } }"),
    /config's tools/,
  ],
  [
    "the cassette",
    (suite) =>
      void writeCassette(join(suite, "suite.cassette"), ({ store }) =>
        store.run("UPDATE message SET served = 1 WHERE id = 2"),
      ),
    /the cassette: recordings were changed/,
  ],
])("a change of %s is refused by name, and the run is left as it was", async (_, change, message) => {
  const options = { suite: await recordedSuite(), agent: planned(GOOD), k: 2, out: join(scratch(), "run") };
  await run(options);
  const files = () =>
    ["run.json", "tasks.jsonl", "attempts.jsonl"].map((name) => readFileSync(join(options.out, name), "utf8"));
  const before = files();
  await expect(run({ ...options, ...change(options.suite) })).rejects.toThrow(message);
  expect(files()).toEqual(before);
});

test("a run that has only errors starts over with a mended agent", async () => {
  const suite = await recordedSuite();
  const { out } = await run({ suite, agent: planned({ "*": [{ fail: "Cannot start." }] }) });
  const { attempts, reader } = await run({ suite, out, agent: "reference" });
  expect([reader.manifest.agent, ...attempts.map(({ verdict }) => verdict)]).toEqual(["reference", "pass", "pass"]);
});

test("half a line from a killed writer is dropped, and its attempt is made again", async () => {
  const options = { suite: await recordedSuite(), agent: planned(GOOD), out: join(scratch(), "run") };
  await run(options);
  const results = join(options.out, "attempts.jsonl");
  writeFileSync(results, readFileSync(results).subarray(0, -20));
  const { made, attempts } = await run(options);
  expect([made.length, attempts.length]).toEqual([1, 2]);
  appendFileSync(results, "{oops}\n");
  await expect(run(options)).rejects.toThrow(/attempts.jsonl, line 3, is damaged/);
});

test("a second run into the same folder is refused while the first is at work", async () => {
  const options = { suite: await recordedSuite(), task: ["north"], out: join(scratch(), "run") };
  let second;
  const attempt = async () => {
    second = await run({ ...options, agent: "reference" }).catch((error) => error.code);
    return {};
  };
  await run({ ...options, agent: { name: "first", settings: {}, attempt } });
  expect(second).toBe("run-locked");
});

test("a user's own file is never overwritten", async () => {
  const [suite, out] = [await recordedSuite(), scratch()];
  writeFileSync(join(out, "tasks.jsonl"), "mine\n");
  await expect(run({ suite, out, agent: "reference" })).rejects.toThrow(/not a run.*tasks.jsonl/);
  rmSync(join(out, "tasks.jsonl"));
  writeFileSync(join(out, "run.json"), '{"format":3}');
  await expect(run({ suite, out, agent: "reference" })).rejects.toThrow(/format version 3.*Upgrade/);
});

test("no attempt is started once the spending cap is reached", async () => {
  const attempt = () => Promise.reject(new RepriseError("spending-cap", "The cap is reached."));
  const { made, warnings } = await run({
    suite: await recordedSuite(),
    k: 5,
    jobs: 1,
    agent: { name: "dear", settings: {}, attempt },
  });
  expect([made.length, warnings]).toEqual([1, ["The cap is reached. No more attempts are started."]]);
});

test("an attempt that a stop cuts short leaves no result, and the finished ones stay", async () => {
  const stop = new AbortController();
  const good = planned({ "*": [READ] });
  const attempt = (assignment) => {
    if (assignment.attempt === 3) stop.abort();
    return good.attempt(assignment);
  };
  const { verdicts } = await run({
    suite: await recordedSuite(),
    k: 5,
    jobs: 1,
    task: ["north"],
    signal: stop.signal,
    agent: { ...good, attempt },
  });
  expect(Object.keys(verdicts)).toEqual(["north#1", "north#2"]);
});
