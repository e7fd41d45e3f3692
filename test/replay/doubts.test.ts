/** Each case is checked against the live server: an answer that is marked faithful must be the one that it gives. */
import { describe, expect, test } from "vitest";
import { classify } from "../../src/mcp/tools/effect.ts";
import { isEvidence } from "../../src/mcp/wire/outcome.ts";
import { isFaithful } from "../../src/mcp/wire/served.ts";
import { agentAt, inProcess, recorded, replaying, trackerDial } from "../support/tracker-replay.ts";

const RECONNECT = ["reconnect"];

async function play(agent, steps) {
  let last;
  for (const [name, args] of steps) {
    last = await (name === "reconnect"
      ? agent.reconnect()
      : name.includes("/")
        ? agent.request(name)
        : agent(name, args));
  }
  return last;
}

/** How the last step was served, once it is known to be no lie. */
async function servedAfter(recording, steps, server = trackerDial) {
  const cassette = await recorded((agent) => play(agent, recording), { dial: server() });
  const [reply, live] = [await play(replaying(cassette), steps), await play(agentAt(server()), steps)];
  const timeless = ({ result }) => JSON.stringify(result).replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "");
  if (reply.served === "rejected") expect(live.result.isError).toBe(true);
  else if (isFaithful(reply.served) || isEvidence(reply)) expect(timeless(reply)).toBe(timeless(live));
  return reply.served;
}

const sorted = (sort) => ["list_issues", { sort }];
const update = (more) => ["update_issue", { issue_id: "ENG-101", priority: 1, ...more }];
const [account, wrongPin, login] = [["get_account"], ["login", { pin: "0" }], ["login", { pin: "1234" }]];
const [a, b, next] = [["search_issues", { query: "r" }], ["search_issues", { query: "p" }], ["next_page"]];
const [project, issues] = [["set_project", { project: "OPS" }], ["list_issues"]];
const close = ["close_issue", { issue_id: "ENG-101" }];

test.each([
  [
    "a map in another order",
    [sorted({ status: 1, title: -1, id: 1 })],
    [sorted({ id: 1, title: -1, status: 1 })],
    "approximate",
  ],
  ["a write's default spelt out", [update()], [update({ assignee: null })], "miss"],
  ["a write's default left out", [update({ assignee: null })], [update()], "miss"],
  ["a read after a failure that counted", [account, wrongPin, account], [wrongPin, account], "exact"],
  ["the same read without that failure", [account, wrongPin, account], [account, account], "approximate"],
  ["one such failure more", [account, wrongPin, account], [wrongPin, wrongPin, account], "approximate"],
  ["that failure itself again", [account, wrongPin, account], [wrongPin, wrongPin], "approximate"],
  ["a failure that changed nothing", [issues, ["close_issue", { issue_id: "X-1" }], issues], [issues, issues], "exact"],
  ["the next page of another search", [a, next, b, next], [b, next], "approximate"],
  ["the next page after the same searches", [a, next, b, next], [a, next, b, next], "exact"],
  ["the next page, when the other search came last", [a, next, next, b], [b, next], "approximate"],
  ["the only recorded next page, after another search", [a, next, b], [b, next], "approximate"],
  ["the next page after a reconnect", [a, next], [a, RECONNECT, next], "approximate"],
  ["the next page of another search before a write", [b, a, close, next], [a, b, close, next], "approximate"],
  ["a page too many", [a, next, b, next], [a, next, next], "approximate"],
  ["a mode after a reconnect", [project, issues], [project, RECONNECT, issues], "approximate"],
  ["a mode without the recorded reconnect", [project, RECONNECT, issues], [project, issues], "approximate"],
  ["a mode with the recorded reconnect", [project, RECONNECT, issues], [project, RECONNECT, issues], "exact"],
  ["a stored write after a reconnect", [close, issues], [close, RECONNECT, issues], "exact"],
  ["a tool that a login adds", [login], [login, ["get_audit"]], "miss"],
  ["that tool before the login", [login], [["get_audit"]], "rejected"],
  ["the tools after a login", [login], [login, ["tools/list"]], "approximate"],
  ["the tools after a stored write", [close], [close, ["tools/list"]], "equivalent"],
])("%s", async (_, recording, steps, served) => expect(await servedAfter(recording, steps)).toBe(served));

