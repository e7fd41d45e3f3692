import { describe, expect, test } from "vitest";
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { agentOn, madeUpCassette, madeUpTake } from "../support/made-up-cassette.ts";

const file = (path) => ({ path });

describe("under one history", () => {
  test("several answers come in order, then the last, and each take has its own turn", async () => {
    const cassette = madeUpCassette((take) =>
      take.call("get_job", {}, "!busy").call("get_job", {}, "running").call("get_job", {}, "done"),
    );
    const agent = agentOn(cassette);
    for (const text of ["!busy", "running", "done", "done"]) expect(await agent("get_job")).toBe(`exact ${text}`);
    expect(await agentOn(cassette)("get_job")).toBe("exact !busy");
  });

  test("a write that failed changed nothing, and succeeds on its retry", async () => {
    const cassette = madeUpCassette((take) =>
      take
        .call("delete", file("a"), "!locked")
        .call("read", file("a"), "there")
        .call("delete", file("a"), "ok")
        .call("read", file("a"), "!gone"),
    );
    const agent = agentOn(cassette);
    expect([await agent("delete", file("a")), await agent("read", file("a"))]).toEqual([
      "exact !locked",
      "exact there",
    ]);
    expect([await agent("delete", file("a")), await agent("read", file("a"))]).toEqual(["exact ok", "exact !gone"]);
  });

  test("a write repeated once too often misses, and the log counts", async () => {
    const agent = agentOn(madeUpCassette((take) => take.call("create", file("a"), "made")));
    await agent("create", file("a"));
    const { served, note } = await agent.reply("create", file("a"));
    expect([served, note.detail]).toEqual(["miss", expect.stringContaining("recorded 1 time, this is call 2")]);
  });

  test("a write that missed did not happen", async () => {
    const agent = agentOn(madeUpCassette((take) => take.call("list", {}, "a").call("delete", file("a"), "ok")));
    expect([await agent("delete", file("b")), await agent("list")]).toEqual(["miss", "exact a"]);
  });
});

describe("under another history", () => {
  const cassette = madeUpCassette((take) => {
    take.call("read", file("docs/a"), "old").call("list", file("docs"), "a").call("read", file("early"), "e");
    take
      .call("read", file("index"), "see b")
      .call("search", { query: "Plan" }, "none")
      .call("search", { query: "zebra" }, "none");
    take.call("delete", file("docs/a"), "ok").call("create", { path: "b", content: "the plan" }, "ok");
    take
      .call("read", file("b"), "the plan")
      .call("read", file("late"), "l")
      .call("list_all", {}, "everything")
      .call("list", file("."), "x");
  });

  test("no effect of a write that was not made is shown", async () => {
    const agent = agentOn(cassette);
    expect([await agent("read", file("b")), await agent("list_all"), await agent("list", file("."))]).toEqual([
      "miss",
      "miss",
      "miss",
    ]);
    expect(await agent("read", file("late"))).toBe("approximate l");
  });

  test("no effect of a write that was made is hidden, from its target, its parent, a query or an answer that names it", async () => {
    const agent = agentOn(cassette);
    await agent("delete", file("docs/a"));
    await agent("create", { path: "b", content: "the plan" });
    for (const [tool, args] of [
      ["read", file("docs/a")],
      ["list", file("docs")],
      ["read", file("index")],
      ["search", { query: "Plan" }],
    ]) {
      expect(await agent(tool, args)).toBe("miss");
    }
    expect([await agent("read", file("early")), await agent("search", { query: "zebra" })]).toEqual([
      "approximate e",
      "approximate none",
    ]);
  });

  test("after a write out of order nothing is faithful, and --strict serves none of it", async () => {
    const agent = agentOn(cassette);
    expect(await agent("create", { path: "b", content: "the plan" })).toBe("approximate ok");
    expect([await agent("delete", file("docs/a")), await agent("list_all")]).toEqual([
      "approximate ok",
      "approximate everything",
    ]);
    const strict = agentOn(cassette, { strict: true });
    expect([await strict("create", { path: "b", content: "the plan" }), await strict("read", file("docs/a"))]).toEqual([
      "miss",
      "exact old",
    ]);
  });

  test("writes that commute are equivalent in any order", async () => {
    const agent = agentOn(cassette, { tools: { "s.create": { commutes: true } } });
    expect(await agent("create", { path: "b", content: "the plan" })).toBe("equivalent ok");
    expect([await agent("delete", file("docs/a")), await agent("list_all")]).toEqual([
      "equivalent ok",
      "equivalent everything",
    ]);
  });

  test("an unknown tool that names nothing hides no later read, unless it is SQL that changes things", async () => {
    const after = (query) =>
      agentOn(madeUpCassette((take) => take.call("frob", { query }, "").call("get", { id: 4 }, "x")));
    expect([await after("tax law")("get", { id: 4 }), await after("DELETE FROM t")("get", { id: 4 })]).toEqual([
      "approximate x",
      "miss",
    ]);
  });

  test("an unknown tool repeats freely and out of order", async () => {
    const agent = agentOn(madeUpCassette((take) => take.call("frob", { n: 1 }, "one").call("frob", { n: 2 }, "two")));
    const answers = [];
    for (const n of [1, 1, 2, 1]) answers.push(await agent("frob", { n }));
    expect(answers).toEqual(["exact one", "approximate one", "approximate two", "approximate one"]);
  });
});

