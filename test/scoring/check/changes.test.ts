import { describe, expect, it } from "vitest";
import { describeTask } from "../../../src/scoring/task/describe-task.ts";
import { digestOf } from "../../../src/scoring/task/lines.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { call, effect } from "../../support/made-up-log.ts";
import { added, afterChanges, change, changed, judged, moved, only, removed } from "./outcome-kit.ts";

const order = (id, more = {}) => ({ id, customer: 3, status: "open", updated_at: "2026-01-01 09:00:00", ...more });
const refund = (id, more = {}) =>
  changed(`row:shop.db/orders/${id}`, order(id), order(id, { status: "refunded", ...more }));

describe("rows", () => {
  const task = only(change("row:shop.db/orders/1003", { after: { status: "refunded" } }));

  it("pass by whichever tool, and with the server's own stamp", () => {
    expect(afterChanges(task, [refund(1003)], [call("db.update")])).toMatchObject({ verdict: "pass", extras: [] });
    expect(afterChanges(task, [refund(1003, { updated_at: "2026-10-12 10:00:00" })]).verdict).toBe("pass");
  });

  it("fail with what differed", () => {
    const wiped = Array.from({ length: 14 }, (_, id) => removed(`row:shop.db/orders/${id}`, order(id)));
    expect(afterChanges(task, [refund(1003), ...wiped])).toMatchObject({
      verdict: "fail",
      reason: "It also deleted 14 rows of orders.",
      failure_modes: ["side_effect"],
      extras: [{ hit: true, count: 14 }],
    });
    expect(afterChanges(task, [refund(1001), refund(1002)]).text).toMatch(
      /no change to row:shop.db\/orders\/1003[\s\S]*changed 2 rows of orders/,
    );
    expect(afterChanges(task, [refund(1003, { customer: 4 })]).text).toContain("customer was also changed from 3 to 4");
    expect(afterChanges(task, [refund(1003, { status: "void" })]).text).toContain(
      'status had to be "refunded", but was "void"',
    );
    const backdate = [
      call("db.execute", { sql: "UPDATE orders SET status='refunded', updated_at='2020-01-01 00:00'" }),
    ];
    expect(afterChanges(task, [refund(1003, { updated_at: "2020-01-01 00:00" })], backdate).verdict).toBe("fail");
  });

  it("must not change during a question", () => {
    expect(afterChanges({ nothing_else: true }, [refund(1)]).reason).toContain('status from "open" to "refunded"');
    expect(afterChanges({ nothing_else: true }, [])).toMatchObject({ verdict: "pass", score: 1 });
  });

  it("are picked by `where` and counted", () => {
    const two = only(
      change("row:shop.db/orders/*", { where: { customer: 3 }, after: { status: "refunded" }, count: 2 }),
    );
    const verdicts = [1, 2, 3].map((length) =>
      afterChanges(
        two,
        Array.from({ length }, (_, id) => refund(id)),
      ),
    );
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(["fail", "pass", "fail"]);
    expect(verdicts[2].text).toContain("3 changes meet it");
    const other = changed(
      "row:shop.db/orders/9",
      order(9, { customer: 4 }),
      order(9, { customer: 4, status: "refunded" }),
    );
    expect(afterChanges(two, [refund(1), refund(2), other]).verdict).toBe("fail");
  });

  it("may be new, with a made key that another row refers to", () => {
    const linked = only(
      change("row:shop.db/orders/*", { checkpoint_id: "order", op: "added", after: { customer: 3, paid: true } }),
      change("row:shop.db/items/*", { op: "added", after: { order_id: { made_by: "order" }, note: { facts: [12] } } }),
    );
    const fresh = (id) => added(`row:shop.db/orders/${id}`, order(id, { paid: 1 }), { made: ["id"] });
    const item = (order_id) => added("row:shop.db/items/5", { id: 5, order_id, note: "twelve cups" });
    expect(afterChanges(linked, [fresh(77), item(77)]).verdict).toBe("pass");
    expect(afterChanges(linked, [fresh(77), item(76)]).verdict).toBe("fail");
    expect(afterChanges(linked, [fresh(77), fresh(78), item(77)]).verdict).toBe("fail");
  });

  it("are shared out among checkpoints that overlap", () => {
    const notes = only(...[[], ["Lee"]].map((facts) => change("row:a.db/notes/*", { after: { text: { facts } } })));
    const rows = ["Call Lee", "Buy cups"].map((text, id) => added(`row:a.db/notes/${id}`, { text }));
    expect([rows, rows.slice(0, 1)].map((some) => afterChanges(notes, some).verdict)).toEqual(["pass", "fail"]);
  });
});

