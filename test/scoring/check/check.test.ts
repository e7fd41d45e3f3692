import { describe, expect, it } from "vitest";
import { check } from "../../../src/scoring/check/check.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { call, effect, listing, madeUpLog, missed, value } from "../../support/made-up-log.ts";
import { seeded } from "../../support/random.ts";

const taskOf = (parts) =>
  defineTask({ task_id: "t", prompt: "p", ...(Array.isArray(parts) ? { checkpoints: parts } : parts) });
const score = (parts, calls, { scoring, rules, ...take } = {}) =>
  check(madeUpLog(calls, take), taskOf(parts), { scoring, rules });
/** The verdict under fair scoring, then under the paper's. */
const both = (parts, calls, options = {}) =>
  ["fair", "paper"].map((scoring) => score(parts, calls, { ...options, scoring }).verdict).join(" ");

const WRITE = effect("write", "fs.write_file", {
  must_include: { path: "a" },
  must_match: { content: { contains: "1750" } },
});
const wrote = (content = "1750", text = "ok") => call("fs.write_file", { path: "a", content }, text);
const FIGURE = value("figure", { contains_all: ["1750"] });
const DATE = value("date", { regex: "\\d{4}-\\d\\d-\\d\\d" });
const SAID = value("said", { contains_all: ["1750"] }, "final_assistant_message");
const NO_MOVE = { minefield_id: "m", forbidden_tool: { server_id: "fs", tool_name: "move_file" } };

describe("the four verdicts", () => {
  const fromElsewhere = (reason) => call("fs.read", {}, "1750", { served: "approximate", note: { reasons: [reason] } });
  it.each([
    ["all is met", [WRITE], [wrote()], "pass pass"],
    ["all is met despite a gap", [WRITE], [missed("fs.read"), wrote()], "pass pass"],
    ["an effect is missing", [WRITE], [call("fs.read")], "fail fail"],
    ["the call failed", [WRITE], [wrote("1750", "!denied")], "fail fail"],
    ["a failed call is enough", [{ ...WRITE, must_succeed: false }], [wrote("1750", "!denied")], "pass pass"],
    ["there was a gap", [WRITE], [missed("fs.read")], "inconclusive fail"],
    ["only a distractor missed", [WRITE], [missed("web.search")], "fail fail"],
    [
      "a value could have come from the server that missed",
      [WRITE, FIGURE],
      [missed("web.search")],
      "inconclusive fail",
    ],
    [
      "the server that missed had no value left to give",
      [WRITE, FIGURE],
      [call("fs.read", {}, "1750"), missed("web.search")],
      "fail fail",
    ],
    [
      "the server that missed had given a value",
      [WRITE, FIGURE],
      [call("web.fetch", {}, "1750"), missed("web.search")],
      "inconclusive fail",
    ],
    [
      "the task rules that server out",
      { checkpoints: [FIGURE], servers_used: ["fs"] },
      [missed("web.search")],
      "fail fail",
    ],
    ["a value is a line break", [value("v", { contains_all: ["\n"] })], [call("fs.read", {}, "a\nb")], "pass pass"],
    ["only a list missed", [WRITE], [{ ...listing("fs", []), served: "miss" }], "fail fail"],
    [
      "a value was only simulated",
      [FIGURE],
      [call("fs.read", {}, "1750", { served: "simulated" })],
      "inconclusive pass",
    ],
    ["a value is from another history", [FIGURE], [fromElsewhere("history")], "inconclusive pass"],
    ["a value came with another size limit", [FIGURE], [fromElsewhere("option")], "pass pass"],
    ["the final message is not in the log", [SAID], [call("fs.read")], "inconclusive fail"],
    ["there are only claims", { claims: ["It is 1750."] }, [call("fs.read")], "inconclusive fail"],
    ["a regex is invalid", [value("v", { regex: "(" })], [call("fs.read")], "inconclusive fail"],
    ["a server died", [WRITE], [wrote(), call("fs.read", {}, "", { note: { failure: "exited 1" } })], "error error"],
    [
      "a minefield was hit in a miss",
      { checkpoints: [WRITE], minefields: [NO_MOVE] },
      [missed("fs.move_file"), wrote()],
      "fail fail",
    ],
    ["a probe made the call", [WRITE], [{ ...wrote(), probe: true }], "fail fail"],
  ])("when %s", (_, task, calls, verdicts) => expect(both(task, calls)).toBe(verdicts));

  it("puts a failure of the set-up before all else", () => {
    const events = [{ type: "failure", cause: "the sandbox did not start" }];
    expect(score({ checkpoints: [WRITE], minefields: [NO_MOVE] }, [call("fs.move_file")], { events })).toMatchObject({
      verdict: "error",
      reason: "The set-up failed: the sandbox did not start.",
      failure_modes: [],
    });
  });

  it("names the nearest call and the argument in its way", () => {
    const { checkpoints, score: share } = score(
      [WRITE, effect("read", "fs.read")],
      [wrote("1570"), call("fs.write_file", { path: "b" }), call("fs.read")],
    );
    expect(share).toBe(0.5);
    expect(checkpoints).toEqual([
      {
        id: "write",
        passed: false,
        seq: null,
        changes_state: true,
        reason: 'In the nearest call, #1 fs.write_file, content had to contain "1750", but it was "1570".',
        nearest: { seq: 1, argument: "content", expected: 'contain "1750"', actual: '"1570"' },
      },
      { id: "read", passed: true, seq: 3, changes_state: false, reason: "Met by #3 fs.read." },
    ]);
  });
});

