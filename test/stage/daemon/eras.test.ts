import { join } from "node:path";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { listen } from "../../fixtures/sdk-server/listen.js";
import { clientOn } from "../../support/any-face.ts";
import { plainBehaviour, serverOn } from "../../support/behaviour.ts";
import {
  callsIn,
  daemonOn,
  exchangesIn,
  jobServer,
  modern,
  RAW,
  rpc,
  send,
  session,
  start,
  toolCall,
} from "../../support/daemon.ts";
import { scratch } from "../../support/paths.ts";

const remote = await listen();
const closers = [];
afterAll(remote.close);
afterEach(async () => {
  for (const close of closers.splice(0).reverse()) await close();
});

/** Records what `act` does with one server, and gives a daemon that replays it. */
async function replayOf(server, act) {
  const [source, log] = [join(scratch(), "a.cassette"), join(scratch(), "log.cassette")];
  const recorder = await daemonOn({ source, mode: "record", servers: { s: server } });
  closers.push(recorder.close);
  const live = await act(recorder.url);
  await recorder.close();
  const player = await daemonOn({ source, mode: "replay", log });
  closers.push(player.close);
  return { source, log, live, fresh: async () => (await player.openTake()).json.url };
}

async function sdk(base, era) {
  const connected = await clientOn(base, "http", era, "s");
  closers.push(() => connected.client.close());
  return connected;
}

/** Sends requests in either era, and gives each answer's result. */
async function asker(base, era, capabilities = {}) {
  const url = `${base}/mcp/s`;
  const legacy = era === "legacy" && (await session(url, { capabilities }));
  return async (method, params = {}) => {
    const { body, headers } = modern(rpc(1, method, params), capabilities);
    const named = { "mcp-name": params.taskId, ...JSON.parse(JSON.stringify(headers)) };
    return (await (legacy ? legacy.send(rpc(1, method, params)) : send(url, { body, headers: named }))).json.result;
  };
}

describe.each([
  ["legacy", "modern"],
  ["modern", "legacy"],
])("a %s recording", (era, other) => {
  test(`serves lists, calls, reads and prompts to a ${other} client as equivalent`, async () => {
    const { log, fresh } = await replayOf(serverOn(remote, "http"), async (url) => plainBehaviour(await sdk(url, era)));
    await plainBehaviour(await sdk(await fresh(), other));
    expect(new Set(exchangesIn(log).map(({ served }) => served))).toEqual(new Set(["equivalent"]));
  });

  test("keeps a client of both eras in the era whose questions were recorded", async () => {
    const ask = async (url, mode) => (await sdk(url, mode)).text("test_input_required_result_sampling");
    const { log, live, fresh } = await replayOf(serverOn(remote, "http"), async (url) => {
      await send(`${url}/mcp/s`, modern(rpc(0, "server/discover")));
      return ask(url, era);
    });
    expect(await ask(await fresh(), "auto")).toBe(live);
    expect(callsIn(log)).toMatchObject([{ served: "exact" }]);
  });

  test("replays task polling in order, then repeats the last state", async () => {
    const poll = async (url) => {
      const ask = await asker(url, era);
      if (era === "modern") expect((await ask("server/discover")).supportedVersions).toEqual(["2026-07-28"]);
      await ask("tools/list");
      const started = await ask("tools/call", { name: "report", ...(era === "legacy" && { task: {} }) });
      const { taskId } = started.task ?? started;
      const states = [];
      for (let count = 0; count < 3; count++) states.push((await ask("tasks/get", { taskId })).status);
      return { states, last: () => ask("tasks/get", { taskId }) };
    };
    const { live, log, fresh } = await replayOf(jobServer(), poll);
    const replayed = await poll(await fresh());
    expect([live.states, replayed.states]).toEqual([live.states, ["working", "working", "completed"]]);
    expect((await replayed.last()).status).toBe("completed");
    expect(new Set(exchangesIn(log).map(({ served }) => served))).toEqual(new Set(["exact"]));
  });
});

