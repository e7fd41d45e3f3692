import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { RAW_SERVER, scratch } from "../../support/paths.ts";
import { NORTH, run, salesSuite } from "./sales-suite.ts";

test("--fresh deletes nothing in a folder that is no run", async () => {
  const out = scratch();
  writeFileSync(join(out, "run.json"), '{"mine": true}');
  await expect(run({ suite: "starter", agent: "reference", out, fresh: true })).rejects.toThrow(/run.json/);
  expect(readFileSync(join(out, "run.json"), "utf8")).toBe('{"mine": true}');
});

test.each([
  [
    "a live call that hangs is the server's fault",
    "get_never",
    { verdict: "error", error: expect.stringContaining('Server "raw" left') },
  ],
  ["an agent that dawdles after its calls has timed out", "echo", { verdict: "fail", ended: "timeout" }],
])("%s", async (_, tool, expected) => {
  const task = { ...NORTH, checkpoints: NORTH.checkpoints.slice(1) };
  const suite = salesSuite([task], { servers: { raw: { command: process.execPath, args: [RAW_SERVER] } } });
  const attempt = async ({ take, signal }) => {
    (await Caller.connect(take.dial("raw"))).callTool(tool, {}).catch(() => {});
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    return {};
  };
  const { attempts } = await run({
    suite,
    mode: "live",
    timeoutS: 1.5,
    agent: { name: "waiting", settings: {}, attempt },
  });
  expect(attempts).toMatchObject([expected]);
});