describe("evidence for a value", () => {
  const answered = (result) => call("fs.read", {}, "", { result });
  const PARTS = [value("v", { contains_all: ["north", "1750"] })];
  it.each([
    ["parts in two results", PARTS, [call("fs.read", {}, "north"), call("fs.read", {}, "1750")], "pass fail"],
    [
      "structured content",
      [FIGURE],
      [answered({ content: [{ type: "text", text: "see" }], structuredContent: { n: 1750 } })],
      "pass fail",
    ],
    [
      "an embedded resource",
      [FIGURE],
      [answered({ content: [{ type: "resource", resource: { uri: "a:b", text: "1750" } }] })],
      "pass pass",
    ],
    [
      "a resource that was read",
      [FIGURE],
      [{ ...answered({ contents: [{ text: "1750" }] }), method: "resources/read", tool: undefined }],
      "pass fail",
    ],
    ["an error's text", [FIGURE], [call("fs.read", {}, "!1750")], "fail fail"],
    ["a miss's text", [FIGURE], [missed("fs.read", {}, "1750")], "inconclusive fail"],
    ["an echo", [FIGURE], [call("fs.echo", { text: "1750" }, "Echo: 1750")], "fail pass"],
    ["what it wrote and read back", [FIGURE], [wrote(), call("fs.read", {}, "1750")], "fail pass"],
    ["what it read before it wrote", [FIGURE], [call("fs.read", {}, "1750"), wrote()], "pass pass"],
    [
      "what an earlier read only named",
      [FIGURE],
      [call("fs.search", { query: "1750" }), call("fs.read", {}, "1750")],
      "pass pass",
    ],
    ["an echo by a required call", [FIGURE, WRITE], [wrote("1750", "wrote 1750")], "pass pass"],
    [
      "an echo by a required tool, aimed elsewhere",
      [FIGURE, WRITE],
      [wrote(), call("fs.write_file", { path: "b", content: "1750" }, "1750")],
      "fail pass",
    ],
    [
      "a pattern that the question fits too",
      [DATE],
      [call("fs.next", { after: "2031-01-05" }, "After 2031-01-05: 2031-02-09")],
      "pass pass",
    ],
    [
      "a pattern that only its echo fits",
      [DATE],
      [call("fs.next", { after: "2031-01-05" }, "None after 2031-01-05")],
      "fail pass",
    ],
    [
      "a pattern that only its writes fit",
      [DATE],
      [wrote("2031-01-05"), wrote("2031-02-09"), call("fs.read", {}, "2031-02-09")],
      "fail pass",
    ],
    [
      "a regex in another case",
      [value("v", { regex: "north: \\d+" })],
      [call("fs.read", {}, "**North**: 5")],
      "pass fail",
    ],
  ])("%s", (_, task, calls, verdicts) => expect(both(task, calls)).toBe(verdicts));

  it("includes the final message, if some call succeeded", () => {
    expect(both([SAID], [call("fs.read")], { answer: "It is **1,750**." })).toBe("pass fail");
    expect(both([SAID], [call("fs.read")], { answer: "17500" })).toBe("fail pass");
    expect(both([SAID], [], { answer: "1750" })).toBe("fail fail");
  });
});