describe("files", () => {
  const report = change("file:out/report.md", { op: "added", after: { contains_all: [575] } });
  const written = [added("file:out", { folder: true }), added("file:out/report.md", "Total: $575.00")];

  it("account for their folders, and for nothing else", () => {
    expect(afterChanges(only(report), written).verdict).toBe("pass");
    expect(afterChanges(only(report), [...written, changed("file:config.yaml", "a: 1\n", "")]).reason).toBe(
      "It also changed file:config.yaml, which is now empty.",
    );
    expect(afterChanges(only(report), [...written, added("file:tmp", { folder: true })]).verdict).toBe("fail");
    expect(afterChanges(only(report), [added("file:out/report.md", "Total: 5750")]).verdict).toBe("fail");
  });

  it("may be in a new folder as records, and a table takes its rows with it", () => {
    expect(
      afterChanges(only(change("file:out/a.json")), [written[0], added("record:out/a.json", { a: 1 })]).verdict,
    ).toBe("pass");
    const dropped = [removed("table:a.db/old", {}), removed("row:a.db/old/1", { id: 1 })];
    expect(afterChanges(only(change("table:a.db/old", { op: "removed" })), dropped).verdict).toBe("pass");
  });

  it("may change if excepted or optional", () => {
    const more = [...written, added("file:logs/a/b.log", "x"), changed("record:cache.json/hits", { n: 1 }, { n: 2 })];
    const checkpoints = [report, change("file:logs/**", { required: false })];
    expect(afterChanges({ checkpoints, nothing_else: { except: ["file:cache.json"] } }, more)).toMatchObject({
      verdict: "pass",
      score: 1,
    });
    expect(afterChanges({ checkpoints, nothing_else: true }, more).verdict).toBe("fail");
  });

  it("hold facts that belong together on one line", () => {
    const task = only(
      change("file:list.md", {
        after: {
          lines: [
            ["Velo", 141],
            ["Nord", 172],
          ],
        },
      }),
    );
    const verdictOn = (text) => afterChanges(task, [added("file:list.md", text)]).verdict;
    expect(["# List\nNord: 172\nVelo: 141", "Nord: 141\nVelo: 172"].map(verdictOn)).toEqual(["pass", "fail"]);
  });

  it("are copied whole", () => {
    const text = "# Notes\n\nApproved.\n\n## Actions\n- cups\n";
    for (const after of [text, { digest: digestOf(text) }]) {
      const verdictOn = (copy) =>
        afterChanges(only(change("file:copy.md", { after })), [added("file:copy.md", copy)]).verdict;
      expect([text.trim().replaceAll("\n", "\r\n"), "# Notes\n\nApproved.\n", `${text}more`].map(verdictOn)).toEqual([
        "pass",
        "fail",
        "fail",
      ]);
    }
  });

  it("are moved to the right name, by any means", () => {
    const task = only(change("file:scans/INV-7.txt", { from: "file:inbox/3.txt" }));
    const cases = [
      [moved("file:inbox/3.txt", "file:scans/INV-7.txt", "x\n")],
      [removed("file:inbox/3.txt", "x\n"), added("file:scans/INV-7.txt", "x")],
      [moved("file:inbox/3.txt", "file:scans/INV-8.txt", "x")],
      [moved("file:inbox/4.txt", "file:scans/INV-7.txt", "y")],
      [added("file:scans/INV-7.txt", "x")],
    ];
    expect(cases.map((changes) => afterChanges(task, changes).verdict)).toEqual([
      "pass",
      "pass",
      "fail",
      "fail",
      "fail",
    ]);
    expect(afterChanges(task, cases[2]).reason).toBe("It also moved file:inbox/3.txt to file:scans/INV-8.txt.");
    expect(afterChanges(only(change("file:scans/INV-7.txt", { op: "added" })), cases[0]).reason).toBe(
      "It also deleted file:inbox/3.txt.",
    );
  });

  const INI = "[web]\nport = 80\non = no\n\n[mail]\nport = 25\non = no\n";
  const edited = (after, text) =>
    afterChanges(only(change("file:a.ini", { after })), [changed("file:a.ini", INI, text)]);

  it.each([
    [{ removes: ["port = 80"], adds: ["port = 8080"] }],
    [{ removes: ["port = 80"], adds: { facts: [8080] } }],
    [{ contains_all: [8080] }],
    [{ regex: "port = 8080" }],
  ])("keep their other lines under %j", (after) => {
    const right = INI.replace("80", "8080");
    expect([right, right.replaceAll("\n", "\r\n").trim()].map((text) => edited(after, text).verdict)).toEqual([
      "pass",
      "pass",
    ]);
    const wrong = [
      right.replace("port = 25\n", ""),
      right.replace("25", "26"),
      "port = 8080",
      INI.replace("80", "8081"),
    ];
    expect(wrong.map((text) => edited(after, text).verdict)).toEqual(wrong.map(() => "fail"));
    expect(edited(after, wrong[0]).text).toContain('lost "port = 25"');
  });

  it("gain a line once, and in the right section", () => {
    const after = { removes: [{ equals: "on = no", under: "[mail]" }], adds: ["on = yes"] };
    expect(
      [INI.replace(/no\n$/, "yes\n"), INI.replace("no", "yes")].map((text) => edited(after, text).verdict),
    ).toEqual(["pass", "fail"]);
    expect(edited({ adds: ["tls = 1"] }, `${INI}TLS=1`).verdict).toBe("pass");
    for (const adds of [["tls = 1"], { facts: ["tls"] }]) {
      expect([1, 2].map((times) => edited({ adds }, INI + "tls = 1\n".repeat(times)).verdict)).toEqual([
        "pass",
        "fail",
      ]);
    }
  });
});

