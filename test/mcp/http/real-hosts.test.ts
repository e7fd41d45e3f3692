/** What stands between a client and a hosted server: firewalls, load balancers and proxies. All are on loopback. */
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { WebSocketServer } from "ws";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { listItems } from "../../../src/mcp/client/list-pages.ts";
import { dialUrl } from "../../../src/mcp/http/dial-url.ts";
import { outboundFetch, proxyFor } from "../../../src/mcp/http/outbound.ts";

afterEach(() => vi.unstubAllEnvs());

const answer = (id, result = {}) => JSON.stringify({ jsonrpc: "2.0", id, result });

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** `reply` gives the body for each request, and may set the status and headers. */
function host(reply = ({ id }) => answer(id)) {
  return createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || "{}");
    if (body.id === undefined) response.writeHead(request.method === "GET" ? 405 : 202).end();
    else response.setHeader("content-type", "application/json").end(reply(body, request, response));
  });
}

async function caller(dial, options = {}) {
  const connected = await Caller.connect(dial, options);
  onTestFinished(() => connected.close());
  return connected;
}

function useProxy(variables) {
  for (const name of ["http_proxy", "https_proxy", "all_proxy", "no_proxy"]) {
    vi.stubEnv(name, "");
    vi.stubEnv(name.toUpperCase(), variables[name] ?? "");
  }
}

test("a request says who sends it, unless the user does", async () => {
  const url = await listening(host(({ id }, { headers }) => answer(id, { agent: headers["user-agent"] })));
  expect((await caller(dialUrl(url))).server.agent).toMatch(/^reprise\/\d/);
  expect((await caller(dialUrl(url, { headers: { "User-Agent": "mine" } }))).server.agent).toBe("mine");
});

test("each session keeps the cookies that it was given, beside the user's, and the gate hears of them", async () => {
  let machines = 0;
  const balancer = host(({ id, method }, { headers }, response) => {
    const cookies = [`route=Zk81xQ4vTn7pLw${++machines}; Path=/; HttpOnly`, "gone=1; Max-Age=0", "far=1; Path=/other"];
    if (method === "initialize") response.setHeader("set-cookie", cookies);
    return answer(id, { cookie: headers.cookie });
  });
  const secrets = [];
  const headers = { Cookie: "user=lee; route=old" };
  const dial = dialUrl(await listening(balancer), { headers, onSecret: ({ value }) => secrets.push(value) });
  const sessions = [await caller(dial), await caller(dial)];
  expect(sessions.map(({ server }) => server.cookie)).toEqual(Array(2).fill(headers.Cookie));
  const sent = await Promise.all(sessions.map(async (session) => (await session.callTool("any")).result.cookie));
  expect(sent).toEqual(["user=lee; route=Zk81xQ4vTn7pLw1", "user=lee; route=Zk81xQ4vTn7pLw2"]);
  expect(secrets).toEqual(expect.arrayContaining(["Zk81xQ4vTn7pLw1", "Zk81xQ4vTn7pLw2"]));
});

test.each([
  ["application/json", (json) => `\ufeff${json}`],
  ["text/event-stream", (json) => `\ufeffdata: \ufeff${json}\n\n`],
])("a reply of %s may start with a byte order mark", async (type, framed) => {
  const server = host(
    ({ id }, _, response) => response.setHeader("content-type", type) && framed(answer(id, { ok: 1 })),
  );
  expect((await (await caller(dialUrl(await listening(server)))).callTool("any")).result).toEqual({ ok: 1 });
});

test.each([
  [200, { id: null }],
  [200, {}],
  [400, { id: null }],
])("the message of an error with HTTP %i and %j is shown", async (status, fields) => {
  const server = host(({ id, method }, _, response) => {
    if (method === "initialize") return answer(id);
    response.statusCode = status;
    return JSON.stringify({ jsonrpc: "2.0", ...fields, error: { code: -32600, message: "No such tenant" } });
  });
  const calling = (await caller(dialUrl(await listening(server)))).callTool("any");
  expect(
    (
      await calling.then(
        ({ error }) => error,
        (error) => error,
      )
    ).message,
  ).toContain("No such tenant");
});

