import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { dialUrl } from "../../../src/mcp/http/dial-url.ts";
import { listen } from "../../fixtures/sdk-server/listen.js";
import { reprise } from "../../support/cli.ts";
import {
  callsIn,
  daemonOn,
  exchangesIn,
  initialize,
  modern,
  rpc,
  send,
  session,
  start,
  toolCall,
} from "../../support/daemon.ts";
import { scratch } from "../../support/paths.ts";
import { RawClient } from "../../support/raw-client.ts";

const JSON_TYPE = { "content-type": "application/json" };
const SSE = { "content-type": "text/event-stream" };
const closers = [];
afterEach(async () => {
  vi.useRealTimers();
  for (const close of closers.splice(0).reverse()) await close();
});

const answer = (id, text) => JSON.stringify({ jsonrpc: "2.0", id, result: { content: [{ type: "text", text }] } });
const progress = (n) =>
  JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params: { progressToken: "p", progress: n } });

/** A legacy server that shakes hands properly, and leaves tool calls and resumptions to the test. */
async function mock(handle) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || "{}");
    const { method, headers, url } = request;
    seen.push({ method, headers, body });
    if (body.method === "tools/call" || headers["last-event-id"] || url !== "/mcp") handle(response, body, request);
    else if (body.method === "server/discover") response.writeHead(400).end("No session");
    else if (body.id === undefined) response.writeHead(method === "GET" ? 405 : 202).end();
    else {
      const opened = {
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "m", version: "1" },
      };
      const result = body.method === "initialize" ? opened : { tools: [] };
      response.writeHead(200, { ...JSON_TYPE, "mcp-session-id": "session-7" });
      response.end(JSON.stringify({ jsonrpc: "2.0", id: body.id, result }, null, 2));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: `${origin}/mcp`, seen, calls: () => seen.filter(({ body }) => body.method === "tools/call") };
}

async function recorder(server) {
  const source = join(scratch(), "a.cassette");
  const daemon = await daemonOn({ source, mode: "record", servers: { m: server } });
  closers.push(daemon.close);
  return { source, daemon, route: `${daemon.url}/mcp/m` };
}

async function caller(url, options = {}) {
  const connected = await Caller.connect(dialUrl(url, options));
  closers.push(() => connected.close());
  return connected;
}

test("a 401, a 403, an HTML 502 and a reset each fail one stdio request with the cause, and none is retried", async () => {
  const faults = {
    unauthorized: (response) => response.writeHead(401, { "www-authenticate": 'Bearer resource_metadata="x"' }).end(),
    forbidden: (response) => response.writeHead(403, JSON_TYPE).end('{"error":"insufficient_scope"}'),
    gateway: (response) => response.writeHead(502, { "content-type": "text/html" }).end("<html><title>Down</title>"),
    reset: (response) => response.socket.resetAndDestroy(),
    page: (response) => response.writeHead(200, { "content-type": "text/html" }).end("<html>Sign in</html>"),
    silent: (response) => response.writeHead(200, SSE).end(": nothing\n\n"),
    fine: (response, { id }) => response.writeHead(200, JSON_TYPE).end(answer(id, "fine")),
  };
  const server = await mock((response, body) => faults[body.params.name](response, body));
  const cassette = join(scratch(), "a.cassette");
  const client = await RawClient.reprise(["record", cassette, "--url", server.url]).open();
  const causes = [
    /401.*reprise login/,
    /403.*insufficient_scope/,
    /502.*Down/,
    /reset/,
    /text\/html/,
    /ended its stream/,
  ];
  for (const [index, cause] of causes.entries())
    expect((await client.call(Object.keys(faults)[index])).error).toMatchObject({
      code: -31002,
      message: expect.stringMatching(cause),
    });
  expect(await client.text("fine")).toBe("fine");
  expect((await client.close()).code).toBe(0);
  expect(server.calls()).toHaveLength(7);
  expect(server.calls()[0].headers).toMatchObject({
    "mcp-session-id": "session-7",
    "mcp-protocol-version": "2025-11-25",
  });
  expect(server.seen.at(-1).method).toBe("DELETE");
  expect(callsIn(cassette).map(({ served }) => served)).toEqual([...causes.map(() => undefined), "live"]);
  expect(readFileSync(cassette, "latin1")).not.toContain("session-7");
});

test("an upstream's challenge is not passed to an HTTP client, which could not use it", async () => {
  const { url } = await mock((response) => response.writeHead(401, { "www-authenticate": "Bearer" }).end());
  const { route, daemon } = await recorder({ url });
  const { status, headers, json } = await (await session(route)).send(toolCall(1, "a"));
  expect([status, headers["www-authenticate"]]).toEqual([200, undefined]);
  expect(json.error.message).toContain("reprise login");
  expect((await send(`${daemon.url}/.well-known/oauth-protected-resource`, { method: "GET" })).status).toBe(404);
});