test("a multi-round write is one call, joins the history only when it completes, and misses on another reply", async () => {
  const order = async (url, action) => {
    const ask = await asker(url, "modern", { elicitation: {} });
    const count = async () => (await ask("tools/call", { name: "count" })).content[0].text;
    await ask("tools/list", { cursor: (await ask("tools/list")).nextCursor });
    const { requestState } = await ask("tools/call", { name: "order" });
    const before = await count();
    const done = await ask("tools/call", { name: "order", requestState, inputResponses: { sure: { action } } });
    return [before, done.isError ?? done.content[0].text, await count()];
  };
  const { source, log, live, fresh } = await replayOf(jobServer(), (url) => order(url, "accept"));
  expect([live, await order(await fresh(), "accept")]).toEqual([live, ["0", "order 1", "1"]]);
  expect(await order(await fresh(), "decline")).toEqual(["0", true, "0"]);
  const legacy = await asker(await fresh(), "legacy", { elicitation: {} });
  expect((await legacy("tools/call", { name: "order" })).isError).toBe(true);
  const orders = (path) =>
    callsIn(path).flatMap(({ tool, rounds, served, note }) =>
      tool === "order" ? [[rounds, served, note.reasons?.[0]]] : [],
    );
  expect(orders(source)).toEqual([[2, "live", undefined]]);
  expect(orders(log)).toEqual([
    [2, "exact", undefined],
    [2, "miss", expect.any(String)],
    [1, "miss", "era"],
  ]);
});

test("the reply to a legacy server's request is part of the match", async () => {
  const converse = async (url, tool, result, capabilities = { elicitation: {}, sampling: {} }) => {
    const client = await session(`${url}/mcp/s`, { capabilities });
    const call = client.start(toolCall(1, tool));
    if (result) {
      await expect.poll(call.events).toHaveLength(1);
      await client.send({ jsonrpc: "2.0", id: call.events()[0].json.id, result });
    }
    return (await call.ended).json.result;
  };
  const sampled = (text) => ({ content: { type: "text", text } });
  const { log, fresh } = await replayOf(RAW, async (url) => {
    await converse(url, "get_consent", { action: "accept" });
    await converse(url, "get_sample", sampled("one"));
  });
  await converse(await fresh(), "get_consent", { action: "accept" });
  await converse(await fresh(), "get_consent", { action: "decline" });
  await converse(await fresh(), "get_sample", sampled("two"));
  await converse(await fresh(), "get_consent", undefined, {});
  expect(callsIn(log).map(({ served }) => served)).toEqual(["exact", "miss", "approximate", "miss"]);
});

test("a client that could not answer the take's questions in either era may stay in the modern one", async () => {
  const { fresh } = await replayOf(serverOn(remote, "http"), async (url) =>
    (await sdk(url, "legacy")).text("test_input_required_result_sampling"),
  );
  const probe = async (capabilities) =>
    (await send(`${await fresh()}/mcp/s`, modern(rpc(0, "server/discover"), capabilities))).json;
  expect((await probe({})).result.supportedVersions).toEqual(["2026-07-28"]);
  expect((await probe({ sampling: {} })).error.code).toBe(-32601);
});

test("a replayed subscription gets only what it asked for, under its own id, and logs come only on request", async () => {
  const { fresh } = await replayOf(serverOn(remote, "http"), async (url) => {
    const { client, text, told } = await sdk(url, "modern");
    await client.listTools();
    await client.listen({ toolsListChanged: true, promptsListChanged: true });
    await text("test_trigger_prompt_change");
    await text("test_trigger_tool_change");
    await expect.poll(() => told).toEqual(["tools changed"]);
    await client.callTool({
      name: "test_logging_tool",
      arguments: {},
      _meta: { "io.modelcontextprotocol/logLevel": "debug" },
    });
  });
  const url = `${await fresh()}/mcp/s`;
  const listener = start(
    url,
    modern(rpc("mine", "subscriptions/listen", { notifications: { toolsListChanged: true } })),
  );
  await listener.response;
  for (const name of ["test_trigger_prompt_change", "test_trigger_tool_change"])
    await send(url, modern(toolCall(1, name)));
  const heard = () =>
    listener.events().map(({ json }) => [json.method, json.params._meta["io.modelcontextprotocol/subscriptionId"]]);
  await expect.poll(heard).toEqual([
    ["notifications/subscriptions/acknowledged", "mine"],
    ["notifications/tools/list_changed", "mine"],
  ]);
  const logsAt = async (level) => {
    const { text } = await send(
      url,
      modern(toolCall(1, "test_logging_tool", {}, { "io.modelcontextprotocol/logLevel": level })),
    );
    return text.split("notifications/message").length - 1;
  };
  expect([await logsAt(undefined), await logsAt("error"), await logsAt("info")]).toEqual([0, 0, 3]);
});
