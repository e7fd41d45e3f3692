import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, describe, expect, test, vi } from "vitest";
import {
  callsIn,
  daemonOn,
  initialize,
  modern,
  rawRecorder,
  rpc,
  send,
  session,
  start,
  toolCall,
} from "../../support/daemon.ts";
import { RAW_SERVER, scratch } from "../../support/paths.ts";

let daemon;
afterEach(async () => {
  vi.useRealTimers();
  await daemon.close();
});

async function recording(limits = {}) {
  daemon = await rawRecorder(limits);
  return daemon.at;
}

async function replaying(source, limits = {}) {
  await daemon.close();
  daemon = await daemonOn({ source, mode: "replay" }, { limits });
  return `${daemon.url}/mcp/raw`;
}

const textOf = ({ json }) => json.result.content[0].text;

describe("bytes", () => {
  test("pass unchanged in both directions, and a body with line breaks still reaches a server on stdio", async () => {
    const { url, heard } = await recording();
    const client = await session(url);
    const reply = '{"result": {"n":9007199254740993, "f":1.0}, "invented":true, "id":$ID,"jsonrpc":"2.0"}';
    const body = `{"id":9007199254740993,"jsonrpc":"2.0", "method":"verbatim","params":${JSON.stringify({ reply })}}`;
    expect((await client.send(body)).text).toBe(reply.replace("$ID", "9007199254740993"));
    expect(heard()).toContain(`${body}\n`);
    expect(textOf(await client.send(JSON.stringify(toolCall(1, "echo", { a: 1 }), null, 2)))).toBe('{"a":1}');
  });

  test("a batch gets one array", async () => {
    const client = await session((await recording()).url);
    const { json } = await client.send([toolCall(1, "echo", { a: 1 }), toolCall("1", "list")]);
    expect(json.map(({ id }) => id)).toEqual([1, "1"]);
  });

  test("a 5 MiB argument passes, and a body over the limit gets 413 with its size and the setting", async () => {
    const client = await session((await recording({ maxBodyBytes: 6 * 2 ** 20 })).url);
    expect(await client.text("set", { key: "k", value: "x".repeat(5 * 2 ** 20) })).toBe("ok");
    const body = JSON.stringify(toolCall(1, "set", { value: "x".repeat(7 * 2 ** 20) }));
    const { status, json } = await client.send(body);
    expect([status, json.error.message]).toEqual([413, expect.stringMatching(`${body.length} bytes.*--max-body`)]);
    const headers = { ...client.headers, "transfer-encoding": "chunked" };
    expect((await send(`${daemon.url}/mcp/raw`, { body, headers })).status).toBe(413);
    expect(await client.text("list")).toBe("k");
  });
});

describe("two requests with one id", () => {
  test("get their own answers and are recorded apart, on one session and on two", async () => {
    const { url, source } = await recording();
    const [one, two] = [await session(url), await session(url)];
    const pair = (client, first) =>
      [first, first + 1].map((n) => client.send(toolCall(1, "get_in_reverse", { n, of: 2 })));
    const answers = await Promise.all([...pair(one, 1), ...pair(two, 3)]);
    expect(answers.map((answer) => [answer.json.id, textOf(answer)])).toEqual([1, 2, 3, 4].map((n) => [1, `${n}`]));
    await daemon.close();
    const recorded = callsIn(source).map((call) => [call.arguments.n, call.result.content[0].text]);
    expect(recorded.sort()).toEqual([1, 2, 3, 4].map((n) => [n, `${n}`]));
  });

  test("of the modern era keep their own progress and subscriptions", async () => {
    const { sdk } = await recording();
    const listen = modern(rpc(1, "subscriptions/listen", { notifications: { toolsListChanged: true } }));
    const listeners = [start(sdk, listen), start(sdk, listen)];
    await expect.poll(() => listeners.map(({ events }) => events().length)).toEqual([1, 1]);
    const progressing = modern(toolCall(1, "test_tool_with_progress", {}, { progressToken: 1 }));
    const calls = [start(sdk, progressing), start(sdk, progressing)];
    await Promise.all([...calls.map(({ ended }) => ended), send(sdk, modern(toolCall(1, "test_trigger_tool_change")))]);
    for (const { events } of calls)
      expect(events().map(({ json }) => json.id ?? json.params.progressToken)).toEqual([1, 1, 1, 1]);
    const subscriptions = ({ events }) =>
      events().map(({ json }) => json.params._meta["io.modelcontextprotocol/subscriptionId"]);
    await expect
      .poll(() => listeners.map(subscriptions))
      .toEqual([
        [1, 1],
        [1, 1],
      ]);
  });
});