test("a refused token is renewed and tried once more", async () => {
  const server = await mock((response, { id, params }, { headers }) => {
    if (headers.authorization === "Bearer new" && params.name === "a")
      response.writeHead(200, JSON_TYPE).end(answer(id, "in"));
    else response.writeHead(401, { "www-authenticate": "Bearer realm=m" }).end();
  });
  const refusals = [];
  const auth = {
    token: () => (refusals.length > 0 ? "new" : "old"),
    refused: async (...told) => refusals.push(told) > 0,
  };
  const client = await caller(server.url, { auth });
  expect((await client.callTool("a")).result.content[0].text).toBe("in");
  expect(refusals).toEqual([["old", "Bearer realm=m"]]);
  await expect(client.callTool("b")).rejects.toThrow(/401/);
  expect(server.calls()).toHaveLength(4);
});

test("an upstream's 404 for the session reaches the client as 404", async () => {
  const client = await session(
    (await recorder({ url: (await mock((response) => response.writeHead(404).end())).url })).route,
  );
  expect((await client.send(toolCall(1, "a"))).status).toBe(404);
  expect((await client.send(rpc(2, "ping"))).status).toBe(404);
});

test("a legacy server's refusal of server/discover is no failure", async () => {
  const { route, daemon, source } = await recorder({ url: (await mock(() => {})).url });
  expect((await send(route, modern(rpc("probe", "server/discover")))).json).toMatchObject({
    id: "probe",
    error: { code: -32601 },
  });
  await session(route);
  expect(await daemon.health()).toMatchObject({ connections: 1, failures: 0 });
  await daemon.close();
  expect(exchangesIn(source).filter(({ note }) => note.failure)).toEqual([]);
});

test("a stream cut after event 2 of 4 is resumed, each event once; one that cannot be fails its call", async () => {
  const server = await mock((response, { params }, { headers }) => {
    const from = headers["last-event-id"];
    if (from === "lost") response.writeHead(400).end();
    else if (from)
      response.writeHead(200, SSE).end(`id: e3\ndata: ${progress(3)}\n\nid: e4\ndata: ${answer(1, "whole")}\n\n`);
    else if (params.name === "lost") response.writeHead(200, SSE).end("retry: 1\nid: lost\ndata:\n\n");
    else {
      const events = `retry: 1\nid: e1\ndata: ${progress(1)}\n\nid: e2\r\ndata: ${progress(2)}\r\n\r\nid: e3\ndata: {"half`;
      response.writeHead(200, SSE).write(events, () => response.socket.end());
    }
  });
  const { route, daemon, source } = await recorder({ url: server.url });
  const steps = async (url) => {
    const call = (await session(url)).start(toolCall(1, "get", {}, { progressToken: "p" }));
    await call.ended;
    return call.events().map(({ json }) => json.params?.progress ?? json.result.content[0].text);
  };
  expect(await steps(route)).toEqual([1, 2, 3, "whole"]);
  expect(server.seen.at(-1).headers).toMatchObject({ "last-event-id": "e2", "mcp-session-id": "session-7" });
  expect((await (await session(route)).send(toolCall(2, "lost"))).json.error.message).toMatch(/refused to resume/);
  await daemon.close();
  const player = await daemonOn({ source, mode: "replay" });
  closers.push(player.close);
  expect(await steps(`${player.url}/mcp/m`)).toEqual([1, 2, 3, "whole"]);
});

test("progress passes at once for 90 s, and six silent minutes do not end the call", async () => {
  let upstream;
  const { url } = await mock((response) => {
    upstream = response.writeHead(200, SSE);
    upstream.flushHeaders();
  });
  const client = await session((await recorder({ url })).route);
  vi.useFakeTimers({ toFake: ["setTimeout", "setInterval", "clearTimeout", "clearInterval"], shouldAdvanceTime: true });
  const call = client.start(toolCall(1, "get", {}, { progressToken: "p" }));
  await expect.poll(() => upstream).toBeDefined();
  for (let step = 1; step <= 18; step++) {
    await vi.advanceTimersByTimeAsync(5000);
    upstream.write(`data: ${progress(step)}\n\n`);
    await expect.poll(call.events, { interval: 2 }).toHaveLength(step);
  }
  await vi.advanceTimersByTimeAsync(6 * 60_000);
  upstream.end(`data: ${answer(1, "at last")}\n\n`);
  expect((await call.ended).json.result.content[0].text).toBe("at last");
});

