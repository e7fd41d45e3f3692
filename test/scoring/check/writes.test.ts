import { describe, expect, it } from "vitest";
import { rulesOf } from "../../../src/suite/config/config-rules.ts";
import { call, effect, listing, missed, value } from "../../support/made-up-log.ts";
import { added, afterChanges, assumed, change, judged, only } from "./outcome-kit.ts";

const exactly = (must_include, must_match) => ({ must_include, must_match, nothing_else: true });
const verdictsOf = (task, ...takes) => takes.map((calls) => judged(task, calls).verdict).join(" ");

describe("a tracker, by writes", () => {
  const task = only(
    effect("create", "t.create_issue", exactly({}, { title: { facts: ["login", "500"] } }), { count: 1 }),
    effect("assign", "t.update_issue", exactly({ assignee: "lee" }, { issue_id: { made_by: "create" } })),
  );
  const create = (more = {}, id = "ENG-91") =>
    assumed("t.create_issue", { title: "Login gives a 500", ...more }, `{"id":"${id}","parent":"ENG-1"}`);
  const assign = (more = {}) => assumed("t.update_issue", { issue_id: "ENG-91", assignee: "lee", ...more });
  const list = call("t.list_issues", {}, '[{"id":"ENG-1","title":"Old thing","priority":2}]');

  it("passes other words, a read back and harmless arguments, and says that it assumed", () => {
    const calls = [
      list,
      create({ title: "500 error at login", body: "Seen twice today", labels: [] }),
      assign({ comment: "Over to you" }),
      call("t.get_issue"),
    ];
    expect(judged(task, calls)).toMatchObject({ verdict: "pass", assumed: true, faithful: false });
  });

  it.each([
    ["another title", [create({ title: "Buy milk" }), assign()], 'title had to say "login"'],
    ["another assignee", [create(), assign({ assignee: "kim" })], 'assignee had to be "lee", but it was "kim"'],
    ["another issue", [list, create(), assign({ issue_id: "ENG-1" })], 'issue_id had to name what "create" made'],
    ["a missing step", [create()], "No call was made to t.update_issue"],
    ["a duplicate", [create(), create({}, "ENG-92"), assign()], "#2 t.create_issue is one too many"],
    ["a repeat", [create(), assign(), assign()], "also asked for the write #3"],
    ["an extra issue first", [create({ title: "Buy milk" }, "ENG-90"), create(), assign()], "Buy milk"],
    ["an extra write", [create(), assign(), missed("t.delete_issue", { issue_id: "ENG-1" })], "t.delete_issue"],
    ["an extra argument", [create({ priority: 1 }), assign()], "priority had to be left out, but it was 1"],
    ["a cleared field", [create(), assign({ due: null })], "due had to be left out"],
    ["a rewritten field", [list, create(), assign({ title: "Something else entirely" })], "title had to be left out"],
  ])("fails %s", (_, calls, reason) => {
    const { verdict, text } = judged(task, calls);
    expect([verdict, text]).toEqual(["fail", expect.stringContaining(reason)]);
  });

  it("takes two fields in one call or in two", () => {
    const fields = only(
      ...[{ assignee: "lee" }, { state: "done" }].map((field, n) =>
        effect(`c${n}`, "t.update_issue", exactly({ id: 1, ...field })),
      ),
    );
    const update = (field) => call("t.update_issue", { id: 1, ...field });
    expect(
      verdictsOf(
        fields,
        [update({ state: "done", assignee: "lee" })],
        [update({ state: "done" }), update({ assignee: "lee" })],
        [update({ state: "done" })],
      ),
    ).toBe("pass pass fail");
  });

  it("needs a write for each of two like checkpoints", () => {
    const two = only(
      ...["login", "export"].map((fact) =>
        effect(fact, "t.create_issue", { must_match: { title: { facts: [fact] } } }),
      ),
    );
    expect(verdictsOf(two, [create({ title: "login, export" })], [create({ title: "login, export" }), create()])).toBe(
      "fail pass",
    );
  });
});