describe("sessions", () => {
  test("200 that are dropped stay under the cap, and all expire", async () => {
    const { url, source } = await recording();
    await (await session(url)).text("list");
    const replay = await replaying(source, { maxSessions: 20 });
    const sessions = [];
    for (let count = 0; count < 200; count++) sessions.push(await session(replay));
    expect(await daemon.health()).toMatchObject({ connections: 20 });
    expect((await sessions[0].send(rpc(1, "ping"))).status).toBe(404);
    expect((await sessions[199].send(rpc(1, "ping"))).status).toBe(200);
    const brief = await replaying(source, { idleMs: 50 });
    for (let count = 0; count < 200; count++) await send(brief, { body: initialize() });
    await expect.poll(() => daemon.health()).toMatchObject({ connections: 0, failures: 0 });
  });

  test("one with an open stream is never evicted, and DELETE stops its server", async () => {
    const { url } = await recording({ maxSessions: 1 });
    const client = await session(url);
    const stream = start(url, { method: "GET", headers: client.headers });
    await stream.response;
    expect((await send(url, { body: initialize() })).status).toBe(503);
    expect((await send(url, { method: "DELETE", headers: client.headers })).status).toBe(200);
    await stream.ended;
    await expect.poll(() => daemon.health()).toMatchObject({ connections: 0, failures: 0 });
  });

  test("an idle server hears the end of its input and gets time to save, whoever ends it", async () => {
    const [source, saved] = [join(scratch(), "a.cassette"), join(scratch(), "saved")];
    const saving = `process.stdin.on("end", () => setImmediate(() => fs.appendFileSync(process.env.SAVED, "x")))`;
    const args = ["-e", `import(process.argv[1]).then(() => ${saving})`, pathToFileURL(RAW_SERVER).href];
    const servers = { s: { command: process.execPath, args, env: { SAVED: saved } } };
    daemon = await daemonOn({ source, mode: "record", servers });
    const url = `${daemon.url}/mcp/s`;
    await send(url, { method: "DELETE", headers: (await session(url)).headers });
    await session(url);
    await daemon.endTake("default");
    await session(url);
    await daemon.close();
    expect(readFileSync(saved, "utf8")).toBe("xxx");
  });

  test("an unknown one gets 404, also after a restart or from another take, and a missing one 400", async () => {
    const { url, source } = await recording();
    const { headers } = await session(url);
    const body = rpc(1, "ping");
    expect((await send(`${(await daemon.openTake()).json.url}/mcp/raw`, { body, headers })).status).toBe(404);
    const restarted = await replaying(source);
    expect((await send(restarted, { body, headers })).status).toBe(404);
    expect((await send(restarted, { body })).status).toBe(400);
    expect((await send(restarted, { method: "GET", headers })).status).toBe(404);
    expect((await send(`${daemon.url}/sse/raw?sessionId=none`, { body })).status).toBe(404);
  });

  test("a server that dies or cannot start fails its requests with the cause", async () => {
    const client = await session((await recording()).url);
    const died = await client.send(toolCall(7, "die", { code: 3, say: "out of luck" }));
    expect(died.json).toMatchObject({ id: 7, error: { message: expect.stringMatching(/code 3.*out of luck/) } });
    await expect.poll(async () => (await client.send(rpc(1, "ping"))).status).toBe(404);
    const broken = await send(`${daemon.url}/mcp/broken`, { body: initialize() });
    expect([broken.json.error.message, broken.headers["mcp-session-id"]]).toEqual([
      expect.stringMatching(/start/),
      undefined,
    ]);
    await expect.poll(() => daemon.health()).toMatchObject({ status: "ok", failures: 2, connections: 0 });
  });
});

describe("streams", () => {
  test("a call has no deadline, and its silent stream gets headers and keep-alives that are not recorded", async () => {
    const { url, source, heard } = await recording();
    const client = await session(url);
    vi.useFakeTimers({
      toFake: ["setTimeout", "setInterval", "clearTimeout", "clearInterval"],
      shouldAdvanceTime: true,
    });
    const slow = client.start(toolCall(1, "get_in_reverse", { n: 1, of: 2 }));
    await expect.poll(heard).toContain("get_in_reverse");
    await vi.advanceTimersByTimeAsync(6 * 60_000);
    vi.useRealTimers();
    await expect.poll(slow.text).toContain(": keep-alive\n\n".repeat(20));
    await client.text("get_in_reverse", { n: 2, of: 2 });
    expect(textOf(await slow.ended)).toBe("1");
    await daemon.close();
    expect(readFileSync(source, "latin1")).not.toContain("keep-alive");
  });

  test("progress is replayed before the answer, under the live token", async () => {
    const { url, source } = await recording();
    await (await session(url)).send(toolCall(2, "get_with_progress", {}, { progressToken: "a" }));
    const call = (await session(await replaying(source))).start(
      toolCall("x", "get_with_progress", {}, { progressToken: 7 }),
    );
    await call.ended;
    expect(call.events().map(({ json }) => json.id ?? json.params.progressToken)).toEqual([7, 7, "x"]);
  });

  test("a server's request with the call's own id is relayed and replayed, and a cut stream resumes", async () => {
    const { url, source } = await recording();
    const converse = async (route) => {
      const client = await session(route, { capabilities: { elicitation: {} } });
      const call = client.start(toolCall(1, "get_consent"));
      await expect.poll(call.events).toMatchObject([{ json: { method: "elicitation/create" } }]);
      const [question] = call.events();
      call.abort();
      expect((await client.send({ jsonrpc: "2.0", id: question.json.id, result: { action: "accept" } })).status).toBe(
        202,
      );
      const resume = (id) => start(route, { method: "GET", headers: { ...client.headers, "last-event-id": id } });
      const rest = resume(question.id);
      expect(textOf(await rest.ended)).toBe("accept");
      expect(rest.events()).toHaveLength(1);
      expect((await resume(rest.events()[0].id).ended).status).toBe(204);
      expect((await resume("99-1").ended).status).toBe(400);
      return question.json.id;
    };
    expect(await converse(url)).toBe(1);
    await converse(await replaying(source));
    expect(callsIn(source)).toHaveLength(1);
  });

  test("cancelling id 0 reaches the server at once, and its late answer goes to no one", async () => {
    const { url, source, heard } = await recording();
    const client = await session(url);
    const slow = client.start(toolCall(0, "get_in_reverse", { n: 1, of: 2 }));
    await expect.poll(heard).toContain("get_in_reverse");
    await client.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 0 } });
    expect((await slow.ended).json).toBeUndefined();
    await expect.poll(heard).toContain('"requestId":0');
    expect(textOf(await client.send(toolCall(0, "get_in_reverse", { n: 2, of: 2 })))).toBe("2");
    await daemon.close();
    expect(callsIn(source).map(({ cancelled }) => cancelled)).toEqual([true, false]);
  });
});
