/** Each scripted refusal here is one that a real host is documented or reported to give. */
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { converse } from "../../../src/eval/model/converse.ts";
import { endpointOf } from "../../../src/eval/model/endpoint.ts";
import { openModel } from "../../../src/eval/model/model.ts";
import { offeredSchema } from "../../../src/eval/model/tool-schema.ts";
import { endpoint, inOrder } from "./endpoint.ts";

// The waits are asserted, not waited for.
vi.mock("node:timers/promises", async (original) => ({ ...(await original()), setTimeout: async () => {} }));

const APIS = ["scripted", "openai:gpt-5.5", "anthropic:scripted", "google:gemini-3-pro"];
const HELLO = { system: "Be brief.", messages: [{ role: "user" as const, content: "Hello" }] };
const GET = { name: "get" };
const tool = (name, inputSchema = {}) => ({ name, schema: offeredSchema(inputSchema).schema });
const refusal = (text) => ({ status: 400, text });
const said = ({ body }) => body.messages.find(({ role }) => role === "assistant");

function talk(model, tools = [tool("get")]) {
  const toolbox = { tools, instructions: [], call: async () => ({ text: "42", failed: false }) };
  return converse(model, { system: "Work.", prompt: "Go", toolbox, maxTurns: 5 });
}

describe.each(APIS)("%s", (id) => {
  test("gets its signed reasoning back with each reply's calls, and is paid for its thinking", async () => {
    const usage = id.startsWith("anthropic") ? { input: 100, output: 50 } : { input: 100, output: 10, thinking: 40 };
    const script = [
      { calls: [GET, GET], usage },
      { calls: [GET], usage },
      { text: "Done", usage },
    ];
    const { model, faults } = await endpoint(script, { id, price: ["0,10000"] });
    expect(await talk(model)).toEqual({ turns: 3, answer: "Done", usage: { input: 300, output: 150, cost: 1.5 } });
    expect(faults).toEqual([]);
  });

  test("may end with no word after its calls, and is not asked again", async () => {
    const { model, requests } = await endpoint([{ calls: [GET] }, {}], { id });
    expect([(await talk(model)).answer, requests.length]).toEqual(["", 2]);
  });

  test("takes tools whose own schemas it would refuse", async () => {
    const awkward = [
      { anyOf: [{ properties: { id: { type: "integer" } } }, { properties: { name: { type: "string" } } }] },
      { type: "object", properties: { rows: { type: "array", items: { type: ["array", "null"] } } } },
      { type: "object", properties: { pair: { type: "array", items: [{ type: "string" }, { type: "number" }] } } },
    ];
    const { model, requests } = await endpoint(["Done"], { id });
    await talk(
      model,
      awkward.map((schema, index) => tool(`t${index}`, schema)),
    );
    expect(requests[0].tools).toEqual(["t0", "t1", "t2"]);
  });

  test("is sent the effort in its own field", async () => {
    const { model, requests } = await endpoint(["Hi"], { id, effort: "low" });
    await model.turn(HELLO);
    const { reasoning_effort, reasoning, output_config, generationConfig } = requests[0].body;
    const fields = [
      reasoning_effort,
      reasoning?.effort,
      output_config?.effort,
      generationConfig?.thinkingConfig?.thinkingLevel,
    ];
    expect(fields).toEqual(APIS.map((other) => (other === id ? "low" : undefined)));
  });
});

test.each([
  ["gpt-5.5", {}, "responses", "https://api.openai.com/v1", "OPENAI_API_KEY"],
  ["gemini-3-pro", {}, "google", "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY"],
  ["gemini-3-pro", { baseUrl: "http://localhost:1/v1" }, "chat", "http://localhost:1/v1", "OPENAI_API_KEY"],
  ["google:gemma", { baseUrl: "http://localhost:1" }, "google", "http://localhost:1/v1beta", "GEMINI_API_KEY"],
  [
    "openai:mine",
    { baseUrl: "http://localhost:1/v1/responses" },
    "responses",
    "http://localhost:1/v1",
    "OPENAI_API_KEY",
  ],
])("%s with %j is reached by %s", (id, options, api, url, keyName) => {
  expect(endpointOf(id, { ...options, env: { [keyName]: "key" } })).toMatchObject({ api, url });
});

test("models that refuse tools on chat completions are asked through responses, unstored and not strict", async () => {
  const text = "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses.";
  const { model, requests } = await endpoint(
    ({ path, turn }) => (path.endsWith("completions") ? refusal(text) : turn === 0 ? { calls: [GET] } : "Done"),
    { id: "gpt-5.5" },
  );
  expect(await Promise.all([talk(model), talk(model)])).toMatchObject([{ answer: "Done" }, { answer: "Done" }]);
  expect(requests.at(-1).body).toMatchObject({ store: false, tools: [{ strict: false }] });
});

