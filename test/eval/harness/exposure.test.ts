import { describe, expect, test } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { STRATEGIES } from "../../../src/eval/harness/choices.ts";
import { chooseDistractors } from "../../../src/eval/harness/distractors.ts";
import { promptOf } from "../../../src/eval/harness/prompt.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { textOf } from "../../../src/mcp/wire/protocol.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { FILESYSTEM_SERVER } from "../../support/paths.ts";
import { GOOD, NORTH, planned, READ, recordedSuite, run, salesSuite, TOTAL, WRITE, writeTask } from "./sales-suite.ts";

/** Runs one task with an agent that only lists, and gives what it saw. */
async function seen(options) {
  const tools = [];
  const attempt = async ({ take }) => {
    for (const server of take.servers) {
      const caller = await Caller.connect(take.dial(server));
      for (const { name } of await caller.list("tools/list")) tools.push(`${server}.${name}`);
    }
    return { answer: "" };
  };
  const { reader } = await run({ task: ["total"], agent: { name: "lister", settings: {}, attempt }, ...options });
  expect(([...reader.tasks()][0].tools ?? tools).toSorted()).toEqual(tools.toSorted());
  return tools.sort();
}

describe("pools", () => {
  const gold = ["fs.read_text_file", "fs.write_file"];

  test("gold is what the task requires, target adds seeded distractors, and full hides nothing", async () => {
    const suite = await recordedSuite();
    expect(await seen({ suite, pool: "gold" })).toEqual(gold);
    expect(await seen({ suite })).toHaveLength(14);
    const target = await seen({ suite, pool: "target", distractors: 4 });
    expect(target).toHaveLength(6);
    expect(target).toEqual(expect.arrayContaining(gold));
    expect(await seen({ suite, pool: "target", distractors: 4 })).toEqual(target);
    expect(await seen({ suite, pool: "target", distractors: 4, seed: "1" })).not.toEqual(target);
  });

  test("live servers are asked for their tools where none are recorded", async () => {
    const tools = await seen({
      suite: salesSuite(),
      mode: "live",
      pool: "target",
      strategy: "cross_domain",
      distractors: 2,
    });
    expect(tools.map((tool) => tool.split(".")[0])).toEqual(["fs", "fs", "memory", "memory"]);
  });

  test("SERVER.* enables a whole server, and the others are never started", async () => {
    const servers = {
      fs: { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] },
      other: { command: "no-such-server" },
    };
    const suite = salesSuite([{ ...NORTH, enabled_tools: ["fs.*"] }], { servers });
    expect(await seen({ suite, task: ["north"], mode: "live", pool: "target", distractors: 20 })).toHaveLength(14);
    expect((await run({ suite, mode: "live", agent: planned(GOOD) })).verdicts).toEqual({ "north#1": "pass" });
  });

  test("a hidden tool cannot be called, and the log still holds the whole list", async () => {
    const suite = await recordedSuite();
    writeTask(suite, { ...TOTAL, enabled_tools: ["fs.read_text_file", "fs.move_file"] });
    expect(await seen({ suite })).toEqual(["fs.move_file", "fs.read_text_file"]);
    const heard = [];
    const { attempts, reader } = await run({ suite, task: ["total"], agent: planned(GOOD, heard) });
    expect(heard[1]).toMatchObject({ served: "fault", result: { isError: true } });
    expect(attempts[0].verdict).toBe("fail");
    const { exchanges } = readCassette(reader.logPath, (log) => log.takeLog(log.take("total#1")));
    expect(exchanges.find(({ method }) => method === "tools/list").result.tools).toHaveLength(14);
  });
});

