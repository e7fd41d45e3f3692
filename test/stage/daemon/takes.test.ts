import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { callsIn, daemonOn, initialize, RAW, rpc, send, session } from "../../support/daemon.ts";
import { scratch } from "../../support/paths.ts";

/** Lets a test be off loopback, as the daemon sees it, while its port stays on loopback. */
const bind = vi.hoisted(() => ({ public: false }));
vi.mock("../../../src/mcp/http/host-guard.ts", async (original) => {
  const guard = await original();
  return { ...guard, isLoopback: (host) => !bind.public && guard.isLoopback(host) };
});

let suite;
let daemon;

beforeAll(async () => {
  suite = scratch();
  const checkpoints = [{ kind: "tool_effect", equivalence_set: [{ server_id: "raw", tool_name: "set" }] }];
  mkdirSync(join(suite, "tasks"));
  writeFileSync(
    join(suite, "tasks/store.json"),
    JSON.stringify({ task_id: "store", prompt: "Store it.", checkpoints }),
  );
  writeFileSync(join(suite, "reprise.yaml"), JSON.stringify({ servers: { raw: RAW } }));
  const recorder = await daemonOn({ source: suite, mode: "record" });
  const client = await session((await recorder.openTake({ task_id: "store" })).json.config.mcpServers.raw.url);
  for (const name of ["get", "set", "get"])
    await client.text(name, name === "set" ? { key: "k", value: "v" } : { key: "k" });
  await recorder.close();
});

afterEach(async () => {
  bind.public = false;
  await daemon.close();
});

async function replaying(options = {}) {
  const log = join(scratch(), "log.cassette");
  daemon = await daemonOn({ source: suite, mode: "replay", log }, options);
  return log;
}

const upgradeStatus = async (url, headers) => {
  const socket = new WebSocket(url.replace("http", "ws"), "mcp", { headers }).on("error", () => {});
  const [response] = await Promise.race([
    once(socket, "upgrade"),
    once(socket, "unexpected-response").then((got) => got.slice(1)),
  ]);
  socket.terminate();
  return response.statusCode;
};

describe("takes", () => {
  test("each has its own history, and ending one gives its verdict and closes its URL", async () => {
    await replaying();
    const [a, b] = [
      (await daemon.openTake({ name: "a/é 1", task_id: "store" })).json,
      (await daemon.openTake({ task_id: "store" })).json,
    ];
    expect(a).toEqual({
      prompt: "Store it.",
      take: "a/é 1",
      url: expect.stringMatching(/\/t\/[\da-f]{48}$/),
      config: { mcpServers: { raw: { type: "http", url: `${a.url}/mcp/raw` } } },
    });
    const [writer, reader] = [await session(`${a.url}/mcp`), await session(`${b.url}/mcp/raw`)];
    await writer.text("raw__set", { key: "k", value: "v" });
    expect([await writer.text("raw__get", { key: "k" }), await reader.text("get", { key: "k" })]).toEqual([
      "v",
      "unset",
    ]);
    expect((await daemon.endTake(a.take, { answer: "Stored." })).json).toMatchObject({
      task_id: "store",
      verdict: "pass",
    });
    expect((await send(`${a.url}/mcp`, { body: initialize() })).status).toBe(404);
    expect((await daemon.endTake(a.take)).status).toBe(404);
    expect(await reader.text("get", { key: "k" })).toBe("unset");
    expect((await daemon.endTake(b.take)).json.verdict).toBe("fail");
    expect(await daemon.health()).toMatchObject({ takes: 0, connections: 0 });
  });

  test("the bare routes share one until it is ended", async () => {
    const log = await replaying({ shared: { name: "first" } });
    const url = `${daemon.url}/mcp/raw`;
    const [one, two] = await Promise.all([session(url), session(url)]);
    await one.text("set", { key: "k", value: "v" });
    expect(await two.text("get", { key: "k" })).toBe("v");
    expect((await daemon.endTake("default")).json).toEqual({ take: "first" });
    expect((await two.send(rpc(1, "ping"))).status).toBe(404);
    expect((await daemon.endTake("default")).json).toEqual({ take: null });
    expect(await (await session(url)).text("get", { key: "k" })).toBe("unset");
    await daemon.close();
    expect(callsIn(log).map(({ take }) => take === "first")).toEqual([true, true, false]);
  });

  test("a bad request names its cause", async () => {
    await replaying();
    await daemon.openTake({ name: "used" });
    const cases = [
      [{ taskid: "store" }, 'Did you mean "task_id"'],
      [{ task_id: "stor" }, 'Did you mean "store"'],
      [{ name: 7 }, "must be a string"],
      [{ name: "" }, "empty"],
      [{ name: "used" }, "used"],
      [{ name: "default" }, "bare routes"],
      [{ from: "nowhere" }, "nowhere"],
      ["{oops", "JSON object"],
    ];
    for (const [body, cause] of cases) {
      const { status, json } = await daemon.openTake(body);
      expect([status, json.error.message]).toEqual([400, expect.stringContaining(cause)]);
    }
    expect((await send(`${daemon.url}/mcp/rwa`, { body: initialize() })).json.error.message).toContain(
      "The servers are: raw",
    );
    expect((await send(`${daemon.url}/mcp/%E0`, { body: initialize() })).status).toBe(400);
    expect(await daemon.health()).toMatchObject({ takes: 1 });
  });

  test("an exposed one is all that an agent can reach", async () => {
    await replaying({ shared: undefined });
    const take = await daemon.stage.openTake({ name: "own" });
    const { url, retire } = daemon.expose(take);
    expect(await (await session(`${url}/mcp/raw`)).text("get", { key: "k" })).toBe("unset");
    for (const other of [`${daemon.url}/mcp/raw`, `${daemon.url}/t/own/mcp/raw`, `${url}/takes`])
      expect((await send(other, { body: initialize() })).status).toBe(404);
    await retire();
    expect((await send(`${url}/mcp/raw`, { body: initialize() })).status).toBe(404);
  });
});