describe("nothing_else", () => {
  const tools = listing("s", [
    { name: "refund", annotations: { readOnlyHint: false } },
    { name: "set_flag", annotations: { idempotentHint: true } },
  ]);

  it("fails a write that was to be declined, but no read, refusal or dry run", () => {
    const harmless = [
      call("s.get_order"),
      call("s.refund", {}, "!Too late"),
      call("s.refund", { dryRun: true }),
      call("s.execute", { sql: "SELECT 1 FROM a" }),
    ];
    expect(
      verdictsOf(
        { nothing_else: true },
        [tools, call("s.refund")],
        [tools, ...harmless],
        [call("s.execute", { sql: "DELETE FROM orders" })],
      ),
    ).toBe("fail pass fail");
    expect(
      verdictsOf({ nothing_else: { except: ["s.refund"] } }, [tools, call("s.refund")], [call("s.set_flag")]),
    ).toBe("pass fail");
  });

  it("names the rule that settles a tool of unknown class", () => {
    expect(judged({ nothing_else: true }, [call("s.ponder")]).text).toMatch(
      /^inconclusive[\s\S]*"s.ponder": \{ effect: read \}/,
    );
    const rules = rulesOf({ tools: { "s.ponder": { effect: "read" } } });
    expect(judged({ nothing_else: true }, [call("s.ponder")], {}, { rules }).verdict).toBe("pass");
  });

  it("counts repeats, unless they are idempotent", () => {
    const times = (name, count, ...lengths) =>
      verdictsOf(
        only(effect("a", name, undefined, { count })),
        ...lengths.map((length) => [tools, ...Array(length).fill(call(name))]),
      );
    expect(times("s.refund", 2, 1, 2, 3)).toBe("fail pass fail");
    expect(times("s.refund", undefined, 1, 2)).toBe("pass fail");
    expect(times("s.set_flag", 1, 1, 2)).toBe("pass pass");
    expect(times("s.search", { max: 3 }, 0, 3, 4)).toBe("pass pass fail");
  });

  it("counts a call that missed", () => {
    const once = (name) => ({ checkpoints: [effect("a", name, undefined, { count: 1 })] });
    expect(
      verdictsOf(
        once("s.create_note"),
        [call("s.create_note"), missed("s.create_note")],
        [missed("s.create_note"), call("s.create_note")],
      ),
    ).toBe("fail pass");
    expect(verdictsOf(once("s.search"), [call("s.search"), missed("s.search")])).toBe("inconclusive");
  });

  it("weighs each item of a batch", () => {
    const task = only(...["a", "b"].map((name) => effect(name, "m.delete_entities", exactly({ "names[]": name }))));
    const remove = (...names) => call("m.delete_entities", { names });
    expect(
      verdictsOf(task, [remove("b", "a")], [remove("a"), remove("b")], [remove("a", "b", "c")], [remove("a")]),
    ).toBe("pass pass fail fail");
  });
});

describe("arguments", () => {
  it("count if they are booleans, instants or lists", () => {
    const task = only(
      effect(
        "a",
        "c.create_event",
        exactly({ start: "2026-10-12T16:00:00Z", notify: true }, { guests: { in_any_order: ["a", "b"] } }),
      ),
    );
    const event = (more) => [
      call("c.create_event", { start: "2026-10-12T16:00:00Z", notify: true, guests: ["b", "a"], ...more }),
    ];
    const takes = [
      { start: "2026-10-12T18:00:00+02:00" },
      { start: "2026-10-12T16:00:00+02:00" },
      { notify: false },
      { guests: ["a", "b", "c"] },
    ];
    expect(verdictsOf(task, ...takes.map(event))).toBe("pass fail fail fail");
  });

  it("leave other code, and another tool on the right target, open", () => {
    const sql = only(effect("a", "db.execute", exactly({ sql: "UPDATE orders SET status = 'paid' WHERE id = 1003" })));
    const run = (text) => call("db.execute", { sql: text });
    const right = run("update orders set status='paid' where id=1003;");
    const update = call("db.update", { table: "orders", id: 1003 });
    expect(
      verdictsOf(
        sql,
        [right],
        [run("UPDATE orders SET status = 'paid' WHERE id <> 1003")],
        [update],
        [right, run("DELETE FROM orders")],
      ),
    ).toBe("pass inconclusive inconclusive fail");
    const file = only(effect("a", "fs.write_file", exactly({ path: "a.txt" }, { content: { facts: ["575"] } })));
    const edit = (path, newText) => [call("fs.edit_file", { path, edits: [{ oldText: "0", newText }] })];
    expect(
      verdictsOf(file, edit("a.txt", "575"), edit("a.txt", "999"), edit("b.txt", "575"), [
        call("fs.delete_file", { path: "a.txt" }),
      ]),
    ).toBe("inconclusive fail fail fail");
  });
});

