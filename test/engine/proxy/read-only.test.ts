import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { readOnly } from "../../../src/engine/proxy/read-only.ts";
import { rulesOf } from "../../../src/suite/config/config.ts";
import { FS, liveAgent, makeSuite, type Step } from "../../support/live-suite.ts";
import { notesSuite, toolsIn } from "../../support/notes-suite.ts";

async function served(suite, steps: Step[], list: boolean) {
  const agent = await liveAgent(suite, (dial, server) => readOnly(dial, server, rulesOf(suite.config)), { list });
  const replies = await Promise.all(steps.slice(0, 1).map((step) => agent.call(...step)));
  replies.push(...(await Promise.all(steps.slice(1).map((step) => agent.call(...step)))));
  const files = readdirSync(agent.workdir);
  await agent.close();
  return { served: replies.map((reply) => reply.served), files };
}

test.each([true, false])(
  "the server's hint outranks a tool's name, whether or not the client listed (%s)",
  async (list) => {
    const suite = await notesSuite();
    suite.config.servers.shared.args.push("get-writes");
    const steps: Step[] = [
      ["shared.get_note", { id: "x" }],
      ["shared.put_note", { id: "x", value: "" }],
      ["shared.get_and_count"],
      ["shared.list_notes"],
      ["shared.read_size"],
    ];
    expect((await served(suite, steps, list)).served).toEqual(["fault", "fault", "fault", "live", "live"]);
    expect(toolsIn(suite.reached("shared"))).toEqual(["list_notes", "read_size"]);
  },
);

test("the config can let some calls of a real server's write through", async () => {
  const tools = { "fs.edit_file": { effect: { read_if: { dryRun: { equals: true } } } } };
  const suite = await makeSuite({ servers: { fs: FS }, sandbox: { copy: "world" }, tools }, { "world/a.txt": "one" });
  const edit = { path: "a.txt", edits: [{ oldText: "one", newText: "two" }] };
  const steps: Step[] = [
    ["fs.write_file", { path: "b.txt", content: "" }],
    ["fs.edit_file", edit],
    ["fs.edit_file", { ...edit, dryRun: true }],
  ];
  expect(await served(suite, steps, true)).toEqual({ served: ["fault", "fault", "live"], files: ["a.txt"] });
});