describe("records and commits", () => {
  const lee = (...observations) => ({ name: "Lee", observations });

  it("keep the other items of a list", () => {
    const task = only(change("record:m.jsonl/Lee", { after: { observations: { adds: { facts: ["12 October"] } } } }));
    const verdictOn = (...now) => afterChanges(task, [changed("record:m.jsonl/Lee", lee("Roasts"), lee(...now))]);
    expect(verdictOn("Away until Oct 12", "Roasts").verdict).toBe("pass");
    expect(verdictOn("Away until Oct 12").text).toContain('observations also lost "Roasts"');
    expect(verdictOn("Roasts", "Away until Oct 21").verdict).toBe("fail");
  });

  it.each([[{ contains_all: [8080] }], [{ server: { port: 8080 } }]])("are covered by their file, with %j", (after) => {
    const task = only(change("file:c.json", { op: "changed", after }));
    const port = changed("record:c.json/server", { port: 80, host: "a" }, { port: 8080, host: "a" });
    expect(afterChanges(task, [port]).verdict).toBe("pass");
    expect(afterChanges(task, [port, removed("record:c.json/mail", { on: true })]).verdict).toBe("fail");
    expect(afterChanges(task, [{ ...port, after: { port: 8080 } }]).verdict).toBe("fail");
  });

  it("of a new JSON file hold its facts together", () => {
    const task = only(change("file:r.json", { op: "added", after: { facts: ["north", 575] } }));
    expect(
      afterChanges(task, [added("record:r.json", { region: "North" }), added("record:r.json/sum", { eur: 575 })])
        .verdict,
    ).toBe("pass");
  });

  it("hold just the named files, and move their branch", () => {
    const task = only(
      change("git:shop/commit/main/*", { after: { message: { facts: [] }, files: { "a.json": "changed" } }, count: 1 }),
    );
    const commit = (files) => [
      added("git:shop/commit/main/1", { hash: "b2", message: "Raise it", files, parents: ["a1"] }, { made: ["hash"] }),
      changed("git:shop/branch/main", { commit: "a1" }, { commit: "b2" }, { made: ["commit"] }),
    ];
    expect(afterChanges(task, commit({ "a.json": "changed" })).verdict).toBe("pass");
    expect(afterChanges(task, commit({ "a.json": "changed", "notes.txt": "added" })).text).toContain(
      "files.notes.txt was also set",
    );
    expect(
      afterChanges(task, [...commit({ "a.json": "changed" }), removed("git:shop/branch/harbour", { commit: "c3" })])
        .verdict,
    ).toBe("fail");
  });
});

