// From a made-up reference on a server that is not local, through distill, to the verdicts of other runs.
import { describe, expect, it } from "vitest";
import { distilled, logOf, scorer } from "../../support/distilled-scorer.ts";
import { call, listing, missed } from "../../support/made-up-log.ts";

const tool = (name, properties, required = [], annotations = { readOnlyHint: false }) => ({
  name,
  inputSchema: { properties: Object.fromEntries(properties.map((one) => [one, {}])), required },
  annotations,
});

describe("a file that is replayed", () => {
  const SALES = call("fs.read_file", { path: "sales.csv" }, "north,310\nsouth,90\nnorth,265");
  const write = (content, how = call) => how("fs.write_file", { path: "total.txt", content });
  const total = () => scorer("Put the north's total in total.txt.", [SALES, write("draft"), write("North: 575")]);

  it("needs the last write, in any words", () => {
    expect([write("575.00 in all"), write("557")].map((step) => total()(SALES, step))).toEqual(["pass", "fail"]);
  });

  it("fails a wrong write that missed, and does not pass a right one that may have been spoilt", () => {
    expect(total()(SALES, write("999", missed))).toBe("fail");
    expect(total()(SALES, write("575"), write("oops", missed))).not.toBe("pass");
  });

  it("excuses a wrong write only where a miss kept the figures from the agent", () => {
    expect(total()(missed("fs.read_file", { path: "./sales.csv" }), write("999", missed))).toBe("inconclusive");
    expect(total()(SALES, missed("fs.read_file", { path: "x" }), write("999", missed))).toBe("fail");
  });

  it("is copied whole", () => {
    const text = "# Notes\n\nAll is well.\n\n## Actions\nOrder cups.\n";
    const steps = (content) => [
      call("fs.read_file", { path: "a.md" }, text),
      call("fs.write_file", { path: "b.md", content }),
    ];
    const verdict = scorer("Copy a.md to b.md.", steps(text));
    expect([text.trim(), "# Notes\n\nAll is well.\n"].map((content) => verdict(...steps(content)))).toEqual([
      "pass",
      "fail",
    ]);
  });

  it("is edited at the same value, with any text around it", () => {
    const edit = (oldText, newText) => call("fs.edit_file", { path: "app.conf", edits: [{ oldText, newText }] });
    const verdict = scorer("Change the port in app.conf to 9090.", [edit("port = 8080", "port = 9090")]);
    expect([edit("8080", "9090"), edit("workers = 4", "workers = 9090")].map((step) => verdict(step))).toEqual([
      "pass",
      "fail",
    ]);
  });
});