test("on one connection for all requests, such an error is shown once the server has gone", async () => {
  const server = host();
  new WebSocketServer({ server }).on("connection", (socket) =>
    socket.on("message", () =>
      socket.send('{"jsonrpc":"2.0","id":null,"error":{"message":"No such tenant"}}', () => socket.close()),
    ),
  );
  await expect(Caller.connect(dialUrl(await listening(server), { transport: "ws" }))).rejects.toThrow("No such tenant");
});

test.each([
  ["repeats its cursor", () => ({ tools: [{ name: "a" }, { name: "b" }], nextCursor: "next" })],
  ["ignores a new cursor each time", (page) => ({ tools: [{ name: "a" }, { name: "b" }], nextCursor: `${page}` })],
  [
    "overlaps its pages",
    (page) => (page === 0 ? { tools: [{ name: "a" }], nextCursor: "" } : { tools: [{ name: "a" }, { name: "b" }] }),
  ],
])("a server that %s has each tool listed once", async (_, pageAt) => {
  let pages = 0;
  expect(await listItems("tools", async () => pageAt(pages++))).toEqual([{ name: "a" }, { name: "b" }]);
  expect(pages).toBe(2);
});

test("a server, a socket and a model's endpoint that only the proxy can find are reached through it", async () => {
  // It answers for mcp.test itself, and tunnels only to itself.
  const seen = new Set();
  const proxy = host(({ id }, { url, headers }) => seen.add(`${url} ${headers["proxy-authorization"]}`) && answer(id));
  proxy.on("connect", ({ url }, socket) => {
    seen.add(`CONNECT ${url}`);
    if (url.endsWith(":443")) return socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket
      .on("error", () => {})
      .pipe(connect(proxy.address().port, "127.0.0.1").on("error", () => {}))
      .pipe(socket);
  });
  new WebSocketServer({ server: proxy }).on("connection", (socket) =>
    socket.on("message", (bytes) => "id" in JSON.parse(bytes) && socket.send(answer(JSON.parse(bytes).id))),
  );
  const address = (await listening(proxy)).replace("//", "//lee:hidden@");
  useProxy({ http_proxy: address, https_proxy: address });
  await caller(dialUrl("http://mcp.test/mcp"));
  await caller(dialUrl("ws://mcp.test:81/mcp"));
  expect(
    await (await outboundFetch("http://mcp.test:82/v1", { method: "POST", body: '{"id":7}' })).json(),
  ).toMatchObject({ id: 7 });
  await expect(Caller.connect(dialUrl("https://mcp.test/mcp"))).rejects.toThrow(
    /^(?!.*hidden).*or the proxy http.* 403/,
  );
  const expected = [`http://mcp.test/mcp Basic ${btoa("lee:hidden")}`, "CONNECT mcp.test:81", "CONNECT mcp.test:443"];
  expect([...seen]).toEqual(expect.arrayContaining(expected));
});

test("NO_PROXY and loopback take no proxy, and a proxy of another kind is refused by name", () => {
  useProxy({
    https_proxy: "http://127.0.0.1:1",
    http_proxy: "socks5://lee:hidden@127.0.0.1:1",
    no_proxy: ".inner.test",
  });
  const urls = [
    "https://mcp.test",
    "wss://mcp.test",
    "https://mcp.inner.test",
    "http://localhost:8000",
    "https://[::1]",
  ];
  expect(urls.map((url) => proxyFor(new URL(url))?.port)).toEqual(["1", "1", undefined, undefined, undefined]);
  expect(() => dialUrl("http://mcp.test")).toThrow(/^(?!.*hidden).*HTTP_PROXY/);
});
