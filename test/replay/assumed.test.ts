import { describe, expect, test } from "vitest";
import { isEvidence } from "../../src/mcp/wire/outcome.ts";
import { inProcess, recorded, replaying } from "../support/tracker-replay.ts";

const assuming = (cassette, more = {}) => replaying(cassette, { unrecorded_writes: "assume", ...more });
let recordedId: string;
const cassette = await recorded(async (agent) => {
  await agent("list_users");
  await agent("list_issues");
  for (const issue_id of ["ENG-101", "ENG-102"]) await agent("get_issue", { issue_id });
  recordedId = (await agent("create_issue", { title: "Login fails", description: "Seen on Safari." })).said.id;
  await agent("update_issue", { issue_id: recordedId, assignee: "lee" });
  await agent("update_issue", { issue_id: recordedId, priority: 1 });
  await agent("add_comment", { issue_id: recordedId, body: "Please look today." });
  await agent("close_issue", { issue_id: "ENG-102" });
  await agent("get_issue", { issue_id: recordedId });
  await agent("list_issues");
});

describe("an assumed write", () => {
  test("has the recorded shape, the agent's arguments and an id of its own that every run gets", async () => {
    const [agent, again] = [assuming(cassette), assuming(cassette)];
    const first = await agent("create_issue", { title: "Buy milk", priority: 3 });
    const { id } = first.said;
    expect(first).toMatchObject({ served: "assumed", note: { wrote: true } });
    expect(first.said).toMatchObject({
      title: "Buy milk",
      priority: 3,
      description: null,
      status: "open",
      url: `https://tracker.example/issues/${id}`,
    });
    expect(id).toMatch(/^ENG-\d+$/);
    expect((await again("create_issue", { title: "Buy milk", priority: 3 })).said).toEqual(first.said);
    expect(new Set([recordedId, id, (await agent("create_issue", { title: "Buy milk" })).said.id]).size).toBe(3);
  });

  test("to another thing shows that thing, and what the tool sets by itself", async () => {
    const agent = assuming(cassette);
    expect((await agent("close_issue", { issue_id: "ENG-101" })).said).toMatchObject({
      id: "ENG-101",
      title: "Export drops accents",
      status: "closed",
      assignee: "lee",
    });
    expect((await agent("update_issue", { issue_id: "ENG-103", priority: 4 })).said).toMatchObject({
      id: "ENG-103",
      title: "Renew the certificate",
      assignee: "ana",
      priority: 4,
    });
  });

  test.each([
    ["is aimed at nothing known", "update_issue", () => ({ issue_id: "ENG-999", priority: 1 }), /ENG-999.*exists/],
    ["is aimed at what only the recording made", "close_issue", () => ({ issue_id: recordedId }), /exists/],
    ["breaks the schema", "create_issue", () => ({ title: "A", priority: 9 }), /schema/],
  ])("misses if it %s", async (_, tool, args, why) => {
    expect(await assuming(cassette)(tool, args())).toMatchObject({
      served: "miss",
      note: { detail: expect.stringMatching(why) },
    });
  });

  test("is a miss by default and under --strict", async () => {
    const call = ["create_issue", { title: "Buy milk" }];
    expect(await replaying(cassette)(...call)).toMatchObject({
      served: "miss",
      note: { cure: { assume: true, widen: false } },
    });
    expect((await assuming(cassette, { strict: true })(...call)).served).toBe("miss");
  });

  test("of a tool that was never recorded is a plain success, and what it removed is gone", async () => {
    const agent = assuming(cassette);
    expect(await agent("delete_issue", { issue_id: "ENG-101" })).toMatchObject({ served: "assumed", said: "Done." });
    expect((await agent("get_issue", { issue_id: "ENG-101" })).result.isError).toBe(true);
    expect((await agent("close_issue", { issue_id: "ENG-101" })).served).toBe("miss");
  });
});

describe("after it", () => {
  test("a read by id follows each write, and shows none that only the recording made", async () => {
    const agent = assuming(cassette);
    const { id: issue_id } = (await agent("create_issue", { title: "Cannot log in" })).said;
    const fresh = await agent("get_issue", { issue_id });
    expect(fresh).toMatchObject({
      served: "assumed",
      said: { id: issue_id, title: "Cannot log in", assignee: null, priority: 2, comments: [] },
    });
    expect(fresh.note.wrote).toBeUndefined();
    await agent("update_issue", { issue_id, assignee: "ana" });
    const { said: comment } = await agent("add_comment", { issue_id, body: "Mine" });
    expect((await agent("get_issue", { issue_id })).said).toMatchObject({
      assignee: "ana",
      comments: [{ id: comment.id, body: "Mine" }],
    });
  });

  test("a list or search that it touches is not served, and a read that it cannot touch is evidence", async () => {
    const agent = assuming(cassette);
    await agent("update_issue", { issue_id: "ENG-102", assignee: "lee" });
    expect((await agent("list_issues")).served).toBe("miss");
    for (const reply of [await agent("get_issue", { issue_id: "ENG-101" }), await agent("list_users")]) {
      expect([reply.served, isEvidence(reply)]).toEqual(["approximate", true]);
    }
    expect((await agent("get_issue", { issue_id: "ENG-102" })).said).toMatchObject({ assignee: "lee", status: "open" });
  });

  test("the recorded writes may come in any order, and the recorded reads then stand", async () => {
    const agent = assuming(cassette);
    await agent("close_issue", { issue_id: "ENG-102" });
    const { id: issue_id } = (await agent("create_issue", { title: "Login fails", description: "Seen on Safari." }))
      .said;
    await agent("add_comment", { issue_id, body: "Please look today." });
    expect((await agent("update_issue", { issue_id, priority: 1 })).said).toMatchObject({
      priority: 1,
      assignee: null,
    });
    await agent("update_issue", { issue_id, assignee: "lee" });
    const [issue, list] = [await agent("get_issue", { issue_id }), await agent("list_issues")];
    expect([issue.said, list.said.at(-1)]).toMatchObject([{ priority: 1, assignee: "lee" }, { id: issue_id }]);
    expect([isEvidence(issue), isEvidence(list)]).toEqual([true, true]);
  });
});

