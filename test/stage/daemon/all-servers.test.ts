import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { clientOn } from "../../support/any-face.ts";
import {
  daemonOn,
  exchangesIn,
  initialize,
  jobServer,
  RAW,
  rpc,
  send,
  session,
  toolCall,
} from "../../support/daemon.ts";
import { scratch } from "../../support/paths.ts";

let daemon;
afterEach(() => daemon.close());

async function recording(servers) {
  const source = join(scratch(), "a.cassette");
  daemon = await daemonOn({ source, mode: "record", servers });
  return { source, url: `${daemon.url}/mcp` };
}

test("gathers every page, and sends each resource and task to the server that has it", async () => {
  const { url, source } = await recording({ a: jobServer("a"), a_: jobServer("b") });
  const client = await session(url);
  const ask = async (method, params) => (await client.send(rpc(1, method, params))).json;
  const { result } = await ask("tools/list");
  expect(result.tools.map(({ name }) => name).join()).toBe(
    "a__report,a__count,a__order,a___report,a___count,a___order",
  );
  expect(result.nextCursor).toBeUndefined();
  const { taskId } = (await ask("tools/call", { name: "a___report", task: {} })).result.task;
  expect((await ask("tasks/result", { taskId })).result.content[0].text).toBe("b report");
  for (const uri of ["b://listed", "b://unlisted"])
    expect((await ask("resources/read", { uri })).result.contents[0].text).toBe("b");
  expect((await ask("resources/read", { uri: "c://none" })).error.code).toBe(-32602);
  expect((await ask("tools/call", { name: "report" })).result).toMatchObject({ isError: true });
  expect((await ask("invented/method")).error.code).toBe(-32601);
  const logged = exchangesIn(source).filter(({ tool, params }) => tool || params.uri === "b://listed");
  expect(logged.map(({ server, tool }) => [server, tool])).toEqual([
    ["a_", "report"],
    ["a_", undefined],
  ]);
});

test("brings each reply to the server that asked", async () => {
  const client = await session((await recording({ a: RAW, b: RAW })).url, { capabilities: { elicitation: {} } });
  const first = client.start(toolCall(1, "a__get_consent"));
  await expect.poll(first.events).toHaveLength(1);
  const second = client.start(toolCall(2, "b__get_consent"));
  await expect.poll(second.events).toHaveLength(1);
  for (const [call, action] of [
    [second, "decline"],
    [first, "accept"],
  ]) {
    await client.send({ jsonrpc: "2.0", id: call.events()[0].json.id, result: { action } });
    expect((await call.ended).json.result.content[0].text).toBe(action);
  }
});

test("goes on without a server that cannot start or dies, and fails only if none starts", async () => {
  const missing = { command: join(scratch(), "none") };
  const client = await session((await recording({ missing, a: RAW, b: RAW })).url);
  expect((await client.send(toolCall(1, "a__die", { code: 3 }))).json.error.message).toContain("code 3");
  expect((await client.send(toolCall(2, "missing__list"))).json.error.message).toContain("start");
  const { tools } = (await client.send(rpc(3, "tools/list"))).json.result;
  expect(new Set(tools.map(({ name }) => name[0]))).toEqual(new Set(["b"]));
  expect(await client.text("b__echo")).toBe("{}");
  expect(await daemon.health()).toMatchObject({ failures: 2, connections: 1 });
  await daemon.close();
  expect((await send((await recording({ missing })).url, { body: initialize() })).json.error.message).toContain(
    "start",
  );
});

test("one legacy server brings a client of both eras to the legacy one, and the probed servers stop", async () => {
  await recording({ both: jobServer(), old: RAW });
  const { client, text } = await clientOn(daemon.url, "http", "auto");
  expect([await text("old__echo"), await text("both__count")]).toEqual(["{}", "0"]);
  await expect.poll(daemon.health).toMatchObject({ connections: 2, failures: 0 });
  await client.close();
});