test("the doubted next page is still that of the search before it", async () => {
  const cassette = await recorded((agent) => play(agent, [a, next, b, next]));
  expect((await play(replaying(cassette), [b, next])).said).toEqual(
    (await play(agentAt(trackerDial()), [b, next])).said,
  );
});

test.each([
  ["prompts/list", "prompts"],
  ["resources/templates/list", "resourceTemplates"],
])("%s is in doubt across any write", async (method, field) => {
  const server = () => {
    const items = [];
    const call = ({ arguments: item }) => ({ content: [{ type: "text", text: `${items.push(item)}` }] });
    return inProcess(() => ({ list: () => [{ name: "create_note" }], call, [method]: () => ({ [field]: items }) }));
  };
  const write = ["create_note", { name: "a" }];
  expect(await servedAfter([[method], write], [write, [method]], server)).toBe("approximate");
  expect(await servedAfter([write, [method]], [[method]], server)).toBe("approximate");
});

test("the order of keys that the schema declares means nothing", async () => {
  const inputSchema = {
    properties: { at: { $ref: "#/$defs/Point" } },
    $defs: { Point: { properties: { x: {}, y: {} } } },
  };
  const server = () =>
    inProcess(() => ({ list: () => [{ name: "get_cell", inputSchema }], call: () => ({ content: [] }) }));
  expect(
    await servedAfter([["get_cell", { at: { x: 1, y: 2 } }]], [["get_cell", { at: { y: 2, x: 1 } }]], server),
  ).toBe("exact");
});

describe("a name with no hint", () => {
  test.each(
    `get_next_id status_change search_index_rebuild git_fetch list_purge view_drop search_reindex list_trim view_refresh
    count_increment status_sync getNewToken tree_normalize list_remove_item status_change_bulk repo_fetch_all`.split(
      /\s+/,
    ),
  )("%s is no read", (tool) => expect(classify(tool, {}).effect).not.toBe("read"));

  test.each(
    `fetch list_merge_requests list_all fetch_url get_commit list_directory search_index search_files view_file git_log_show list_runs count_size git_status`.split(
      " ",
    ),
  )("%s is one", (tool) => expect(classify(tool, { description: "Returns what is asked for." }).effect).toBe("read"));

  test.each([{ description: "Allocates a ticket." }, { annotations: { idempotentHint: false } }])(
    "get_ticket is none with %j",
    (definition) => expect(classify("get_ticket", definition).effect).toBe("unknown"),
  );
});

test("takes of one world that made other ids answer in the ids that the agent was given", async () => {
  const create = async (agent) => (await agent("create_issue", { title: "A" })).said.id;
  const cassette = await recorded(create, { name: "first", world: "w" });
  const later = async (agent) => {
    const issue_id = await create(agent);
    await play(agent, [issues, ["close_issue", { issue_id }], ["get_issue", { issue_id }]]);
  };
  const agent = replaying(await recorded(later, { cassette, world: "w" }), { from: "first" });
  const issue_id = await create(agent);
  const [list, closed, read] = [
    await agent(...issues),
    await agent("close_issue", { issue_id }),
    await agent("get_issue", { issue_id }),
  ];
  expect([list.served, closed.served, read.served]).toEqual(["equivalent", "equivalent", "equivalent"]);
  expect([list.said.at(-1), read.said]).toMatchObject([
    { id: issue_id },
    { id: issue_id, url: `https://tracker.example/issues/${issue_id}`, status: "closed" },
  ]);
});

test("a mode that is set by an id and an option ends with its connection", async () => {
  const server = () =>
    inProcess(() => {
      let tenant = "default";
      return {
        list: () => [],
        call({ arguments: args }) {
          tenant = args.tenant_id ?? tenant;
          return { content: [{ type: "text", text: tenant }] };
        },
      };
    });
  const [select, list] = [["select_tenant", { tenant_id: "t2", remember: true }], ["list_things"]];
  expect(await servedAfter([select, list], [select, RECONNECT, list], server)).toBe("approximate");
});

test("refusals that count down are in doubt in another order", async () => {
  const server = () => {
    let left = 3;
    const call = () => ({ isError: true, content: [{ type: "text", text: `Wrong. ${--left} tries left.` }] });
    return inProcess(() => ({ list: () => [], call }));
  };
  const [first, second] = ["a", "b"].map((pin) => ["sign_in", { pin }]);
  expect(await servedAfter([first, second], [second], server)).toBe("approximate");
  expect(await servedAfter([first, second], [first, second], server)).toBe("exact");
});
