import { join } from "node:path";
import { expect, test } from "vitest";
import { modernOnly } from "../../../src/eval/harness/modern-only.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { ROOT } from "../../support/paths.ts";
import { run, salesSuite } from "./sales-suite.ts";

const ORDER = {
  task_id: "order",
  prompt: "Drop the first order and confirm the second.",
  checkpoints: ["dropped", "order 1"].map((text) => ({ kind: "value_produced", predicate: { contains_all: [text] } })),
};

const confirming = {
  name: "confirming",
  settings: {},
  async attempt({ take }) {
    const capabilities = { elicitation: {} };
    const caller = await Caller.connect(modernOnly(take.dial("jobs")), { capabilities });
    for (const action of ["decline", "accept"]) {
      const call = { name: "order", arguments: {} };
      const { requestState } = (await caller.request("tools/call", call)).result;
      await caller.request("tools/call", { ...call, requestState, inputResponses: { sure: { action } } });
    }
    return { answer: "Done." };
  },
};

test("the reference plays each round of a multi-round call, in replay and live", async () => {
  const jobs = { command: process.execPath, args: [join(ROOT, "test/fixtures/job-server.js"), "jobs"] };
  const suite = salesSuite([ORDER], { servers: { jobs } });
  expect((await run({ suite, agent: confirming, mode: "record" })).verdicts).toEqual({ "order#1": "pass" });
  for (const mode of ["replay", "live"] as const) {
    const { attempts } = await run({ suite, agent: "reference", mode });
    expect(attempts, mode).toMatchObject([{ verdict: "pass", calls: 2, faithful_calls: 2 }]);
  }
});

test("the reference lists a replayed server's tools where only a hint says that its call reads", async () => {
  const server = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    const result = {
      initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "chat", version: "1" } },
      "tools/list": { tools: [{ name: "backlog", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] },
      "tools/call": { content: [{ type: "text", text: "17 messages" }] },
    }[method];
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "No" } }) }));
  })`;
  const task = { task_id: "count", prompt: "How many?", answer: ["17"], nothing_else: true };
  const suite = salesSuite([task], { servers: { chat: { command: process.execPath, args: ["-e", server] } } });
  const reading = {
    ...confirming,
    async attempt({ take }) {
      const caller = await Caller.connect(take.dial("chat"));
      await caller.list("tools/list");
      await caller.callTool("backlog", {});
      return { answer: "ANSWER: 17" };
    },
  };
  await run({ suite, agent: reading, mode: "record" });
  expect((await run({ suite, agent: "reference" })).verdicts).toEqual({ "count#1": "pass" });
});
