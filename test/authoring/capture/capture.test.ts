import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { capture } from "../../../src/authoring/capture/capture.ts";
import { loadSuite } from "../../../src/suite/suite.ts";
import { planned, READ, run, salesSuite, WRITE } from "../../eval/harness/sales-suite.ts";
import { FILESYSTEM_SERVER, RAW_SERVER, scratch } from "../../support/paths.ts";

vi.stubEnv("TMPDIR", scratch());

const fs = { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] };
const newSuite = (servers = {}) =>
  salesSuite([], { servers: { fs, ...servers }, sandbox: { copy: "world", local: ["fs"] } });
const saying = (answer, ...steps) => planned({ "*": [...steps, { say: `ANSWER: ${answer}` }] });

function captured(suite, agent, more = {}) {
  const host = { signal: new AbortController().signal, warn() {} };
  const prompt = "What did the north sell, by sales.csv in ${workdir} ?";
  return capture({ suite, agent, prompt, k: 1, timeoutS: 60, ...host, ...more });
}

function filesOf(suite) {
  const names = readdirSync(suite, { recursive: true }).filter((name) => statSync(join(suite, name)).isFile());
  return names.map((name) => [name, readFileSync(join(suite, name), "hex")]);
}

test("the agent is asked for the closing line, and --force replaces its task", async () => {
  const [suite, agent] = [newSuite(), saying(1200, READ)];
  const attempt = vi.spyOn(agent, "attempt");
  const { task, file } = await captured(suite, agent, { k: 2 });
  const asked = new RegExp(String.raw`^Today's date is ${task.now}.\n\nWhat .* in /\S+ \?\n\n.*ANSWER:`);
  expect(attempt.mock.calls.map(([{ prompt }]) => asked.test(prompt))).toEqual([true, true]);
  expect(task.prompt).not.toContain("ANSWER");
  const verdict = async (answer) => (await run({ suite, agent: saying(answer, READ) })).attempts[0].verdict;
  expect([await verdict(1200), await verdict(550)]).toEqual(["pass", "fail"]);

  const south = { id: task.task_id, prompt: "What did the south sell, by sales.csv in ${workdir} ?" };
  await expect(captured(suite, saying(550, READ), south)).rejects.toThrow(/already has a task.*--force/);
  expect((await captured(suite, saying(550, READ), { ...south, force: true })).file).toBe(file);
  expect([(await loadSuite(suite)).tasks.length, await verdict(550)]).toEqual([1, "pass"]);
});

const crashing = {
  ...saying(1, WRITE),
  attempt: async (given) => ({ ...(await saying(1, WRITE).attempt(given)), ended: "exit", error: "It broke." }),
};

test.each([
  ["does nothing", saying(1200), {}, /made no call.*unchanged\.$/s],
  [
    "is refused its only call",
    saying("done", ["fs__read_text_file", { path: "@/none.csv" }]),
    {},
    /No call of.*unchanged/s,
  ],
  ["cannot start", planned({ "*": [{ fail: "No key." }] }), {}, /No key/],
  ["crashes after a write", crashing, {}, /It broke.*reprise show /s],
  ["gives another answer than was expected", saying(550, READ), { expect: ["1200"] }, /1200/],
  ["fails its second take", planned({ "t#1": [READ, { say: "ANSWER: 1200" }] }), { id: "t", k: 2 }, /made no call/],
])("an agent that %s leaves the suite as it was", async (_, agent, more, message) => {
  const suite = newSuite();
  const before = filesOf(suite);
  await expect(captured(suite, agent, more)).rejects.toThrow(message);
  expect(filesOf(suite)).toEqual(before);
});

test("a server that nothing resets is named first, and is not written to twice without --yes", async () => {
  const suite = newSuite({ raw: { command: process.execPath, args: [RAW_SERVER] } });
  const agent = saying("done", ["raw__set", { key: "a", value: "1" }]);
  const attempt = vi.spyOn(agent, "attempt");
  await expect(captured(suite, agent, { k: 2 })).rejects.toThrow(/cannot be reset.*: raw\..*--yes/);
  expect(attempt).not.toHaveBeenCalled();
  const said = [];
  await captured(suite, agent, { k: 2, yes: true, prompt: "Set a to 1.", warn: (text) => said.push(text) });
  expect([said[0], attempt.mock.calls.length]).toEqual([expect.stringContaining("cannot be reset"), 2]);
});