/** A server whose tools are `{ name: [properties, answer] }`, where only the names tell a read from a write. */
function serverOf(tools, extra = {}) {
  const list = () =>
    Object.entries(tools).map(([name, [properties]]) => ({
      name,
      inputSchema: { type: "object", properties },
      ...extra[name],
    }));
  const call = ({ name, arguments: args }) => {
    const said = tools[name][1](args);
    return { content: [{ type: "text", text: typeof said === "string" ? said : JSON.stringify(said, null, 2) }] };
  };
  return inProcess(() => ({ list, call }));
}

test("prose is restated too, with a numbered id", async () => {
  const task = { owner: "none" };
  const dial = serverOf({
    create_task: [{}, ({ title }) => `Created task #7: ${title}`],
    update_task: [{}, (args) => `Task #7 now belongs to ${Object.assign(task, args).owner}.`],
    get_task: [{}, () => `Task #7\nTitle: Pay rent\nOwner: ${task.owner}\nPoints: 7`],
  });
  const script = async (agent) => {
    await agent("create_task", { title: "Pay rent" });
    await agent("update_task", { id: 7, owner: "lee" });
    await agent("get_task", { id: 7 });
  };
  const agent = assuming(await recorded(script, { dial }));
  expect((await agent("create_task", { title: "Walk the dog" })).said).toBe("Created task #8: Walk the dog");
  expect((await agent("get_task", { id: 8 })).said).toBe("Task #8\nTitle: Walk the dog\nOwner: none\nPoints: 7");
  expect((await agent("update_task", { id: 8, owner: "ana" })).said).toBe("Task #8 now belongs to ana.");
  expect((await agent("get_task", { id: 8 })).said).toContain("Owner: ana");
});

test("each item of a batch gets its own id", async () => {
  const dial = serverOf({
    create_cards: [{}, ({ cards }) => ({ cards: cards.map((card, at) => ({ id: `c_8f3a${at}k`, ...card })) })],
  });
  const agent = assuming(await recorded((agent) => agent("create_cards", { cards: [{ front: "un" }] }), { dial }));
  const { cards } = (await agent("create_cards", { cards: [{ front: "deux" }, { front: "trois" }] })).said;
  expect(cards).toEqual(["deux", "trois"].map((front) => ({ id: expect.stringMatching(/^c_\w{6}$/), front })));
  expect(cards[0].id).not.toBe(cards[1].id);
});

test("a file reads back as it was written or edited, but not by its size, and needs its folder", async () => {
  const files = { "docs/a.txt": "one\ntwo\n" };
  const dial = serverOf({
    write_file: [{}, ({ path, content }) => Object.assign(files, { [path]: content }) && `Wrote ${path}`],
    edit_file: [{}, () => "unused"],
    read_file: [{}, ({ path }) => files[path]],
    get_size: [{}, ({ path }) => `${files[path].length} bytes`],
  });
  const script = async (agent) => {
    await agent("read_file", { path: "docs/a.txt" });
    await agent("write_file", { path: "docs/b.txt", content: "theirs" });
    for (const tool of ["read_file", "get_size"]) await agent(tool, { path: "docs/b.txt" });
  };
  const agent = assuming(await recorded(script, { dial }));
  expect((await agent("write_file", { path: "docs/c.json", content: '{"a": 1}' })).said).toBe("Wrote docs/c.json");
  expect((await agent("read_file", { path: "docs/c.json" })).result.content[0].text).toBe('{"a": 1}');
  expect((await agent("get_size", { path: "docs/c.json" })).served).toBe("miss");
  await agent("edit_file", { path: "docs/a.txt", edits: [{ oldText: "two", newText: "2" }] });
  expect((await agent("read_file", { path: "docs/a.txt" })).said).toBe("one\n2\n");
  expect((await agent("write_file", { path: "nowhere/d.txt", content: "" })).served).toBe("miss");
});

test("a plain success fits the output schema or is a miss, and SQL is never assumed", async () => {
  const output = (id) => ({
    outputSchema: { type: "object", properties: { id, ok: { type: "boolean" } }, required: ["id", "ok"] },
  });
  const tools = Object.fromEntries(["send_mail", "send_fax", "write_query"].map((name) => [name, [{}, () => ""]]));
  const dial = serverOf(tools, {
    send_mail: output({ type: "integer" }),
    send_fax: output({ type: "string", pattern: "^FAX-" }),
  });
  const agent = assuming(await recorded((agent) => agent.request("tools/list"), { dial }));
  expect((await agent("send_mail", { to: "lee" })).result.structuredContent).toEqual({
    id: expect.any(Number),
    ok: true,
  });
  expect([(await agent("send_fax")).served, (await agent("write_query", { query: "DELETE FROM t" })).served]).toEqual([
    "miss",
    "miss",
  ]);
});