describe("guards", () => {
  test("a foreign Host or Origin gets 403, on HTTP and on WebSocket", async () => {
    await replaying();
    const { host, port } = new URL(daemon.url);
    expect(host).toBe(`127.0.0.1:${port}`);
    const url = `${daemon.url}/mcp/raw`;
    const cases = [
      [{ host: `localhost:${port}`, origin: daemon.url }, true],
      [{ host: `[::1]:${port}` }, true],
      [{ host: `rebound.test:${port}`, origin: `http://rebound.test:${port}` }, false],
      [{ host: `127.0.0.1.rebound.test:${port}` }, false],
      [{ origin: "https://page.test" }, false],
      [{ origin: "http://localhost:1" }, false],
      [{ origin: "null" }, false],
    ];
    for (const [headers, allowed] of cases) {
      const statuses = [(await send(url, { body: initialize(), headers })).status, await upgradeStatus(url, headers)];
      expect(statuses, JSON.stringify(headers)).toEqual(allowed ? [200, 101] : [403, 403]);
    }
  });

  test("the takes API needs the token", async () => {
    await replaying();
    for (const path of ["/takes", "/takes/default/end"])
      for (const authorization of [undefined, "Bearer", `Bearer ${"0".repeat(48)}`, `Bearer ${"é".repeat(24)}`])
        expect((await send(daemon.url + path, { headers: { authorization } })).status).toBe(401);
  });

  test("off loopback every route needs a token, and a take's own opens that take alone", async () => {
    bind.public = true;
    await replaying();
    const [a, b] = [(await daemon.openTake()).json, (await daemon.openTake()).json];
    const { headers } = a.config.mcpServers.raw;
    const statusOf = async (url, given = {}) => (await send(url, { body: initialize(), headers: given })).status;
    for (const path of ["/health", "/mcp", "/mcp/raw", "/sse/raw", "/takes", "/other"])
      expect([await statusOf(daemon.url + path), await statusOf(daemon.url + path, headers)]).toEqual([401, 401]);
    expect([await statusOf(`${a.url}/mcp`), await statusOf(`${b.url}/mcp`, headers)]).toEqual([401, 401]);
    expect([await upgradeStatus(`${a.url}/mcp`, {}), await upgradeStatus(`${a.url}/mcp`, headers)]).toEqual([401, 101]);
    expect(await statusOf(`${a.url}/mcp`, headers)).toBe(200);
    expect(await statusOf(`${daemon.url}/mcp`, { host: "lab.test", authorization: `Bearer ${daemon.token}` })).toBe(
      200,
    );
  });
});