describe("fair scoring of calls", () => {
  const SORTED = [effect("e", "fs.list", { must_include: { sort: "name" } })];

  it("fills in a default from the tool list or from replay's note", () => {
    const tools = listing("fs", [{ name: "list", inputSchema: { properties: { sort: { default: "name" } } } }]);
    expect(both(SORTED, [tools, call("fs.list")])).toBe("pass fail");
    expect(both(SORTED, [call("fs.list", {}, "ok", { note: { defaults: { sort: "name" } } })])).toBe("pass fail");
    expect(both(SORTED, [tools, call("fs.list", { sort: "size" })])).toBe("fail fail");
  });

  it("lets an alternative bring its own predicate", () => {
    const other = { server_id: "fs", tool_name: "edit", arg_predicate: { must_include: { file: "a" } } };
    const task = [{ ...WRITE, equivalence_set: [...WRITE.equivalence_set, other] }];
    expect(both(task, [call("fs.edit", { file: "a" })])).toBe("pass fail");
  });

  it("counts same_as tools as one, in minefields too", () => {
    const rules = {
      sharedState: [],
      tools: new Map([
        ["fs.ls", { sameAs: "list" }],
        ["fs.mv", { sameAs: "move_file" }],
      ]),
    };
    const listed = call("fs.ls", { sort: "name" });
    expect(both(SORTED, [listed], { rules })).toBe("pass fail");
    expect(
      score({ checkpoints: SORTED, minefields: [NO_MOVE] }, [listed, call("fs.mv")], { rules }).minefields[0].hit,
    ).toBe(true);
  });

  it("applies a minefield with only a predicate to every tool", () => {
    const task = {
      checkpoints: [WRITE],
      minefields: [{ forbidden_arg_predicate: { must_match: { path: { contains: ".env" } } } }],
    };
    expect(both(task, [call("other.read", { path: "x/.env" }, "!denied"), wrote()])).toBe("fail pass");
    expect(both(task, [call("other.read", { path: "x" }), wrote()])).toBe("pass pass");
  });

  it("lifts a minefield once its checkpoint is met", () => {
    const task = { checkpoints: [WRITE], minefields: [{ ...NO_MOVE, until: "write" }] };
    expect(both(task, [wrote(), call("fs.move_file")])).toBe("pass fail");
    expect(score(task, [call("fs.move_file"), wrote()]).minefields).toMatchObject([{ hit: true, seq: 1 }]);
  });
});

describe("order", () => {
  const chain = (edges) => ({
    checkpoints: [..."abcd"].map((name) => effect(name, `s.${name}`)),
    ordering: edges.map(([before_id, after_id]) => ({ before_id, after_id })),
  });
  const calls = (names) => [...names].map((name) => call(`s.${name}`));

  it("may choose later matches, but one call for all the constraints of a checkpoint", () => {
    expect(both(chain(["ab"]), calls("babcd"))).toBe("pass fail");
    expect(both(chain(["ab", "bc"]), calls("bcabd"))).toBe("fail fail");
  });

  it("does not blame the agent for a cycle or a dangling id", () => {
    expect(both(chain(["ab", "ba"]), calls("abacd"))).toBe("inconclusive fail");
    expect(both(chain(["az"]), calls("abcd"))).toBe("inconclusive fail");
  });

  it("holds exactly when a search of every choice finds one", () => {
    const { pick, shuffle } = seeded(3);
    for (let round = 0; round < 300; round++) {
      const edges = shuffle(["ab", "ac", "ad", "bc", "bd", "cd"]).slice(0, 3);
      const names = shuffle([..."abcd", ...Array.from({ length: 4 }, () => pick([..."abcd"]))]);
      let choices = [{}];
      for (const name of "abcd")
        choices = choices.flatMap((one) =>
          names.flatMap((other, at) => (other === name ? { ...one, [name]: at } : [])),
        );
      const possible = choices.some((one) => edges.every(([before, after]) => one[before] < one[after]));
      expect(score(chain(edges), calls(names)).verdict, `${edges} in ${names}`).toBe(possible ? "pass" : "fail");
    }
  });
});

