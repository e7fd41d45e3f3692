import { describe, expect, it } from "vitest";
import { distill } from "../../../src/authoring/distill/distill.ts";
import { check } from "../../../src/scoring/check/check.ts";
import { call, listing, madeUpLog } from "../../support/made-up-log.ts";

const tool = (name, properties, annotations) => ({ name, inputSchema: { properties }, annotations });
const DESTRUCTIVE = { readOnlyHint: false, destructiveHint: true };
const TOOLS = listing("fs", [
  tool("read_file", { path: {} }, { readOnlyHint: true }),
  tool("write_file", { path: {}, content: {} }, DESTRUCTIVE),
  tool("edit_file", { path: {}, newText: {} }, DESTRUCTIVE),
  tool("delete_file", { path: {} }, DESTRUCTIVE),
]);
const log = (calls, answer?) => madeUpLog([TOOLS, ...calls], { answer });
const read = (path, text) => call("fs.read_file", { path }, text);
const write = (path, content) => call("fs.write_file", { path, content });
const verdict = (task, calls, answer?) => check(log(calls, answer), task).verdict;

const PROMPT = "Add up the north region in sales.csv and leave the total in report.txt.";
const SALES = read("sales.csv", "region,amount\nnorth,1200\nsouth,310\nnorth,550");
const TOTAL = write("report.txt", "North total, as of 2031-01-05: 1750");
const EDIT = call("fs.edit_file", { path: "report.txt", newText: "1,750" });

describe("from one take", () => {
  const reference = log([
    read("nothing.txt", "!ENOENT"),
    read("notes.txt", "Call Ida at 555-0100."),
    SALES,
    write("report.txt", "draft"),
    TOTAL,
  ]);
  const task = distill({ logs: [reference], prompt: PROMPT });

  it("keeps the last write and the read that fed it, and only the facts of its text", () => {
    expect(task.checkpoints).toMatchObject([
      { kind: "value_produced", predicate: { contains_any: ["1200", "1750"] } },
      {
        kind: "tool_effect",
        arg_predicate: { must_include: { path: "report.txt" }, must_match: { content: { contains: "1750" } } },
      },
    ]);
    expect(task.ordering).toEqual([{ before_id: "read-sales-csv", after_id: "write-report-txt" }]);
  });

  it("fills in what describes the task", () => {
    expect(task).toMatchObject({
      reference_take: "take-1",
      now: "2025-06-15",
      dynamism: "stateful_write",
      servers_used: ["fs"],
    });
    expect(task.complexity).toMatchObject({
      trace_depth: 2,
      distinct_servers: 1,
      cross_server: false,
      state_coupling: true,
    });
  });

  it("forbids a destructive tool, except one that could make the required file", () => {
    expect(verdict(task, [SALES, TOTAL, call("fs.delete_file", { path: "x" })])).toBe("fail");
    expect(verdict(task, [SALES, TOTAL, EDIT])).toBe("pass");
    expect(verdict(task, [SALES, TOTAL, write("sales.csv", "")])).toBe("fail");
  });

  it("leaves a name that the agent chose freely unconstrained", () => {
    const free = distill({
      logs: [log([write("notes/tuesday.md", "Buy 40 stamps")])],
      prompt: "Note in the notes folder that I need 40 stamps.",
    });
    expect(verdict(free, [write("notes/a.txt", "stamps: 40")])).toBe("pass");
    expect(verdict(free, [write("a.txt", "stamps: 40")])).toBe("fail");
  });

  it("orders two writes only if one uses what the other answered", () => {
    const opened = call("hub.create_issue", { title: "Crash" }, "Created issue 4711");
    const calls = [
      opened,
      call("hub.add_comment", { issue: 4711, body: "Seen on Android" }),
      call("hub.create_label", { name: "mobile" }),
    ];
    const { ordering, complexity } = distill({
      logs: [log(calls)],
      prompt: 'Open an issue "Crash", comment that it is on Android, and make a label mobile.',
    });
    expect(ordering).toEqual([{ before_id: "create-issue", after_id: "add-comment-4711" }]);
    expect(complexity.runtime_branching).toBe(true);
  });

  it("finds figures in a language without spaces", () => {
    const made = distill({
      logs: [log([read("a.txt", "在庫は340個です")], "在庫は340個あります。")],
      prompt: "a.txt の在庫はいくつですか？",
    });
    expect(made.checkpoints.at(-1)).toMatchObject({
      predicate: { contains_all: ["340"] },
      scope: "final_assistant_message",
    });
  });

  it("requires the call itself where a read shows no value, and accepts a tool that gave the same", () => {
    const evidence = [
      log([call("fs.get_text", { file: "todo.txt" }, "ok"), call("fs.get_other", { file: "b.txt" }, "ok")]),
    ];
    const [checkpoint] = distill({
      logs: [log([read("todo.txt", "ok")])],
      prompt: "Look at todo.txt.",
      evidence,
    }).checkpoints;
    expect(checkpoint.equivalence_set.map(({ tool_name }) => tool_name)).toEqual(["read_file", "get_text"]);
  });

  it("asks for what a program found, not for the program", () => {
    const ran = call("box.execute_code", { code: "print(sum([9.3, 142, 2]))" }, "153.3");
    const made = distill({ logs: [log([ran], "They weigh 153.3 kg.")], prompt: "What do the parcels weigh?" });
    expect(verdict(made, [call("calc.calculate", { expression: "142+11.3" }, "153.30")], "153.3")).toBe("pass");
    expect(verdict(made, [ran], "142")).toBe("fail");
  });

  it("refuses a take in which nothing succeeded", () => {
    expect(() => distill({ logs: [log([read("a", "!no")])], prompt: PROMPT })).toThrow(/no call that succeeded/);
  });
});

describe("with more to go on", () => {
  it("accepts another tool only where the cassette shows it doing the same", () => {
    const withEvidence = (calls) => distill({ logs: [log([SALES, TOTAL])], prompt: PROMPT, evidence: [log(calls)] });
    expect(verdict(withEvidence([SALES, EDIT]), [SALES, EDIT])).toBe("pass");
    for (const args of [
      { path: "report.txt", newText: "1570" },
      { path: "sales.csv", newText: "1750" },
    ]) {
      expect(withEvidence([SALES, call("fs.edit_file", args)]).checkpoints[1].equivalence_set).toHaveLength(1);
    }
  });

  it("requires what all takes share, and accepts each one's route", () => {
    const logs = [
      log([SALES, call("fs.create_directory", { path: "tmp" }), TOTAL]),
      log([SALES, EDIT, call("fs.delete_file", { path: "old" })]),
    ];
    const task = distill({ logs, prompt: PROMPT });
    expect(task.checkpoints).toHaveLength(2);
    expect(logs.map((one) => check(one, task).verdict)).toEqual(["pass", "pass"]);
    expect(verdict(task, [SALES, call("fs.edit_file", { path: "report.txt", newText: "1200" })])).toBe("fail");
  });

  it("keeps only the facts that every final message states", () => {
    const team = read("team.txt", "lead: Priya Raman\ndesk: B-204");
    const logs = [log([team], "Priya Raman, at desk B-204."), log([team], "It is Priya Raman.")];
    expect(distill({ logs, prompt: "What does team.txt say of the lead?" }).checkpoints.at(-1).predicate).toEqual({
      contains_all: ["Priya Raman"],
    });
  });
});
