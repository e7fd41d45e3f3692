import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import * as library from "../../../src/apps/index.ts";
import { NORTH, recordedSuite } from "./sales-suite.ts";

async function started(source) {
  const proxy = await library.startProxy(source);
  onTestFinished(() => proxy.close());
  return proxy;
}

async function readSales(url, name) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  await client.callTool({ name, arguments: { path: "/sandbox/sales.csv" } });
  await client.close();
}

test("it exports little", () => {
  expect(Object.keys(library).sort()).toEqual(["RepriseError", "metrics", "startProxy"]);
});

test("a test opens takes on a suite, checks them and computes the metrics, and nothing is written", async () => {
  const suite = await recordedSuite();
  const files = readdirSync(suite);
  const proxy = await started(suite);
  const [good, idle] = [await proxy.openTake({ task: "north" }), await proxy.openTake({ task: "north" })];
  expect([proxy.tasks, good.prompt]).toEqual([
    ["north", "total"],
    "What did the north sell, by sales.csv in /sandbox ?",
  ]);
  await readSales(good.mcpUrl, "fs__read_text_file");
  const verdicts = [await good.check("1200"), await idle.check("1200")];
  expect(library.metrics(verdicts)).toMatchObject({ tasks: 1, k: 2, pass_at_1: 0.5, pass_at_k: 1, pass_hat_k: 0 });
  expect(readdirSync(suite)).toEqual(files);
});

test("on a bare cassette, a task is an object or a file", async () => {
  const suite = await recordedSuite();
  const proxy = await started(join(suite, "suite.cassette"));
  for (const task of [NORTH, join(suite, "tasks/north.json")]) {
    const take = await proxy.openTake({ task });
    await readSales(take.config.mcpServers.fs.url, "read_text_file");
    expect((await take.check("1200")).verdict).toBe("pass");
  }
  await expect(proxy.openTake({ task: { ...NORTH, promt: "" } })).rejects.toThrow(/promt/);
  await expect(proxy.openTake({ task: "north" })).rejects.toThrow(library.RepriseError);
  await expect((await proxy.openTake()).check()).rejects.toThrow(/no task/);
});

test("a mistake that JavaScript lets through is named, and costs no take", async () => {
  const suite = await recordedSuite();
  await expect(library.startProxy(suite, { mode: "lve" })).rejects.toThrow(/mode must be one of .*"lve"/);
  const take = await (await started(suite)).openTake({ task: "north" });
  await readSales(take.mcpUrl, "fs__read_text_file");
  await expect(take.check({ text: "1200" })).rejects.toThrow(/must be a string/);
  expect((await take.check("1200")).verdict).toBe("pass");
});