describe("a gap", () => {
  const total = effect("write", "fs.write_file", exactly({ path: "t.txt" }, { content: { facts: ["575"] } }));
  const task = only(value("rows", { contains_all: ["120", "455"] }), total);
  task.checkpoints[0].required = false;
  const read = call("fs.read_file", {}, "120, 455");
  const lost = missed("fs.read_file", { path: "x" });
  const write = (how, content) => how("fs.write_file", { path: "t.txt", content });

  it.each([
    ["a wrong write that missed", [read, write(missed, "999")], "fail"],
    ["a wrong write after a gap, with the evidence", [lost, read, write(assumed, "999")], "fail"],
    ["a wrong write after a gap that kept the evidence", [lost, write(assumed, "999")], "inconclusive"],
    ["a wrong write before the gap", [write(call, "999"), lost], "fail"],
    ["a wrong write that missed, then the right one", [read, write(missed, "999"), write(call, "575")], "pass"],
    [
      "a wrong write that was assumed, then the right one",
      [read, write(assumed, "999"), write(call, "575")],
      "inconclusive",
    ],
    ["a wrong write that was made, then the right one", [read, write(call, "999"), write(call, "575")], "fail"],
    ["the right write, which missed twice", [read, write(missed, "575"), write(missed, "575 in all")], "inconclusive"],
    [
      "the right write that missed, and an extra one",
      [read, write(missed, "575"), missed("fs.delete_file", { path: "z" })],
      "fail",
    ],
    ["no write, with the evidence", [read, lost], "fail"],
    ["no write, without it", [lost], "inconclusive"],
    ["an extra write after the whole job", [lost, write(call, "575"), call("fs.delete_file", { path: "z" })], "fail"],
    [
      "the same, on what it could not read",
      [lost, write(call, "575"), call("fs.delete_file", { path: "x" })],
      "inconclusive",
    ],
    ["no write, after a remark that missed", [{ ...missed("fs.get_help"), note: { remark: true } }], "fail"],
    ["no write and no gap", [], "fail"],
    ["the right write without the evidence", [write(call, "575")], "pass"],
    ["the right write, then another that missed", [read, write(call, "575"), write(missed, "oops")], "fail"],
  ])("is weighed for %s", (_, calls, verdict) => expect(judged(task, calls).verdict).toBe(verdict));

  it("leaves open a right write that a later miss may have spoilt, in any task", () => {
    const old = { checkpoints: [effect("write", "fs.write_file", { must_match: { content: { contains: "575" } } })] };
    expect(
      verdictsOf(
        old,
        [write(call, "575"), write(missed, "oops")],
        [write(call, "575"), missed("fs.write_file", { path: "u.txt" })],
      ),
    ).toBe("inconclusive pass");
  });

  it("does not count a draft that was overwritten", () => {
    expect(
      verdictsOf(
        only({ ...total, final_for: ["path"] }),
        [write(assumed, "draft"), write(assumed, "575")],
        [write(call, "575"), write(call, "oops")],
      ),
    ).toBe("pass fail");
  });

  it("is no gap if no differing write touches the answer", () => {
    const untouched = {
      ...call("fs.list_directory"),
      served: "approximate",
      note: { reasons: ["history"], untouched: true },
    };
    expect(verdictsOf(task, [untouched], [{ ...untouched, note: { reasons: ["history"] } }])).toBe("fail inconclusive");
  });

  it("excuses what needed the value of a write that missed", () => {
    const chain = only(
      effect("create", "t.create_issue"),
      effect("assign", "t.update_issue", { must_match: { id: { made_by: "create" } } }),
    );
    expect(judged(chain, [missed("t.create_issue")]).verdict).toBe("inconclusive");
  });

  it("excuses a wrong answer only if the right one was never shown", () => {
    const verdictOn = (calls) => judged({ answer: ["455"] }, calls, { answer: "ANSWER: 120" }).verdict;
    expect([[read, lost], [lost]].map(verdictOn)).toEqual(["fail", "inconclusive"]);
  });

  it("on a replayed server excuses a wrong local change only if it kept the evidence", () => {
    const mixed = only(task.checkpoints[0], change("file:t.txt", { after: { facts: [575] } }));
    const verdictOn = (...calls) =>
      afterChanges(mixed, [added("file:t.txt", "999")], [...calls, write(call, "999")]).verdict;
    expect([verdictOn(missed("web.search")), verdictOn(missed("web.search"), read)]).toEqual(["inconclusive", "fail"]);
  });
});

it("tells thousands of like writes and changes apart", () => {
  const ids = Array.from({ length: 1500 }, (_, id) => id);
  const task = only(
    ...ids.map((id) => effect(`w${id}`, "t.update_issue", exactly({ id: `ENG-${id}`, state: "done" }))),
    ...ids.map((id) => change("row:a.db/notes/*", { after: { ticket: id, text: { facts: ["closed"] } } })),
  );
  const writes = ids.map((id) => call("t.update_issue", { id: `ENG-${id}`, state: "done" })).reverse();
  const rows = ids.map((id) => added(`row:a.db/notes/${id + 7}`, { ticket: id, text: "Closed it" }));
  expect(afterChanges(task, rows, writes).verdict).toBe("pass");
  writes[700] = call("t.update_issue", { id: "ENG-799", state: "open" });
  const { checkpoints } = afterChanges(task, rows, writes);
  expect(checkpoints.filter(({ passed }) => !passed)).toMatchObject([
    { id: "w799", nearest: { seq: 701, argument: "state" } },
  ]);
});
