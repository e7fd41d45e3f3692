import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readCassette } from "../../src/cassette/cassette-reader.ts";
import { Caller } from "../../src/mcp/client/caller.ts";
import { textOf } from "../../src/mcp/wire/protocol.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { recordedSuite, salesSuite } from "../eval/harness/sales-suite.ts";
import { scratch } from "../support/paths.ts";

async function opened(options) {
  const stage = await openStage(options);
  onTestFinished(() => stage.close());
  return stage;
}

test("takes share a cassette and not their histories, while a take's connections share one", async () => {
  const stage = await opened({ source: await recordedSuite(), mode: "replay", from: "total#1" });
  const [writer, other] = [await stage.openTake(), await stage.openTake()];
  const call = async (take, tool, args) => (await Caller.connect(take.dial("fs"))).callTool(tool, args);
  const path = "/sandbox/report.txt";
  await call(writer, "write_file", { path, content: "1750" });
  expect(textOf((await call(writer, "read_text_file", { path })).result)).toBe("1750");
  expect((await call(other, "read_text_file", { path })).served).toBe("miss");
  expect(await writer.end()).toBeUndefined();
  await expect(call(writer, "read_text_file", { path })).rejects.toThrow(/has ended/);
});

test("a request that cannot be met is refused with its cause", async () => {
  const source = await recordedSuite();
  const stage = await opened({ source, mode: "replay" });
  const take = await stage.openTake({ name: "mine" });
  await expect(stage.openTake({ name: "mine" })).rejects.toMatchObject({ code: "take-exists" });
  await expect(stage.openTake({ taskId: "totl" })).rejects.toThrow('Did you mean "total"?');
  await expect(stage.openTake({ from: "nothing" })).rejects.toMatchObject({ code: "take-missing" });
  expect(() => take.dial("nothing")).toThrow(/has no server "nothing"/);
  await expect(openStage({ source, mode: "replay", log: join(source, "suite.cassette") })).rejects.toThrow(
    /another file/,
  );
  await expect(openStage({ source: join(scratch(), "a.cassette"), mode: "record" })).rejects.toThrow(/--config/);
});

test("a recording holds the rules, the placeholder and the stage's answer to roots/list", async () => {
  const tools = { "fs.read_file": { same_as: "read_text_file" } };
  const source = salesSuite(undefined, { tools });
  const stage = await opened({ source, mode: "record" });
  const take = await stage.openTake({ name: "first" });
  const asked = [];
  const caller = await Caller.connect(take.dial("fs"), {
    capabilities: { roots: {} },
    onRequest: (method) => void asked.push(method),
  });
  const stored = () =>
    readCassette(join(source, "suite.cassette"), (cassette) =>
      [...cassette.rows(cassette.take("first"))].map(({ bytes }) => bytes).join("\n"),
    );
  await expect.poll(stored).toContain('"roots":[{"uri":"file://${workdir}"');
  expect(textOf((await caller.callTool("list_allowed_directories")).result)).toContain(take.workdir);
  await stage.close();
  expect([asked, existsSync(take.workdir), stored().includes(take.workdir)]).toEqual([[], false, false]);
  expect(readCassette(join(source, "suite.cassette"), (cassette) => cassette.take("first"))).toMatchObject({
    endedAt: expect.any(Number),
    world: expect.stringMatching(/^sandbox-/),
    meta: { rules: { tools, shared_state: [] } },
  });
});

test("a task's take that is open when the stage closes is an error, not the agent's failure", async () => {
  const stage = await opened({ source: await recordedSuite(), mode: "replay" });
  const take = await stage.openTake({ taskId: "north" });
  await stage.close();
  expect((await take.end()).verdict).toBe("error");
  await expect(stage.openTake()).rejects.toMatchObject({ code: "stage-closed" });
});