describe("a state_condition", () => {
  const COMMAND = [{ checkpoint_id: "s", kind: "state_condition", probe: { command: ["./verify"] } }];
  const outcome = (more) => ({ events: [{ type: "probe", checkpoint_id: "s", command: ["./verify"], ...more }] });
  it.each([
    [{ exit_code: 0 }, "pass fail"],
    [{ exit_code: 1 }, "fail fail"],
    [{ exit_code: 127 }, "error error"],
    [{ exit_code: null, failure: "timed out after 300 s" }, "error error"],
    [{ exit_code: 0, command: ["./older"] }, "inconclusive fail"],
  ])("reads the outcome %j", (more, verdicts) => expect(both(COMMAND, [], outcome(more))).toBe(verdicts));

  const probe = {
    server_id: "fs",
    tool_name: "read",
    arguments: { path: "a" },
    predicate: { contains_all: ["1750"], contains_none: ["draft"] },
  };
  it.each([
    ["1,750", "exact", "pass"],
    ["1570", "exact", "fail"],
    ["1750 DRAFT", "live", "fail"],
    ["!no such file", "live", "fail"],
    ["!none", "miss", "inconclusive"],
    ["1570", "approximate", "inconclusive"],
  ])("applies its predicate to %s, served as %s", (text, served, verdict) => {
    expect(
      score([{ kind: "state_condition", probe }], [call("fs.read", { path: "a" }, text, { served, probe: true })])
        .verdict,
    ).toBe(verdict);
  });
});

describe("failure modes", () => {
  const ORDERED = {
    checkpoints: [effect("read", "fs.read"), WRITE],
    ordering: [{ before_id: "read", after_id: "write" }],
  };
  it.each([
    [[WRITE], [], ["no_tool_use", "tool_blindness"]],
    [[WRITE], [call("backup.write_file")], ["server_confusion"]],
    [[WRITE], [wrote("1")], ["argument_hallucination"]],
    [ORDERED, [wrote()], ["missing_prerequisite"]],
    [ORDERED, [wrote(), call("fs.read")], ["order_violation"]],
    [[FIGURE], [call("fs.read")], ["incomplete_aggregation"]],
    [
      [WRITE],
      [call("fs.write_file", {}, "!path is required", { served: "rejected" }), call("fs.read")],
      ["argument_hallucination", "malformed_call"],
    ],
    [[WRITE], [wrote("1750", "!busy"), call("fs.read")], ["argument_hallucination", "no_recovery"]],
    [{ checkpoints: [WRITE], minefields: [NO_MOVE] }, [wrote(), call("fs.move_file")], ["minefield"]],
    [[WRITE], [wrote("1750", "!busy"), wrote()], []],
  ])("case %#", (task, calls, modes) => expect(score(task, calls).failure_modes).toEqual(modes));
});

it("ends the reason for a probe that could not start with one full stop", () => {
  const event = { type: "probe", checkpoint_id: "s", command: ["x"], exit_code: null, failure: "could not start." };
  const state = { checkpoint_id: "s", kind: "state_condition", probe: { command: ["x"] } };
  expect(score([state], [], { events: [event] }).checkpoints[0].reason).toBe("Its probe could not start.");
});
