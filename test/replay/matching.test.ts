import { describe, expect, test } from "vitest";
import { classify } from "../../src/mcp/tools/effect.ts";
import { agentOn, madeUpCassette } from "../support/made-up-cassette.ts";

describe("equivalent", () => {
  const tools = [
    { name: "list", inputSchema: { properties: { path: { type: "string" }, depth: { default: 1 } } } },
    { name: "list_dir" },
  ];
  const cassette = madeUpCassette(
    (take) => take.call("list", { path: "${workdir}/a", ts: 5 }, "x").call("list", { path: "b", depth: 1 }, "y"),
    { tools },
  );

  test("schema defaults need no config", async () => {
    const agent = agentOn(cassette);
    expect([
      await agent("list", { path: "b" }),
      await agent("list", { ts: 5, depth: 1, path: "${workdir}/a" }),
    ]).toEqual(["equivalent y", "equivalent x"]);
    expect(await agent("list", { path: "b", depth: 2 })).toBe("miss");
  });

  test("rules added after the recording apply to it, and other differences still miss", async () => {
    expect(await agentOn(cassette)("list", { path: "./a", ts: 6 })).toBe("miss");
    const agent = agentOn(cassette, {
      tools: { "s.list": { ignore: ["ts"], paths: ["path"] }, "s.list_dir": { sameAs: "list" } },
    });
    expect([await agent("list", { path: "./a", ts: 6 }), await agent("list_dir", { path: "a/", depth: 1 })]).toEqual([
      "equivalent x",
      "equivalent x",
    ]);
    expect([await agent("list", { path: "/a" }), await agent("list", { path: "A" })]).toEqual(["miss", "miss"]);
  });
});

describe("a path's spelling in a write's answer", () => {
  const tools = { "s.create": { paths: ["path"] } };
  const served = (recorded, text, asked) =>
    agentOn(
      madeUpCassette((take) => take.call("create", { path: recorded }, text)),
      { tools },
    )("create", { path: asked });

  test.each([
    ["a", "Made a.", "./a", "Made ./a."],
    ["a", "Made ${workdir}/a, not a.txt", "./a", "Made ${workdir}/a, not a.txt"],
    ["${workdir}/a", "--- ${workdir}/a\n+new", "a", "--- ${workdir}/a\n+new"],
    ["folder", "Made folder folder", "./folder", "Made folder folder"],
  ])("of %j, %j becomes for %j: %j", async (recorded, text, asked, expected) =>
    expect(await served(recorded, text, asked)).toBe(`equivalent ${expected}`),
  );

  test("stays absolute if the tool was seen to resolve paths", async () => {
    const cassette = madeUpCassette((take) =>
      take
        .call("create", { path: "${workdir}/a" }, "Made ${workdir}/a")
        .call("create", { path: "b" }, "Made ${workdir}/b"),
    );
    expect(await agentOn(cassette, { tools })("create", { path: "a" })).toBe("equivalent Made ${workdir}/a");
  });
});

describe("the target", () => {
  const recorded = { query: "Solar power", limit: 10, page: 1, since: "2026-01-01", head: "main" };
  const cassette = madeUpCassette((take) =>
    take.call("search", recorded, "hits").call("delete_rows", { table: "t", limit: 1, force: false }, "ok"),
  );

  test.each([
    { limit: 50 },
    { limit: undefined, max_results: "5" },
    { format: "csv" },
    { query: " solar  POWER" },
    { tags: [], owner: null },
  ])("leaves out %j", async (change) =>
    expect(await agentOn(cassette)("search", { ...recorded, ...change })).toBe("approximate hits"),
  );

  test.each([
    { query: "solar energy" },
    { page: 2 },
    { offset: 10 },
    { since: "2026-01-02" },
    { head: "dev" },
    { owner: "me" },
    { since: undefined },
  ])("includes %j", async (change) =>
    expect(await agentOn(cassette)("search", { ...recorded, ...change })).toBe("miss"),
  );

  test.each([{ limit: 2 }, { force: true }])("of a write includes %j", async (change) => {
    expect(await agentOn(cassette)("delete_rows", { table: "t", limit: 1, force: false, ...change })).toBe("miss");
  });
});