describe("distractors", () => {
  const tool = (id, description, tags) => ({ id, server: id.split(".")[0], name: id.split(".")[1], description, tags });
  const required = [tool("mail.search", "Find messages in the inbox by sender", ["work"])];
  const others = [
    tool("mail.archive", "Put away a thread", ["work"]),
    tool("wiki.search", "Look through pages", ["work"]),
    tool("chat.find_messages", "Find messages by sender", ["work"]),
    tool("weather.forecast", "Tomorrow's rain", ["outdoors"]),
    ...Array.from({ length: 20 }, (_, index) => tool(`crm.tool${index}`, "Something else", ["work"])),
  ];
  const chosen = (strategy, count, seed = "0") =>
    chooseDistractors(others, required, { strategy, count, seed }).map(({ id }) => id);

  test("each strategy picks its own kind, and no other", () => {
    expect(chosen("same_name", 8)).toEqual(["wiki.search"]);
    expect(chosen("sibling", 8)).toEqual(["mail.archive"]);
    expect(chosen("cross_domain", 8)).toEqual(["weather.forecast"]);
    expect(chosen("hard_neg", 1)).toEqual(["chat.find_messages"]);
    expect(chosen("stratified", 4)).toEqual(["wiki.search", "mail.archive", "chat.find_messages", "weather.forecast"]);
    expect(chosen(undefined, 8)[0]).toBe("wiki.search");
    expect(chosen("random", 8)).not.toEqual(chosen("random", 8, "1"));
  });

  test.each([...STRATEGIES, undefined])("%s does not depend on the order of the lists", (strategy) => {
    const reversed = chooseDistractors(others.toReversed(), required, { strategy, count: 8, seed: "0" });
    expect(reversed.map(({ id }) => id)).toEqual(chosen(strategy, 8));
  });

  test("paragraphs are mixed into the context, which keeps its order", () => {
    const task = defineTask({
      ...NORTH,
      now: "2026-10-01",
      context: { necessary: ["n1", "n2", "n3"], distractors: ["d1", "d2"] },
    });
    const parts = (padding) => promptOf(task, padding).split("\n\n");
    expect(parts({ paragraphs: 0 })).toEqual(["Today's date is 2026-10-01.", "n1", "n2", "n3", NORTH.prompt]);
    expect(parts({}).slice(1, -1).sort()).toEqual(["d1", "d2", "n1", "n2", "n3"]);
    const padded = parts({ paragraphs: 3, spare: ["d1", "n1", "s1"] });
    expect(padded.filter((part) => /^n\d/.test(part))).toEqual(["n1", "n2", "n3"]);
    expect(padded.filter((part) => /^[ds]\d/.test(part)).sort()).toEqual(["d1", "d2", "s1"]);
    expect(new Set(["0", "1", "2", "3"].map((seed) => promptOf(task, { seed }))).size).toBeGreaterThan(1);
  });
});

describe("faults", () => {
  test("a faulted write joins no history, so only an agent that tries again passes", async () => {
    const suite = await recordedSuite();
    const faults = [
      { kind: "timeout", tool_name: "write_file", delay_ms: 1 },
      { kind: "delay", nth: 1, delay_ms: 1 },
    ];
    writeTask(suite, { ...TOTAL, faults });
    const heard = [];
    const agent = planned({ "total#1": [READ, WRITE, WRITE], "total#2": [READ, WRITE] }, heard);
    expect((await run({ suite, task: ["total"], k: 2, jobs: 1, agent })).verdicts).toEqual({
      "total#1": "pass",
      "total#2": "fail",
    });
    expect(heard.map(({ served }) => served)).toEqual(["exact", "fault", "exact", "exact", "fault"]);
    expect(textOf(heard[1].result)).toMatch(/timed out/);
    expect((await run({ suite, task: ["total"], agent: "reference" })).verdicts).toEqual({ "total#1": "pass" });
  });

  test("the seed chooses the call within a range, the same each time", async () => {
    const suite = await recordedSuite();
    writeTask(suite, { ...NORTH, faults: [{ kind: "error", nth: [2, 4], message: "Busy." }] });
    const places = async (seed) => {
      const heard = [];
      await run({
        suite,
        task: ["north"],
        k: 12,
        jobs: 1,
        seed,
        agent: planned({ north: Array(5).fill(READ) }, heard),
      });
      return heard.flatMap(({ result }, index) => (textOf(result) === "Busy." ? [(index % 5) + 1] : []));
    };
    const first = await places("0");
    expect([first.length, new Set(first)]).toEqual([12, new Set([2, 3, 4])]);
    expect(await places("0")).toEqual(first);
    expect(await places("1")).not.toEqual(first);
  });
});
