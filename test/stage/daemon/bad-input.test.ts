import { once } from "node:events";
import { connect } from "node:net";
import { afterEach, describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { callsIn, initialize, modern, rawRecorder, rpc, send, session, start, toolCall } from "../../support/daemon.ts";

let daemon;
afterEach(async () => {
  await daemon.close();
});

async function recording(limits = {}) {
  daemon = await rawRecorder(limits);
  return daemon.at;
}

describe("bad input", () => {
  test("gets the status that the protocol names, and reaches no server", async () => {
    const { url, heard } = await recording();
    const client = await session(url);
    const ping = rpc(1, "ping");
    const call = modern(toolCall(1, "list"));
    const changed = (headers) => ({ ...call, headers: { ...call.headers, ...headers } });
    const cases = [
      [{ body: '{"jsonrpc":' }, 400, -32700],
      [{ body: '{"jsonrpc":"2.0","id":1,"method":"ping","params":{oops}}' }, 400, -32700],
      [{ body: "" }, 400, -32700],
      [{ body: "[]" }, 400, -32600],
      [{ body: { id: 1, method: "ping" } }, 400, -32600],
      [{ body: rpc(null, "ping") }, 400, -32600],
      [{ body: [initialize()] }, 400, -32600],
      [{ body: `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":${"[".repeat(9999)}${"]".repeat(9999)}}}` }, 400],
      [{ body: ping, headers: { "content-type": "text/plain" } }, 415],
      [{ body: ping, headers: { "content-encoding": "gzip" } }, 415],
      [{ body: ping, headers: { accept: "application/json" } }, 406],
      [{ body: ping, headers: { "mcp-protocol-version": "1999-01-01" } }, 400],
      [{ method: "PUT", body: ping }, 405],
      [{ method: "GET", headers: { ...call.headers, "mcp-session-id": undefined } }, 405],
      [changed({ "mcp-method": undefined }), 400, -32020],
      [changed({ "mcp-name": "other" }), 400, -32020],
      [changed({ "mcp-name": "=?base64?!?=" }), 400, -32020],
      [changed({ "mcp-protocol-version": "2025-11-25" }), 400, -32020],
      [{ body: ping, headers: { ...call.headers, "mcp-session-id": undefined } }, 400, -32602],
    ];
    for (const [options, status, code = -31003] of cases) {
      const answer = await send(url, { ...options, headers: { ...client.headers, ...options.headers } });
      expect([answer.status, answer.json.error.code], JSON.stringify(options).slice(0, 200)).toEqual([status, code]);
    }
    expect(await client.text("echo")).toBe("{}");
    expect(heard().trim().split("\n")).toHaveLength(3);
  });

  test("a mirrored argument must match its header", async () => {
    const { sdk } = await recording();
    await send(sdk, modern(rpc(1, "tools/list")));
    const { body, headers } = modern(toolCall(2, "get_in_region", { region: "north" }));
    const statusWith = async (region) =>
      (await send(sdk, { body, headers: { ...headers, "mcp-param-region": region } })).status;
    expect([await statusWith("north"), await statusWith("south"), await statusWith(undefined)]).toEqual([
      200, 400, 400,
    ]);
  });

  test("a client that stalls gets 408, and neither it nor one that vanishes disturbs another take", async () => {
    const { url } = await recording({ stallMs: 2000 });
    const other = await session(`${(await daemon.openTake()).json.url}/mcp/raw`);
    const halfSent = () => {
      const socket = connect(Number(new URL(url).port), "127.0.0.1");
      socket.write(
        "POST /mcp/raw HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{",
      );
      return socket;
    };
    const [stalled, vanishing] = [halfSent(), halfSent()];
    const unread = (await session(url)).start(toolCall(1, "get_big", { bytes: 8 * 2 ** 20 }));
    (await unread.response).pause();
    vanishing.resetAndDestroy();
    expect(await other.text("echo")).toBe("{}");
    expect(String(await once(stalled, "data"))).toMatch(/^HTTP\/1.1 408/);
    expect(await daemon.health()).toMatchObject({ failures: 0 });
  });

  test("a post to an SSE session whose server died while its client was stalled gets 404", async () => {
    await recording();
    const stream = start(`${daemon.url}/sse/raw`, { method: "GET" });
    await expect.poll(stream.text).toContain("sessionId=");
    (await stream.response).pause();
    const post = (body) => send(daemon.url + /data: (.*)/.exec(stream.text())[1], { body });
    await post(toolCall(1, "get_big", { bytes: 32 * 2 ** 20 }));
    await expect.poll(() => callsIn(daemon.at.source)[0]?.served).toBe("live");
    await post(toolCall(2, "die", { code: 3 }));
    await expect.poll(() => daemon.health()).toMatchObject({ failures: 1 });
    expect((await post(rpc(3, "ping"))).status).toBe(404);
    stream.abort();
  });

  test("on a WebSocket gets an error and leaves it open, unless it is over the limit", async () => {
    const socket = new WebSocket((await recording({ maxBodyBytes: 1000 })).url.replace("http", "ws"), "mcp");
    await once(socket, "open");
    const ask = async (text) => {
      socket.send(text);
      return JSON.parse((await once(socket, "message"))[0]);
    };
    expect((await ask("nonsense")).error.code).toBe(-32700);
    expect((await ask(JSON.stringify(initialize()))).result.serverInfo.name).toBe("raw");
    socket.send("x".repeat(1001));
    expect((await once(socket, "close"))[0]).toBe(1009);
    await expect.poll(() => daemon.health()).toMatchObject({ connections: 0 });
  });

  test("an offer of HTTP/2 is passed over", async () => {
    const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
    expect((await send((await recording()).url, { body: initialize(), headers })).json.result).toBeDefined();
  });
});