describe("free text", () => {
  const theirs = 'Total: "1750"\nsigned off by finance';
  const cassette = madeUpCassette((take) => {
    take
      .call("write", { path: "out/r.txt", content: theirs }, `Wrote ${theirs}`)
      .call("read", { path: "out/r.txt" }, theirs);
    take
      .call("read_json", { path: "out/r.txt" }, JSON.stringify({ content: theirs }))
      .call("list", { path: "out" }, "r.txt");
    take
      .call("read_first_line", { path: "out/r.txt" }, 'Total: "1750"')
      .call("list_sizes", { path: "out" }, "r.txt 35 B");
    take.call("search", { query: "finance" }, "r.txt");
    take
      .call("write", { path: "out/r.txt", content: "second draft" }, "ok")
      .call("read", { path: "out/r.txt" }, "second draft");
  });

  test("the agent reads back its own wording, and misses whatever else depends on the recorded one", async () => {
    const [agent, mine] = [agentOn(cassette), 'My "$&" total\nis 9'];
    expect(await agent("write", { path: "out/r.txt", content: mine })).toBe(`approximate Wrote ${mine}`);
    expect(await agent("read", { path: "out/r.txt" })).toBe(`approximate ${mine}`);
    expect(await agent("read_json", { path: "out/r.txt" })).toBe(`approximate ${JSON.stringify({ content: mine })}`);
    expect(await agent("list", { path: "out" })).toBe("approximate r.txt");
    expect([
      await agent("read_first_line", { path: "out/r.txt" }),
      await agent("list_sizes", { path: "out" }),
      await agent("search", { query: "finance" }),
    ]).toEqual(["miss", "miss", "miss"]);
    await agent("write", { path: "out/r.txt", content: "final" });
    expect(await agent("read", { path: "out/r.txt" })).toBe("approximate final");
  });

  test("the file that the recorded text was copied from never shows the agent's", async () => {
    const copy = (take) =>
      take
        .call("write", { path: "total.txt", content: "1750" }, "ok")
        .call("read", { path: "sales.csv" }, "north,1750");
    const readAfter = async (script) => {
      const agent = agentOn(madeUpCassette(script));
      await agent("write", { path: "total.txt", content: "99" });
      return agent("read", { path: "sales.csv" });
    };
    expect(await readAfter(copy)).toBe("miss");
    expect(await readAfter((take) => copy(take.call("read", { path: "sales.csv" }, "north,1750")))).toBe(
      "approximate north,1750",
    );
  });

  test("an answer that names the write's target shows the agent's text, whatever it was asked by", async () => {
    const agent = agentOn(
      madeUpCassette((take) =>
        take.call("create", { title: "Bug", body: "theirs" }, "#7").call("get", { id: 7 }, "Bug: theirs"),
      ),
    );
    await agent("create", { title: "Bug", body: "mine" });
    expect(await agent("get", { id: 7 })).toBe("approximate Bug: mine");
  });

  test.each(["hello.txt", "hello"])("the name %s stays, though it holds the recorded text", async (name) => {
    const path = `docs/${name}`;
    const agent = agentOn(
      madeUpCassette((take) =>
        take
          .call("write", { path, content: "hello" }, `Wrote ${path}`)
          .call("list", { path: "docs" }, name)
          .call("read", { path }, "hello"),
      ),
    );
    expect([
      await agent("write", { path, content: "mine" }),
      await agent("list", { path: "docs" }),
      await agent("read", { path }),
    ]).toEqual([`approximate Wrote ${path}`, `approximate ${name}`, "approximate mine"]);
  });

  test("a short recorded text is not found inside other words or the result's own fields", async () => {
    const agent = agentOn(
      madeUpCassette((take) =>
        take.call("write", { path: "a", content: "text" }, "Saved in context").call("read", { path: "a" }, "text"),
      ),
    );
    expect(await agent("write", { path: "a", content: "mine" })).toBe("approximate Saved in context");
    expect((await agent.reply("read", { path: "a" })).result).toEqual({ content: [{ type: "text", text: "mine" }] });
  });

  test.each([
    ["create_note", "title", "one"],
    ["write_query", "text", "one"],
    ["apply", "body", "DELETE FROM t"],
    ["translate", "text", "one"],
  ])("%s's %s is not free unless the config says so", async (tool, name, text) => {
    const one = madeUpCassette((take) => take.call(tool, { [name]: text }, "ok"));
    expect(await agentOn(one)(tool, { [name]: `${text} more` })).toBe("miss");
    expect(await agentOn(one, { tools: { [`s.${tool}`]: { free: [name] } } })(tool, { [name]: `${text} more` })).toBe(
      "approximate ok",
    );
  });
});

