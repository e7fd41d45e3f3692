import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { scratch } from "../../support/paths.ts";
import { GOOD, NORTH, planned, READ, recordedSuite, run, salesSuite, TOTAL, WRITE, writeTask } from "./sales-suite.ts";

const takesOf = (path) => readCassette(path, (cassette) => [...cassette.takes()]);
const passed = ({ checkpoints }) => Object.fromEntries(checkpoints.map(({ id, passed }) => [id, passed]));
const probing = (...probes) => ({
  task_id: "probed",
  prompt: "Look in ${workdir} please.",
  checkpoints: probes.map((probe) => ({ kind: "state_condition", probe })),
});

describe("replay", () => {
  test("the reference passes with the servers gone, and the cassette is untouched", async () => {
    const suite = await recordedSuite();
    writeFileSync(join(suite, "reprise.yaml"), "servers: { fs: { command: no-such-server } }");
    const before = readFileSync(join(suite, "suite.cassette"));
    const { attempts, reader } = await run({ suite, agent: "reference", k: 3 });
    expect(attempts.map(({ verdict }) => verdict)).toEqual(Array(6).fill("pass"));
    expect(attempts.every(({ calls, faithful_calls }) => calls > 0 && calls === faithful_calls)).toBe(true);
    expect(readFileSync(join(suite, "suite.cassette")).equals(before)).toBe(true);
    expect(reader.suitePath).toBe(suite);
    expect([...reader.tasks()].find(({ task_id }) => task_id === "total").state_checkpoints).toEqual([
      "write",
      "saved",
      "verified",
    ]);
  });

  test("a probe that the recording cannot answer is unknown, never unmet", async () => {
    const other = ["fs__write_file", { path: "@/report.txt", content: "It is 1750." }];
    const { attempts } = await run({
      suite: await recordedSuite(),
      task: ["total"],
      k: 2,
      agent: planned({ "total#1": [], "total#2": [READ, other] }),
    });
    expect(passed(attempts[0])).toEqual({ read: false, write: false, saved: null, verified: null });
    expect(attempts[0].verdict).toBe("fail");
    expect(passed(attempts[1]).verified).toBe(null);
    expect(attempts[1].verdict).toBe("inconclusive");
  });

  test("a task that hides a tool that it requires is named in a warning", async () => {
    const suite = await recordedSuite();
    writeTask(suite, { ...NORTH, enabled_tools: ["fs.read_txt_file"] });
    writeTask(suite, { ...TOTAL, enabled_tools: ["fs.*"] });
    const { warnings } = await run({ suite, agent: "reference" });
    expect(warnings).toEqual([expect.stringMatching(/^No agent can pass task "north": enabled_tools/)]);
  });

  test("a suite's file in place of its folder is refused, naming the folder", async () => {
    const suite = salesSuite();
    await expect(run({ suite: join(suite, "reprise.yaml"), agent: "reference" })).rejects.toThrow(`folder, ${suite}.`);
  });

  test("a task with no recording is refused before anything is written", async () => {
    const suite = await recordedSuite();
    writeTask(suite, { ...NORTH, task_id: "new" });
    const out = join(scratch(), "run");
    await expect(run({ suite, out, agent: planned(GOOD) })).rejects.toThrow(/task "new".*--mode record/);
    expect(existsSync(out)).toBe(false);
  });
});

describe("record", () => {
  test("a recorded failure of a verifier is reused for the same history, and the task keeps its passing take", async () => {
    const suite = salesSuite([TOTAL]);
    const plan = { "total#1": [READ], "total#2": [READ, WRITE], "total#3": [{ fail: "The provider refused." }] };
    const recorded = await run({ suite, mode: "record", k: 3, jobs: 1, agent: planned(plan) });
    expect(recorded.verdicts).toEqual({ "total#1": "fail", "total#2": "pass", "total#3": "error" });
    const takes = takesOf(join(suite, "suite.cassette"));
    expect(takes.map(({ name }) => name)).toEqual(["total#1", "total#2"]);
    expect(takes[0].world).toBe(takes[1].world);

    const replayed = await run({ suite, k: 2, agent: planned(plan) });
    expect(replayed.attempts.map(passed)).toEqual(recorded.attempts.slice(0, 2).map(passed));
    expect(takesOf(replayed.reader.logPath).map(({ meta }) => meta.from)).toEqual(["total#2", "total#2"]);
  });

  test("an outcome is not reused once the verifier's script is edited, until it is recorded again", async () => {
    const suite = salesSuite([probing({ command: ["sh", "-c", "sh verify.sh state.txt"] })]);
    const write = (name, text) => writeFileSync(join(suite, name), text);
    const agent = planned({ "*": [READ] });
    const verdict = async (mode) => (await run({ suite, mode, agent })).attempts[0].verdict;
    write("verify.sh", "exit 0\n");
    write("state.txt", "live");
    expect(await verdict("record")).toBe("pass");
    write("verify.sh", "exit 0\r\n");
    write("state.txt", "reset");
    expect(await verdict("replay")).toBe("pass");
    write("verify.sh", "exit 1\n");
    expect(await run({ suite, agent, k: 2 })).toMatchObject({
      verdicts: { "probed#1": "inconclusive", "probed#2": "inconclusive" },
      warnings: [expect.stringMatching(/verify.sh has changed.*--mode record/)],
    });
    expect([await verdict("record"), await verdict("replay")]).toEqual(["fail", "fail"]);
  });
});