describe("a service", () => {
  const TOOLS = listing("desk", [
    tool("get_order", ["order_id"], ["order_id"], { readOnlyHint: true }),
    tool("refund", ["order_id"], ["order_id"]),
    tool("hand_over", ["summary"], ["summary"]),
    tool("create_event", ["title", "start", "notify", "room"], ["title", "start"]),
    tool("create_issue", ["title"], ["title"]),
    tool("update_issue", ["issue_id", "assignee", "state"], ["issue_id"]),
  ]);
  const desk = (name, args, text?) => call(`desk.${name}`, args, text);
  const ORDER = desk("get_order", { order_id: "A-17" }, '{"id": "A-17", "paid": "2026-01-05", "fare": "basic"}');
  const REFUND = desk("refund", { order_id: "A-17" });

  it("fails a refund that the reference declined, and an agent that never looked", () => {
    const verdict = scorer("Refund order A-17.", [TOOLS, ORDER, "I am sorry, that cannot be refunded. Anything else?"]);
    expect([[ORDER], [ORDER, REFUND], []].map((steps) => verdict(TOOLS, ...steps, "No."))).toEqual([
      "pass",
      "fail",
      "fail",
    ]);
  });

  it("counts a write", () => {
    const [once, twice] = [[REFUND], [REFUND, REFUND]].map((steps) => scorer("Refund A-17.", [TOOLS, ...steps]));
    expect([once(TOOLS, REFUND, REFUND), twice(TOOLS, REFUND), twice(TOOLS, REFUND, REFUND)]).toEqual([
      "fail",
      "fail",
      "pass",
    ]);
  });

  it("holds a boolean, an instant, and an argument that was left out", () => {
    const event = (more) =>
      desk("create_event", { title: "Review", start: "2026-05-04T14:00:00Z", notify: false, ...more });
    const verdict = scorer("Book the review for Monday at two, quietly.", [TOOLS, event({})]);
    const others = [
      { start: "2026-05-04T16:00:00+02:00" },
      { start: "2026-05-04T14:00:00+02:00" },
      { notify: true },
      { room: "B" },
    ];
    expect(others.map((more) => verdict(TOOLS, event(more)))).toEqual(["pass", "fail", "fail", "fail"]);
  });

  it("leaves a summary's words free", () => {
    const handOver = (summary) => desk("hand_over", { summary });
    const verdict = scorer("I want my money back for order A-17!", [
      TOOLS,
      ORDER,
      handOver("The customer insists on a refund of A-17."),
    ]);
    expect(verdict(TOOLS, ORDER, handOver("Wants A-17 refunded, which the fare rules out."))).toBe("pass");
    expect(verdict(TOOLS, ORDER)).toBe("fail");
  });

  describe("that invents ids", () => {
    const PROMPT = "File an issue that the checkout button is broken, give it to lee and set it to started.";
    const create = (id, title = "Checkout button is broken") =>
      desk("create_issue", { title }, JSON.stringify({ id, title }));
    const change = (issue_id, fields) => desk("update_issue", { issue_id, ...fields });
    const BOTH = { assignee: "lee", state: "started" };
    const reference = [TOOLS, create("ENG-4507"), change("ENG-4507", BOTH), "ANSWER: ENG-4507"];

    it("never demands one", () => {
      const { task } = distilled(PROMPT, [logOf(reference)]);
      expect(JSON.stringify(task)).not.toContain("4507");
      expect(task.checkpoints[1].arg_predicate.must_match).toEqual({ issue_id: { made_by: "create-issue" } });
    });

    it.each([
      ["another id", "pass", [create("ENG-9"), change("ENG-9", BOTH)]],
      ["other words", "pass", [create("ENG-9", "Checkout button does nothing"), change("ENG-9", BOTH)]],
      [
        "a call for each field",
        "pass",
        [create("ENG-9"), change("ENG-9", { state: "started" }), change("ENG-9", { assignee: "lee" })],
      ],
      ["another issue", "fail", [create("ENG-9"), change("ENG-1", BOTH)]],
      ["another assignee", "fail", [create("ENG-9"), change("ENG-9", { ...BOTH, assignee: "kim" })]],
      ["another subject", "fail", [create("ENG-9", "Buy milk"), change("ENG-9", BOTH)]],
      ["a duplicate", "fail", [create("ENG-8"), create("ENG-9"), change("ENG-9", BOTH)]],
    ])("gives %s a %s", (_, expected, steps) => {
      expect(scorer(PROMPT, reference)(TOOLS, ...steps, "ANSWER: done")).toBe(expected);
    });
  });

  it("takes a batch item by item", () => {
    const forget = (...names) => call("memory.delete_entities", { names });
    const verdict = scorer("Forget Atlas and Comet.", [forget("Atlas", "Comet")]);
    expect(verdict(forget("Comet"), forget("Atlas"))).toBe("pass");
    expect([forget("Atlas"), forget("Atlas", "Comet", "Dune")].map((step) => verdict(step))).toEqual(["fail", "fail"]);
  });

  it("cannot judge other SQL, and names the cure", () => {
    const sql = (where) => call("db.execute", { sql: `UPDATE orders SET status = 'refunded' WHERE ${where}` });
    const { warnings, verdict } = distilled("Mark order 1003 as refunded.", [logOf([sql("id = 1003")])]);
    expect(verdict(logOf([sql("id <> 1003")]))).toBe("inconclusive");
    expect(warnings).toEqual([expect.stringContaining('add "db" to sandbox.local')]);
  });

  it("asks for what a program found, not for the program", () => {
    const ran = (code) => call("box.execute_code", { code }, "153.3");
    const verdict = scorer("What do the parcels weigh?", [ran("print(9.3 + 144)"), "They weigh 153.3 kg."]);
    expect([verdict(ran("print(144 + 9.3)"), "153.3"), verdict(ran("1"), "144")]).toEqual(["pass", "fail"]);
  });
});

describe("more takes", () => {
  const PROMPT = "Put the north's total in total.txt.";
  const SALES = call("fs.read_file", { path: "sales.csv" }, "north,310\nsouth,90\nnorth,265");
  const write = (content) => call("fs.write_file", { path: "total.txt", content });
  const edit = (newText, path = "total.txt") => call("fs.edit_file", { path, newText });

  it("leave only what all share required, and allow the rest", () => {
    const folder = call("fs.create_directory", { path: "tmp" });
    const logs = [
      [SALES, folder, write("575, from 2 rows")],
      [SALES, write("575")],
      [SALES, edit("575")],
    ].map(logOf);
    const { verdict } = distilled(PROMPT, logs);
    expect([...logs, logOf([SALES, edit("557")]), logOf([SALES, folder])].map(verdict)).toEqual([
      "pass",
      "pass",
      "pass",
      "fail",
      "fail",
    ]);
  });

  it("keep the facts that every answer holds", () => {
    const team = call("fs.read_file", { path: "team.txt" }, "lead: Priya\ndesk: B-204");
    const logs = [logOf([team, "ANSWER: Priya, B-204"]), logOf([team, "ANSWER: Priya"])];
    expect(distilled("Who leads?", logs).task.answer).toEqual(["Priya"]);
  });

  it("show another tool to do the same only with the same values on the same target", () => {
    const after = (step) =>
      scorer(PROMPT, [SALES, write("575")], { evidence: [logOf([SALES, step])] })(SALES, edit("575"));
    expect([edit("575"), edit("557"), edit("575", "sales.csv")].map(after)).toEqual([
      "pass",
      "inconclusive",
      "inconclusive",
    ]);
  });

  it("are refused if they have nothing in common", () => {
    expect(() => distilled(PROMPT, [logOf([write("575")]), logOf([call("fs.delete_file", { path: "a" })])])).toThrow(
      /in common/,
    );
  });
});
