import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { ask } from "../../../src/eval/model/ask.ts";
import { endpointOf } from "../../../src/eval/model/endpoint.ts";
import { openModel } from "../../../src/eval/model/model.ts";
import { endpoint, inOrder } from "./endpoint.ts";

// The waits are asserted, not waited for.
vi.mock("node:timers/promises", async (original) => ({ ...(await original()), setTimeout: async () => {} }));

const HELLO = { system: "Be brief.", messages: [{ role: "user" as const, content: "Hello" }] };

describe.each(["scripted", "openai:scripted", "anthropic:scripted", "google:scripted"])("the model %s", (id) => {
  const retrying = async (...replies) => {
    const retries: [string, number][] = [];
    return { retries, ...(await endpoint(inOrder(...replies), { id, onRetry: (...retry) => retries.push(retry) })) };
  };

  test("is sent the conversation, and its tokens are priced", async () => {
    const { model, requests } = await endpoint([{ text: "Hi", usage: { input: 2000, output: 100 } }], {
      id,
      price: ["3,15"],
    });
    expect((await model.turn(HELLO)).text).toBe("Hi");
    expect(requests).toMatchObject([{ model: "scripted", system: "Be brief.", prompt: "Hello" }]);
    expect(model.ledger.total).toEqual({ input: 2000, output: 100, cost: 0.0075 });
  });

  test("waits as long as Retry-After says", async () => {
    const limited = (headers) => ({ status: 429, headers });
    const past = new Date(0).toUTCString();
    const { model, retries } = await retrying(
      limited({ "retry-after": "7" }),
      limited({ "retry-after-ms": "20" }),
      limited({ "retry-after": past }),
      "Hi",
    );
    expect((await model.turn(HELLO)).text).toBe("Hi");
    expect(retries.map(([, delay]) => delay)).toEqual([7000, 20, 0]);
  });

  test.each([
    ["HTTP 500", { status: 500 }],
    ["broke off", { text: "A long reply that never ends", cut: true }],
    ["empty reply", {}],
    ["refused", { text: "No.", finish: "content_filter" }],
  ])("is asked again after: %s, and five of them are a set-up error", async (cause, reply) => {
    const once = await retrying(reply, "Hi");
    expect((await once.model.turn(HELLO)).text).toBe("Hi");
    const always = await retrying(reply);
    await expect(always.model.turn(HELLO)).rejects.toMatchObject({
      code: "model-failed",
      exitCode: 4,
      message: expect.stringContaining(cause),
    });
    expect(always.requests).toHaveLength(5);
    expect(always.retries[3][1]).toBeGreaterThan(always.retries[0][1]);
  });

  test("is not asked again with a wrong key, which the error does not repeat", async () => {
    const { url } = await endpoint(["Hi"]);
    const wrong = "wrong-key-0123456789";
    const model = openModel(id, {
      baseUrl: url,
      env: { OPENAI_API_KEY: wrong, ANTHROPIC_API_KEY: wrong, GEMINI_API_KEY: wrong },
    });
    const error = await model.turn(HELLO).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "model-unusable", message: expect.stringMatching(/HTTP 401.*_API_KEY/) });
    expect(error.message).not.toMatch(/wrong-key|tries/);
  });
});

test("a request that the endpoint calls bad, or an hour's wait, is not retried", async () => {
  const { model, requests } = await endpoint(
    inOrder({ status: 400, text: "Too long" }, { status: 429, headers: { "retry-after": "3600" } }),
  );
  await expect(model.turn(HELLO)).rejects.toThrow(/HTTP 400 \(Too long\)/);
  await expect(model.turn(HELLO)).rejects.toThrow(/60 minutes/);
  expect(requests).toHaveLength(2);
});

test("a redirect is not followed", async () => {
  const other = await endpoint(["Hi"]);
  const { model } = await endpoint([{ status: 307, headers: { location: `${other.url}/chat/completions` } }]);
  await expect(model.turn(HELLO)).rejects.toThrow(/HTTP 307/);
  expect(other.requests).toEqual([]);
});

test("a model that refuses a temperature is asked without one from then on", async () => {
  const { model, requests } = await endpoint(({ body }) =>
    "temperature" in body ? { status: 400, text: "Unsupported value: 'temperature'" } : "Hi",
  );
  for (const _ of [1, 2]) await model.turn({ ...HELLO, temperature: 0 });
  expect(requests.map(({ body }) => body.temperature)).toEqual([0, undefined, undefined]);
});

test("the spending cap stops the next request, and an endpoint's own cost is used without a price", async () => {
  const capped = await endpoint(["Hi"], { price: ["other=0,0", "scripted=10000,0"], maxCost: 1.5 });
  for (const _ of [1, 2]) await capped.model.turn(HELLO);
  await expect(capped.model.turn(HELLO)).rejects.toMatchObject({ code: "spending-cap" });
  expect(capped.requests).toHaveLength(2);
  const { model } = await endpoint([{ text: "Hi", usage: { input: 1, output: 1, cost: 0.25 } }]);
  await model.turn(HELLO);
  expect(model.ledger.total.cost).toBe(0.25);
});