describe("rejected", () => {
  const properties = {
    id: { type: "integer", minimum: 1 },
    mode: { enum: ["fast", "slow"] },
    note: { type: "string" },
  };
  const tools = [{ name: "get", inputSchema: { type: "object", properties, required: ["id"] } }];

  test("an unlisted tool and a missing argument need no recording", async () => {
    const agent = agentOn(madeUpCassette((take) => take.call("get", { id: 77 }, "x"), { tools }));
    expect([await agent("fetch"), await agent("get")]).toEqual([
      "rejected Unknown tool: fetch",
      "rejected Invalid arguments for tool get: id is required.",
    ]);
    expect([await agent("get", { id: "abc" }), await agent("get", { id: 0 })]).toEqual(["miss", "miss"]);
  });

  test("an ignored argument is still required", async () => {
    const cassette = madeUpCassette((take) => take.call("get", { id: 77 }, "x"), { tools });
    const agent = agentOn(cassette, { tools: { "s.get": { ignore: ["id"] } } });
    expect([await agent("get", { id: 78 }), await agent("get")]).toEqual([
      "equivalent x",
      "rejected Invalid arguments for tool get: id is required.",
    ]);
  });

  test("without a complete list nothing is certain", async () => {
    expect(await agentOn(madeUpCassette((take) => take.call("get", { id: 77 }, "x")))("fetch")).toBe("miss");
  });

  test("a kind of violation is refused once the server was seen refusing it, and never if it was seen accepting it", async () => {
    const cassette = madeUpCassette(
      (take) => {
        take
          .call("get", { id: "recorded" }, "!Invalid id: expected a number, got recorded")
          .call("get", { id: 5, mode: "odd" }, "!No such row");
        take.call("get", {}, "the default row");
      },
      { tools },
    );
    const agent = agentOn(cassette);
    expect(await agent("get", { id: "abc" })).toBe(
      "rejected Invalid arguments for tool get: id must be of type integer.",
    );
    for (const args of [{ id: "12" }, { id: 6, mode: "other" }, { note: "n" }])
      expect(await agent("get", args)).toBe("miss");
  });
});

test("a condition on the arguments sees the schema's defaults", () => {
  const definition = { inputSchema: { properties: { mode: { default: "list" } } } };
  expect(classify("branch", definition, { effect: ({ mode }) => mode === "list" }, {}).effect).toBe("read");
});

test.each([
  ["getCommit", {}, {}, "read name"],
  ["atlas_search_updates", {}, {}, "read name"],
  ["get_or_create_user", {}, {}, "write name"],
  ["list_delete", {}, {}, "write name"],
  ["list_push", {}, {}, "write name"],
  ["get_move", {}, {}, "read name"],
  ["mark_as_read", {}, {}, "write name"],
  ["change_status", {}, {}, "write name"],
  ["git_status", {}, {}, "read name"],
  ["git_add", {}, {}, "write name"],
  ["execute_sql", {}, {}, "unknown nothing"],
  ["get_ticket", { readOnlyHint: false }, {}, "write readOnlyHint"],
  ["think", { readOnlyHint: true }, { effect: "write" }, "write config"],
  ["execute_sql", { readOnlyHint: false }, { effect: ({ sql }) => sql === "select" }, "read config"],
])("%s with %j and %j is classed as %s", (tool, annotations, rule, expected) => {
  const { effect, by } = classify(tool, { annotations }, rule, { sql: "select" });
  expect(`${effect} ${by}`).toBe(expected);
});

test("an order's number is a target, and a direction of sorting is not", async () => {
  const cassette = madeUpCassette((take) =>
    take.call("get_invoice", { order: "A-17" }, "paid").call("list_invoices", { order: "asc" }, "A-17"),
  );
  const agent = agentOn(cassette);
  for (const order of ["A-18", 18]) expect(await agent("get_invoice", { order })).toBe("miss");
  expect(await agent("list_invoices", { order: "desc" })).toBe("approximate A-17");
});

test("a read of several things is put together from the reads of each, if all were recorded", async () => {
  const agent = agentOn(
    madeUpCassette((take) => take.call("read", { paths: ["a"] }, "a: 1").call("read", { paths: ["b"] }, "b: 2")),
  );
  expect(await agent("read", { paths: ["b", "a"] })).toBe("approximate b: 2\n\na: 1");
  expect(await agent("read", { paths: ["a", "c"] })).toBe("miss");
});

test("a flag is left out only if it was recorded adding to an answer and taking nothing from it", async () => {
  const cassette = madeUpCassette((take) => {
    take.call("get", { id: 1 }, '{"by":"ana"}').call("get", { id: 2 }, '{"by":"lee"}');
    take
      .call("get", { id: 1, patch: true }, '{"by":"ana","patch":"+x"}')
      .call("get", { id: 1, draft: true }, '{"by":"sam"}');
  });
  const agent = agentOn(cassette);
  expect(await agent("get", { id: 2, patch: true })).toBe('approximate {"by":"lee"}');
  expect([await agent("get", { id: 2, draft: true }), await agent("get", { id: 2, other: true })]).toEqual([
    "miss",
    "miss",
  ]);
});