describe("what was in flight together", () => {
  const overlapping = (first, second) =>
    madeUpCassette((take) => {
      const [a, b, read] = [take.begin("set", first), take.begin("set", second), take.begin("get", { key: "other" })];
      for (const answer of [b, read, a]) answer("ok");
      take.call("list", {}, "both");
    });

  test("writes match in any order, and a read among them is at best approximate", async () => {
    const agent = agentOn(overlapping({ key: "a" }, { key: "b" }));
    expect([await agent("set", { key: "b" }), await agent("list"), await agent("set", { key: "a" })]).toEqual([
      "exact ok",
      "miss",
      "exact ok",
    ]);
    expect([await agent("list"), await agent("get", { key: "other" })]).toEqual(["exact both", "approximate ok"]);
  });

  test("two writes to one target in the other order are not faithful", async () => {
    const agent = agentOn(overlapping({ key: "a", value: 1 }, { key: "a", value: 2 }));
    expect(await agent("set", { key: "a", value: 2 })).toBe("approximate ok");
  });

  test("nor is a write that overtakes one to its folder, though two in one repository are", async () => {
    const inFolder = agentOn(overlapping(file("docs"), file("docs/a")));
    expect(await inFolder("set", file("docs/a"))).toBe("approximate ok");
    const [a, b] = ["/repo/a", "/repo/b"].map((path) => ({ repo_path: "/repo", path }));
    expect(await agentOn(overlapping(a, b))("set", b)).toBe("exact ok");
  });

  test("an unanswered write is a miss, and puts later answers in doubt", async () => {
    const cassette = madeUpCassette((take) => {
      take.call("get", { key: "before" }, "1").begin("set", { key: "a" });
      take.call("get", { key: "after" }, "2");
    });
    const agent = agentOn(cassette);
    expect([
      await agent("get", { key: "before" }),
      await agent("set", { key: "a" }),
      await agent("get", { key: "after" }),
    ]).toEqual(["exact 1", "miss", "approximate 2"]);
  });
});

describe("worlds", () => {
  const cassette = CassetteWriter.inMemory();
  madeUpTake(cassette, { name: "oldest", world: "w" })
    .call("get", { key: "a" }, "first")
    .call("get", { key: "b" }, "first");
  madeUpTake(cassette, { name: "alone" }).call("get", { key: "a" }, "apart").call("get", { key: "c" }, "apart");
  madeUpTake(cassette, { name: "middle", world: "w" }).call("get", { key: "b" }, "second");
  madeUpTake(cassette, { name: "newest", world: "w" }).call("get", { key: "a" }, "third");
  madeUpTake(cassette, { name: "widened", world: "w", origin: "widen" })
    .call("get", { key: "a" }, "widened")
    .call("get", { key: "d" }, "widened");
  const answers = async (from?) => {
    const agent = agentOn(cassette, { from });
    return [
      await agent("get", { key: "a" }),
      await agent("get", { key: "b" }),
      await agent("get", { key: "c" }),
      await agent("get", { key: "d" }),
    ];
  };

  test("takes of one world pool: the one served from wins, then the oldest", async () => {
    expect(await answers()).toEqual(["exact third", "exact first", "approximate apart", "exact widened"]);
    expect((await answers("middle")).slice(0, 2)).toEqual(["exact first", "exact second"]);
  });

  test("a take without a world is its own", async () => {
    expect(await answers("alone")).toEqual(["exact apart", "approximate second", "exact apart", "approximate widened"]);
  });
});

test("servers have one history only if they share their state", async () => {
  const cassette = madeUpCassette((take) =>
    take.call("list", {}, "empty", "db").call("create", file("a"), "ok", "fs").call("list", {}, "a", "db"),
  );
  const shared = agentOn(cassette, { sharedState: [["fs", "db"]] });
  expect([await shared("list", {}, "db"), await shared("list", {}, "db")]).toEqual(["exact empty", "exact empty"]);
  await shared("create", file("a"), "fs");
  expect(await shared("list", {}, "db")).toBe("exact a");
  const apart = agentOn(cassette);
  await apart("create", file("a"), "fs");
  expect(await apart("list", {}, "db")).toBe("exact empty");
});

test("polling comes to its end in approximate answers too", async () => {
  const job = { job: "j" };
  const cassette = madeUpCassette((take) => {
    take.call("create_report", { title: "t", body: "recorded words" }, "ok");
    for (const state of ["queued", "running", "done"]) take.call("get_job", job, state);
    take.call("delete_job", job, "ok").call("get_job", job, "gone");
  });
  const [reworded, early, limited] = [agentOn(cassette), agentOn(cassette), agentOn(cassette)];
  await reworded("create_report", { title: "t", body: "its own" });
  await limited("create_report", { title: "t", body: "recorded words" });
  for (const state of ["queued", "running", "done", "done"]) {
    const answers = [reworded("get_job", job), early("get_job", job), limited("get_job", { ...job, limit: 5 })];
    expect(await Promise.all(answers)).toEqual(Array(3).fill(`approximate ${state}`));
  }
});

test("reads of one target with other size limits are not taken for polling", async () => {
  const cassette = madeUpCassette((take) =>
    take.call("list_rows", { limit: 1 }, "a").call("list_rows", { limit: 2 }, "a b"),
  );
  const agent = agentOn(cassette);
  const first = await agent("list_rows", { limit: 9 });
  expect([first, await agent("list_rows", { limit: 9 })]).toEqual([expect.stringMatching(/^approximate/), first]);
});