test("a compressed reply is decoded, redacted and replayed as plain JSON", async () => {
  const canary = "canary-4f9a8b7c6d5e";
  const { url } = await mock((response, { id, params: { name } }) => {
    const compress = name === "get_br" ? brotliCompressSync : gzipSync;
    const body = answer(id, `key ${canary}`);
    const streamed = name === "get_stream";
    response.writeHead(200, { ...(streamed ? SSE : JSON_TYPE), "content-encoding": name === "get_br" ? "br" : "gzip" });
    response.end(compress(streamed ? `data: ${body}\n\n` : body));
  });
  const { route, daemon, source } = await recorder({ url, headers: { Authorization: `Bearer ${canary}` } });
  const client = await session(route);
  for (const name of ["get_gzip", "get_br", "get_stream"]) expect(await client.text(name)).toBe(`key ${canary}`);
  await daemon.close();
  expect(JSON.stringify(exchangesIn(source)) + readFileSync(source, "latin1")).not.toContain(canary);
  const player = await daemonOn({ source, mode: "replay" });
  closers.push(player.close);
  const { headers, text } = await (await session(`${player.url}/mcp/m`)).send(toolCall(1, "get_gzip"));
  expect(text).toMatch(/key \$\{secret:/);
  expect([headers["content-encoding"], Number(headers["content-length"])]).toEqual([undefined, text.length]);
});

test("credentials follow a redirect within the origin, and go to no other", async () => {
  const elsewhere = await mock(() => {});
  const server = await mock((response, _, { url, method }) => {
    if (url !== "/sse") response.writeHead(307, { location: url === "/near" ? "/mcp" : elsewhere.url }).end();
    else if (method === "GET") response.writeHead(200, SSE).write(`event: endpoint\ndata: ${elsewhere.url}\n\n`);
  });
  const headers = { "X-Key": "k" };
  expect((await caller(`${server.origin}/near`, { headers })).server.serverInfo.name).toBe("m");
  await expect(caller(`${server.origin}/far`, { headers })).rejects.toThrow(/307.*redirects/);
  await expect(caller(`${server.origin}/sse`, { headers, transport: "sse" })).rejects.toThrow(/another origin/);
  expect(elsewhere.seen).toEqual([]);
});

test("the 2024 transport is found without being named, and a wrong path is reported without being repeated", async () => {
  const remote = await listen();
  closers.push(remote.close);
  expect((await (await caller(`${remote.url}/sse`)).callTool("get_echo")).result.content[0].text).toBe("{}");
  const { message } = await caller(`${remote.url}/private-key`).catch((error) => error);
  expect(message).toContain("404");
  expect(message).not.toContain("private-key");
});

test("closing a modern stream cancels the call upstream", async () => {
  const remote = await listen();
  closers.push(remote.close);
  const { route } = await recorder({ url: `${remote.url}/mcp` });
  const call = start(route, modern(toolCall(0, "get_until_cancelled", { tag: "t" })));
  await expect.poll(() => remote.heard).toEqual(["started t"]);
  call.abort();
  await expect.poll(() => remote.heard).toEqual(["started t", "cancelled t"]);
});

test.each(["http", "sse", "ws"])("connect reports a daemon that is gone, over %s", async (transport) => {
  const { daemon, route } = await recorder({ url: (await mock(() => {})).url });
  await daemon.close();
  const client = RawClient.reprise(["connect", route, "--transport", transport]);
  client.send(initialize());
  const { stdin } = client.child;
  stdin.end();
  expect((await client.exited).code).toBe(4);
  expect(client.stderr).toContain("refused the connection");
});

test("record exits 4 and says why if its remote server is never reached, or ends the session", async () => {
  const { origin, url } = await mock((response, _, { url }) => response.writeHead(url === "/locked" ? 401 : 404).end());
  const config = join(scratch(), "reprise.yaml");
  writeFileSync(config, `servers: { api: { url: "${origin}/locked" } }`);
  const cases = [
    [["--url", `${origin}/wrong`], /404/],
    [["--url", `${origin}/locked`], /401.*reprise login/],
    [["--config", config], /401.*reprise login/],
    [["--url", url], /no longer knows the session/],
  ];
  const input = [initialize(), toolCall(1, "get")].map((message) => `${JSON.stringify(message)}\n`).join("");
  for (const [flags, cause] of cases) {
    const ended = await reprise(["record", join(scratch(), "a.cassette"), ...flags], { input });
    expect(ended).toMatchObject({ code: 4, stderr: expect.stringMatching(cause) });
  }
});

test("a URL or a header that cannot be sent is refused without being repeated", () => {
  expect(() => dialUrl("localhost:3000/key")).toThrow(/must be whole, and start with http/);
  expect(() => dialUrl("http://127.0.0.1/", { headers: { Key: "a\r\nb: c" } })).toThrow(
    /^The value of the header "Key"/,
  );
});