test("an endpoint that only partly speaks Responses, as llama.cpp does, is hung up on and not asked again", async () => {
  const hangUps = [];
  const server = createServer((_, response) => {
    hangUps.push(once(response, "close"));
    response.write('data: {"type":"response.created","response":{"id":"resp_1","status":"in_progress"}}\n\n');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const options = { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, env: { OPENAI_API_KEY: "none" } };
  await expect(openModel("openai:local", options).turn(HELLO)).rejects.toThrow(/does not have.*resp_1.*no prefix/);
  expect(await Promise.all(hangUps)).toHaveLength(1);
});

test("an effort that the model does not have stops the command", async () => {
  const { options, model } = await endpoint([refusal("Unsupported parameter: 'reasoning_effort'.")], {
    effort: "none",
  });
  expect(() => openModel("anthropic:claude", options)).toThrow("one of low, medium");
  for (const refusing of [model, openModel("openai:gpt-6", options)])
    await expect(refusing.turn(HELLO)).rejects.toMatchObject({
      code: "model-unusable",
      message: expect.stringContaining("--effort"),
    });
});

describe("on chat completions", () => {
  test("Gemini gets each call's thought_signature back", async () => {
    const fields = { extra_content: { google: { thought_signature: "c2lnbmVk" } } };
    const { model, requests } = await endpoint([{ calls: [{ ...GET, fields }, GET] }, "Done"]);
    await talk(model);
    expect(said(requests[1]).tool_calls.map((call) => call.extra_content)).toEqual([fields.extra_content, undefined]);
  });

  test("OpenRouter gets its reasoning_details back, each block whole", async () => {
    const piece = (more) => ({ type: "reasoning.text", index: 0, format: "anthropic-claude-v1", ...more });
    const sealed = { type: "reasoning.encrypted", index: 1, data: "c2VhbGVk", id: "call_1_0" };
    const pieces = [
      piece({ text: "Look ", signature: "" }),
      piece({ text: "it up." }),
      piece({ signature: "s" }),
      sealed,
    ];
    const deltas = pieces.map((detail) => ({ reasoning: detail.text, reasoning_details: [detail] }));
    const { model, requests } = await endpoint([{ deltas, calls: [GET] }, "Done"]);
    await talk(model);
    expect(said(requests[1]).reasoning_details).toEqual([piece({ text: "Look it up.", signature: "s" }), sealed]);
  });

  test.each(["reasoning", "reasoning_content"])(
    "%s goes back under that name, until the host refuses it",
    async (field) => {
      const replies = [{ deltas: [{ [field]: "Let me " }, { [field]: "see." }], calls: [GET] }, "Done"];
      const { model, requests } = await endpoint((request) =>
        said(request)?.[field] ? refusal(`property '${field}' is unsupported`) : replies[request.turn],
      );
      for (const _ of [1, 2]) expect((await talk(model)).answer).toBe("Done");
      const echoed = requests
        .filter(said)
        .map((request) => Object.entries(said(request)).filter(([name]) => /^reason/.test(name)));
      expect(echoed).toEqual([[[field, "Let me see."]], [], []]);
    },
  );
});

describe("an error", () => {
  const google = (code, message, ...details) => ({ status: code, body: [{ error: { code, message, details } }] });
  const QUOTA = "You exceeded your current quota, please check your plan and billing details.";

  test.each([
    ["scripted", { status: 429, body: { error: { message: QUOTA, type: "insufficient_quota" } } }, /Add credit/],
    ["anthropic:scripted", refusal("Your credit balance is too low to access the Anthropic API."), /Add credit/],
    ["scripted", { status: 402, text: "Insufficient Balance" }, /Add credit/],
    [
      "scripted",
      google(429, QUOTA, { violations: [{ quotaId: "RequestsPerDayPerModel" }] }, { retryDelay: "9s" }),
      /the day/,
    ],
    ["google:scripted", google(400, "API key not valid.", { reason: "API_KEY_INVALID" }), /GEMINI_API_KEY/],
  ])("of the account stops the command at once: %s %j", async (id, reply, message) => {
    const { model, requests } = await endpoint([reply], { id });
    await expect(model.turn(HELLO)).rejects.toMatchObject({
      code: "model-unusable",
      message: expect.stringMatching(message),
    });
    expect(requests).toHaveLength(1);
  });

  test.each(["scripted", "google:scripted"])("that gives a retryDelay is waited out by %s", async (id) => {
    const delays = [];
    const script = inOrder(google(429, QUOTA, { retryDelay: "37.5s" }), "Hi");
    const { model } = await endpoint(script, { id, onRetry: (_, delay) => delays.push(delay) });
    expect([(await model.turn(HELLO)).text, delays]).toEqual(["Hi", [37_500]]);
  });

  test.each([
    [[{ error: { code: 400, message: "Too long" } }], "(Too long)"],
    [{ error: { message: "Provider returned error", metadata: { raw: "Too long" } } }, "error: Too long)"],
    [{ error: "Too long" }, "(Too long)"],
    [{ detail: [{ msg: "Too long" }] }, "Too long"],
  ])("shaped as %j shows its message", async (body, message) => {
    const { model } = await endpoint([{ status: 400, body }]);
    await expect(model.turn(HELLO)).rejects.toThrow(message);
  });

  const many = Array.from({ length: 129 }, (_, index) => tool(`t${index}`));
  const odd = [tool("plain"), tool("odata", { properties: { $filter: { type: "string" } } })];
  test.each([
    ["scripted", many, "Hi", /offered 129 tools.*--pool/],
    ["anthropic:scripted", odd, "Hi", /refuses the tool odata/],
    ["google:scripted", odd, refusal("tools[0].function_declarations[1].parameters: missing field."), /the tool odata/],
    ["scripted", odd, refusal("Invalid schema for function 'odata': '(?<' is not a 'regex'."), /the tool odata/],
  ])(
    "about the tools of %s names them, and stops the command unless some were taken",
    async (id, tools, reply, text) => {
      const { model } = await endpoint(({ tools }) => (tools.length > 1 ? reply : "Hi"), { id });
      const message = expect.stringMatching(text);
      await expect(talk(model, tools)).rejects.toMatchObject({ code: "model-unusable", message });
      await talk(model);
      await expect(talk(model, tools)).rejects.toMatchObject({ code: "model-failed", message });
    },
  );
});