describe("extend", () => {
  test("a miss goes live once, and replays from then on", async () => {
    const suite = await recordedSuite();
    const agent = planned({ north: [["fs__read_text_file", { path: "@/notes.txt" }], READ, { say: "1200" }] });
    const gaps = async (mode) => (await run({ suite, mode, agent, task: ["north"] })).attempts[0].gaps.length;
    expect([await gaps("replay"), await gaps("extend"), await gaps("replay")]).toEqual([1, 0, 0]);
  });
});

describe("live", () => {
  test("each attempt has a fresh sandbox, which is probed and then torn down, and nothing is recorded", async () => {
    const marks = join(scratch(), "marks");
    const hook = (word) => ["sh", "-c", `echo ${word} "$REPRISE_WORKDIR" >> "$0"`, marks];
    const suite = salesSuite(
      [
        probing(
          { command: ["sh", "-c", 'test ! -e mark -a ! -e "$0/mark" && touch "$0/mark"', "${workdir}"] },
          { command: hook("probe") },
        ),
      ],
      {
        sandbox: { copy: "world", setup: hook("setup"), teardown: hook("teardown") },
      },
    );
    const { verdicts } = await run({ suite, mode: "live", k: 2, jobs: 1, agent: planned({}) });
    expect(verdicts).toEqual({ "probed#1": "pass", "probed#2": "pass" });
    const lines = readFileSync(marks, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(" "));
    expect(lines.map(([word]) => word)).toEqual(["setup", "probe", "teardown", "setup", "probe", "teardown"]);
    expect(new Set(lines.map(([, folder]) => folder)).size).toBe(2);
    expect(lines.some(([, folder]) => existsSync(folder))).toBe(false);
    expect(existsSync(join(suite, "suite.cassette"))).toBe(false);
  });

  test.each([
    ["exits 1", { command: ["false"] }, "fail"],
    ["exits 127", { command: ["sh", "-c", "no-such-verifier"] }, "error"],
    ["cannot start", { command: ["no-such-verifier"] }, "error"],
    ["times out", { command: ["sleep", "600"], timeout_s: 0.05 }, "error"],
    ["is signalled", { command: ["sh", "-c", "kill -9 $$"] }, "error"],
  ])("a verifier that %s", async (_, probe, verdict) => {
    const { attempts } = await run({ suite: salesSuite([probing(probe)]), mode: "live", agent: planned({}) });
    expect(attempts[0].verdict).toBe(verdict);
  });

  test("a verifier can read the agent's messages, and then replay cannot reuse it", async () => {
    const probe = {
      command: ["sh", "-c", 'grep -q "output_text.*forty-two" "$MCP_MESSAGES"'],
      env: { MCP_MESSAGES: "${messages}" },
    };
    const suite = salesSuite([probing(probe)]);
    const agent = planned({ "*": [READ, { say: "forty-two" }] });
    expect((await run({ suite, agent, mode: "record" })).attempts[0].verdict).toBe("pass");
    expect((await run({ suite, agent })).attempts[0].verdict).toBe("inconclusive");
  });

  test.each([
    ["sandbox", { sandbox: { setup: ["sh", "-c", "echo no database; exit 3"] } }, /no database/],
    ["server", { servers: { fs: { command: "no-such-server" } } }, /no-such-server/],
    [
      "server's variable",
      { servers: { fs: { command: "sh", env: { KEY: "${env:REPRISE_UNSET}" } } } },
      /REPRISE_UNSET is not set/,
    ],
  ])("a %s that fails is an error, with a take that says why", async (_, config, cause) => {
    const { attempts, reader } = await run({ suite: salesSuite([NORTH], config), mode: "live", agent: planned(GOOD) });
    expect(attempts).toMatchObject([{ verdict: "error", ended: "error", error: expect.stringMatching(cause) }]);
    expect(takesOf(reader.logPath).map(({ name }) => name)).toEqual(["north#1"]);
  });

  test("a server that hangs as it starts is an error, though the agent gives up on it and ends well", async () => {
    const suite = salesSuite([NORTH], { servers: { fs: { command: "sleep", args: ["600"] } } });
    const attempt = async ({ take }) => {
      const link = take.dial("fs")({ frame() {}, closed() {} });
      link.send({ bytes: Buffer.from('{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}') });
      return { answer: "I have no tools." };
    };
    const { attempts } = await run({ suite, mode: "live", agent: { name: "impatient", settings: {}, attempt } });
    expect(attempts).toMatchObject([{ verdict: "error", error: expect.stringMatching(/"fs" never answered/) }]);
  });

  test("a teardown that fails is reported and changes no verdict", async () => {
    const suite = salesSuite([probing({ command: ["true"] })], { sandbox: { teardown: ["false"] } });
    const { attempts, warnings } = await run({ suite, mode: "live", agent: planned({}) });
    expect(attempts[0].verdict).toBe("pass");
    expect(warnings).toEqual([expect.stringMatching(/teardown/)]);
  });
});

test.each([".", "tasks/run", "world/run"])("a run into the suite's %s is refused", async (folder) => {
  const suite = salesSuite();
  const out = join(suite, folder);
  await expect(run({ suite, out, mode: "live", agent: planned({}) })).rejects.toThrow(/a folder of its own/);
  expect(existsSync(join(out, "run.json"))).toBe(false);
});

test("a verifier that could not run is quoted, so that the set-up can be mended", async () => {
  const probe = { command: ["sh", "-c", "echo Checking; echo The module psycopg2 is missing. >&2; exit 127"] };
  const { attempts } = await run({ suite: salesSuite([probing(probe)]), mode: "live", agent: planned({}) });
  expect(attempts).toMatchObject([{ verdict: "error", error: expect.stringContaining("psycopg2 is missing") }]);
});