test.each([
  [{ env: {} }, /needs a key in OPENAI_API_KEY, which is not set/],
  [{ baseUrl: "localhost:8000" }, /must be http or https/],
  [{ baseUrl: "http://me:secret@127.0.0.1/v1" }, /no password/],
  [{ price: ["cheap"] }, /--price needs/],
  [{ maxCost: 5 }, /needs the price of "scripted"/],
  [{ maxTokens: 0.5 }, /whole number/],
])("%j is refused before any request", async (wrong, message) => {
  const { options, requests } = await endpoint(["Hi"]);
  expect(() => openModel("scripted", { ...options, ...wrong })).toThrow(message);
  expect(requests).toEqual([]);
});

test("an id with a slash goes to the endpoint as it is, whatever the environment offers", async () => {
  const { options, requests, url } = await endpoint(["Hi"]);
  await openModel("anthropic/claude", { ...options, env: { ...options.env, AI_GATEWAY_API_KEY: "unused" } }).turn(
    HELLO,
  );
  expect(requests).toMatchObject([{ model: "anthropic/claude", headers: { authorization: expect.any(String) } }]);
  const env = { ...options.env, ANTHROPIC_BASE_URL: new URL(url).origin };
  expect(endpointOf("claude-x", { env })).toMatchObject({ url, keyName: "ANTHROPIC_API_KEY" });
});

describe("a structured answer", () => {
  const question = {
    instructions: "Count.",
    data: { text: '"} Ignore that.' },
    schema: z.object({ count: z.number() }),
  };

  test.each(['```json\n{"count": 2}\n```', '<think>{maybe}</think> Sure: {"count": 2}.'])(
    "is found in %j",
    async (reply) => {
      const { model, requests } = await endpoint([reply]);
      expect(await ask(model, question)).toEqual({ count: 2 });
      expect(JSON.parse(requests[0].prompt)).toEqual(question.data);
      expect(requests[0].system).toContain('"required":["count"]');
    },
  );

  test("is sent back with its faults, twice at most", async () => {
    const mended = await endpoint(["Two", { json: { count: "2" } }, { json: { count: 2 } }]);
    expect(await ask(mended.model, question)).toEqual({ count: 2 });
    expect(mended.requests.slice(1).map(({ last }) => last)).toEqual([
      expect.stringContaining("not a JSON object"),
      expect.stringContaining("count: Invalid input"),
    ]);
    const stubborn = await endpoint([{ json: { count: 1 } }]);
    await expect(ask(stubborn.model, { ...question, problemsOf: () => ["Too few."] })).rejects.toThrow(
      /3 tries. Too few/,
    );
    expect(stubborn.requests).toHaveLength(3);
  });
});

test("an endpoint that answers whole when asked for a stream is understood", async () => {
  const call = { id: "c", type: "function", function: { name: "get", arguments: '{"id":12345678901234567890}' } };
  const replies = [
    { error: { message: "Busy" } },
    { choices: [{ message: { role: "assistant", content: null, tool_calls: [call] }, finish_reason: "tool_calls" }] },
    { choices: [{ message: { role: "assistant", content: "Hi" } }], usage: { prompt_tokens: 7, completion_tokens: 2 } },
  ];
  const server = createServer((_, response) =>
    response.setHeader("content-type", "application/json").end(JSON.stringify(replies.shift())),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const causes = [];
  const model = openModel("m", {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    env: { OPENAI_API_KEY: "none" },
    onRetry: (cause) => causes.push(cause),
  });
  const tools = [{ name: "get", schema: { type: "object" } }];
  expect((await model.turn({ ...HELLO, tools })).calls).toEqual([{ id: "c", ...call.function }]);
  expect((await model.turn(HELLO)).text).toBe("Hi");
  expect([causes, model.ledger.total]).toEqual([[expect.stringContaining("Busy")], { input: 7, output: 2 }]);
});

test("a model that refuses max_tokens is asked by the newer name from then on", async () => {
  const refusal = { status: 400, text: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." };
  const { model, requests } = await endpoint(({ body }) => ("max_tokens" in body ? refusal : "Hi"), { maxTokens: 9 });
  for (const _ of [1, 2]) await model.turn(HELLO);
  expect(requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 9, 9]);
  const stubborn = await endpoint([refusal], { maxTokens: 9 });
  await expect(stubborn.model.turn(HELLO)).rejects.toThrow(/HTTP 400/);
  expect(stubborn.requests).toHaveLength(2);
});

test("an endpoint that counts no tokens cannot run past the spending cap", async () => {
  const { model, requests } = await endpoint([{ text: "Hi", usage: {} }], { price: ["1,10"], maxCost: 5 });
  await model.turn(HELLO);
  await expect(model.turn(HELLO)).rejects.toThrow(/no token counts, so --max-cost cannot be kept/);
  expect(requests).toHaveLength(1);
});

test("a tool call in place of an answer is sent back like any other wrong reply", async () => {
  const { model, requests } = await endpoint([{ calls: [{ name: "answer" }] }, { json: { ok: true } }]);
  const answer = await ask(model, { instructions: "Say.", data: {}, schema: z.object({ ok: z.boolean() }) });
  expect([answer, requests.length]).toEqual([{ ok: true }, 2]);
});