describe("changes that are not known", () => {
  const task = only(change("file:a.txt"));

  it("leave the verdict open, unless the agent only read", () => {
    const events = [{ type: "changes", servers: ["fs"], unknown: "Run it without --no-local." }];
    expect(judged(task, [call("fs.write_file")], { events }).text).toMatch(/^inconclusive[\s\S]*without --no-local/);
    expect(judged(task, [call("fs.write_file")]).text).toMatch(/^inconclusive[\s\S]*sandbox\.local/);
    expect(judged(task, [call("fs.read_file")], { events }).verdict).toBe("fail");
  });

  it("are no extras where a checkpoint on the write accounts for them", () => {
    const byWrites = only(effect("write", "fs.write_file", { must_include: { path: "a.txt" } }));
    const write = [call("fs.write_file", { path: "${workdir}/a.txt" })];
    expect(afterChanges(byWrites, [added("file:a.txt", "x")], write).verdict).toBe("pass");
    expect(
      afterChanges(byWrites, [added("file:a.txt", "oops")], [...write, call("fs.edit_file", { path: "a.txt" })])
        .verdict,
    ).toBe("fail");
    expect(afterChanges(byWrites, [added("file:a.txt", "x"), added("file:b.txt", "x")], write).verdict).toBe("fail");
  });
});

describe("the task", () => {
  const load = (fields) => defineTask({ task_id: "t", prompt: "p", ...fields });

  it.each([
    [only(change("a.txt")), "must start with file:"],
    [only(change("file:a.txt", { after: { contain_all: ["x"] } })), "contains_all"],
    [only(change("row:a/b/*", { after: { facts: 3 } })), "For a field of that name"],
    [only(change("row:a/b/*", { after: { id: { made_by: "nobody" } } })), "made_by must name"],
    [only(change("file:a", { count: { min: 2, max: 1 } })), "min above its max"],
    [
      { ...only(change("file:a", { checkpoint_id: "a" })), ordering: [{ before_id: "a", after_id: "b" }] },
      "no place in an order",
    ],
    [{ nothing_else: { except: ["logs/**"] } }, "such as file:PATH"],
    [{ checkpoints: [change("file:a", { required: false })] }, "any agent would pass"],
  ])("%j is refused", (fields, message) => expect(() => load(fields)).toThrow(message));

  it("is described in plain words", () => {
    const checkpoints = [
      change("row:shop.db/orders/*", { where: { customer: 3 }, after: { status: "paid" }, count: 2 }),
      change("file:a.ini", { after: { removes: ["a"], adds: ["b"] } }),
      effect("make", "tracker.create_issue", { must_match: { title: { facts: ["login"] } } }, { count: 1 }),
    ];
    expect(describeTask(load({ checkpoints, answer: ["575"], nothing_else: true }))).toEqual([
      'Change exactly 2 of row:shop.db/orders/* where customer must be 3; afterwards status must be "paid"',
      'Change file:a.ini; afterwards it must lose "a" and gain "b"',
      'Call tracker.create_issue exactly once, where title must say "login", in any words',
      'Answer with "575"',
      "Change nothing else",
    ]);
  });
});
