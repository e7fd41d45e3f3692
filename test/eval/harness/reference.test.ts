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
