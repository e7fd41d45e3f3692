import { expect, test } from "vitest";
import { curesFor } from "../../src/replay/cure.ts";
import { agentOn, madeUpCassette } from "../support/made-up-cassette.ts";

const SANDBOX = { world: "sandbox-0123456789ab-0123456789ab" };

async function missOf(script, [tool, args], options = {}) {
  const cassette = madeUpCassette(script, options);
  const { served, note } = await agentOn(cassette).reply(tool, args);
  expect(served).toBe("miss");
  const cured =
    note.cure.rule && (await agentOn(cassette, { tools: { [`s.${tool}`]: note.cure.rule } }).reply(tool, args));
  expect(cured?.served).not.toBe("miss");
  return { ...note, cures: curesFor({ server: "s", tool, note }).join("\n") };
}

test.each([
  [
    "create_issue",
    { title: "Login fails", description: "a" },
    { title: "No login", description: "b" },
    { free: ["description", "title"] },
  ],
  ["create_issue", { title: "A", assignee: "lee" }, { title: "B", assignee: "ana" }, undefined],
  ["write_file", { path: "a", content: "1" }, { path: "b", content: "2" }, undefined],
  ["write_file", { path: "a", content: "1" }, { path: "./a", content: "1" }, { paths: ["path"] }],
  ["set_total", { id: 1, amount: 5 }, { id: 1, amount: 6 }, undefined],
  ["send_mail", { to: "lee", request_id: "r1" }, { to: "lee", request_id: "r2" }, { ignore: ["request_id"] }],
  ["delete_message", { ts: "1.1" }, { ts: "1.2" }, undefined],
  ["send_sms", { to: "Ann Marie Lee" }, { to: "Bo van Dam" }, undefined],
  ["get_issue", { id: 1, locale: "en" }, { id: 2, locale: "fr" }, undefined],
])("for %s recorded with %j and asked with %j, the rule is %j", async (tool, recorded, asked, rule) => {
  expect((await missOf((take) => take.call(tool, recorded, "ok"), [tool, asked])).cure.rule).toEqual(rule);
});

test("no rule is offered if the recording that it would reach cannot be served either", async () => {
  const script = (take) => take.call("create", { path: "a" }, "ok").call("read", { path: "a" }, "there");
  expect((await missOf(script, ["read", { path: "./a" }])).cure.rule).toBeUndefined();
});

test("widen is offered only where it may send the call, in the state that the agent was in", async () => {
  const tools = [{ name: "get", annotations: { readOnlyHint: true } }, { name: "delete" }];
  const script = (take) => take.call("delete", { id: "a" }, "ok");
  const cures = async (call, options) => (await missOf(script, call, { tools, ...options })).cures;
  expect(await cures(["delete", { id: "b" }], SANDBOX)).toMatch(/^reprise widen/);
  expect(await cures(["get", { id: "b" }])).toMatch(/^reprise widen/);
  expect(await cures(["delete", { id: "b" }])).not.toContain("widen");
  expect(await cures(["get", { id: "a" }])).not.toContain("widen");
});

test("the nearest recording of a folder is its other spelling, not its child or its sibling", async () => {
  const script = (take) => ["/s/docs/a", "/s/docs2", "/s/docs"].map((path) => take.call("list", { path }, path));
  expect(await missOf(script, ["list", { path: "/s/docs/" }])).toMatchObject({
    nearest: { recorded: '"/s/docs"' },
    cure: { rule: { paths: ["path"] } },
  });
});

test("a miss is a remark only if its call states something to a tool that has never told anything", async () => {
  const tools = ["think", "wiki", "search"].map((name) => ({ name, annotations: { readOnlyHint: true } }));
  const script = (take) => take.call("think", { thought: "Hm" }, "").call("wiki", { topic: "tax" }, "The rate is 20%.");
  const sentence = "The second flight is the cheaper of the two.";
  const calls = [
    ["think", { thought: sentence }],
    ["think", { thought: "Which of these two flights is cheaper?" }],
    ["wiki", { topic: sentence }],
    ["search", { about: sentence }],
  ];
  expect(await Promise.all(calls.map(async (call) => (await missOf(script, call, { tools })).remark))).toEqual([
    true,
    undefined,
    undefined,
    undefined,
  ]);
});
