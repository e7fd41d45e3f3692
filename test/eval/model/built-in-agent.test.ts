import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtInAgent } from "../../../src/eval/model/built-in-agent.ts";
import { Toolbox } from "../../../src/eval/model/toolbox.ts";
import { envelopeOf } from "../../../src/mcp/transport/link.ts";
import { resultBytes } from "../../../src/mcp/wire/message.ts";
import { planned, recordedSuite, run } from "../harness/sales-suite.ts";
import { endpoint } from "./endpoint.ts";

const READ = { name: "fs__read_text_file", arguments: { path: "/sandbox/sales.csv" } };

async function attempt(script, settings = {}, model = "scripted") {
  const served = await endpoint(script);
  const agent = builtInAgent({ ...served.options, model, price: ["1,10"], ...settings });
  const { attempts, out } = await run({ suite: await recordedSuite(), agent, jobs: 1 });
  return { ...served, out, attempts, north: attempts.find(({ task_id }) => task_id === "north") };
}

/** A server with these tools, which answers its calls only once it holds `together` of them. */
function takeWith(names: string[], together = 1) {
  const calls: string[] = [];
  const dial = () => (listener) => {
    const held = [];
    const answer = (id, result) => listener.frame({ bytes: resultBytes(id, result) });
    const close = () => listener.closed({ cause: "was closed", asked: true });
    const send = (frame) => {
      const [{ id, method }] = envelopeOf(frame).messages;
      if (method === "initialize") answer(id, { instructions: "Ask nicely." });
      if (method === "tools/list") answer(id, { tools: names.map((name) => ({ name })) });
      if (method !== "tools/call") return;
      calls.push(frame.bytes.toString());
      if (held.push(id) === together)
        for (const one of held.splice(0)) answer(one, { content: [{ type: "image", mimeType: "image/png" }] });
    };
    return { send, end: close, close };
  };
  return { calls, take: { servers: ["s"], dial } };
}

test.each(["scripted", "openai:gpt-5.5", "anthropic:scripted", "google:gemini-3-pro"])(
  "%s is scored offline, with its tokens and cost",
  async (id) => {
    const { north, requests, faults } = await attempt([{ calls: [READ] }, "The north sold 1200."], {}, id);
    expect(faults).toEqual([]);
    expect(north).toMatchObject({
      verdict: "pass",
      ended: "finished",
      turns: 2,
      tokens: { input: 200, output: 20 },
      cost: 0.0004,
    });
    expect(requests[1].results).toEqual([expect.stringContaining("north,1200")]);
  },
);

test("what a provider would refuse of a task's tools is named before the run starts", async () => {
  const { options } = await endpoint([]);
  const warningsOf = (model, tools) => builtInAgent({ ...options, model }).warnOfTools(tools);
  const many = Array.from({ length: 129 }, (_, index) => ({ id: `s.t${index}` }));
  const odd = { id: "s.odata", inputSchema: { anyOf: [{ properties: { $filter: {} } }] } };
  expect(warningsOf("scripted", many)).toEqual([expect.stringContaining("129 tools")]);
  expect(warningsOf("scripted", [odd, ...many.slice(2)])).toEqual([]);
  expect(warningsOf("anthropic:scripted", [odd, ...many])).toEqual([expect.stringMatching(/s\.odata.*\$filter/)]);

  const agent = { ...planned({}), warnOfTools: (tools) => tools.map(({ id }) => id) };
  const { warnings } = await run({ suite: await recordedSuite(), agent, pool: "gold" });
  expect(warnings).toEqual(["fs.read_text_file", "fs.write_file"]);
});

test("malformed arguments and unknown tools reach no server, and the model is told", async () => {
  const calls = [{ ...READ, arguments: '{"path": "/sand' }, { ...READ, arguments: "[1]" }, { name: "guess" }];
  const { north, requests, faults } = await attempt([{ calls }, { calls: [READ] }, "1200"]);
  expect(faults).toEqual([]);
  expect(requests[1].results).toEqual(
    [/not a JSON object/, /not a JSON object/, /no tool named "guess"/].map((text) => expect.stringMatching(text)),
  );
  expect(north).toMatchObject({ verdict: "pass", calls: 1 });
});

test("the turn budget ends an attempt as the agent's own result", async () => {
  const { north } = await attempt([{ calls: [READ] }], { maxTurns: 3 });
  expect(north).toMatchObject({ ended: "turn-limit", turns: 3, calls: 3 });
  expect(north.verdict).toBe("fail");
});

test("a provider's error is no failure of the agent's, and the key in it reaches no file", async () => {
  const { north, out, key } = await attempt(({ turn, headers }) =>
    turn === 0 ? { calls: [READ] } : { status: 400, text: `Bad ${headers.authorization}` },
  );
  expect(north).toMatchObject({ verdict: "error", tokens: { input: 100 }, error: expect.stringContaining("HTTP 400") });
  for (const file of readdirSync(out)) expect(readFileSync(join(out, file), "latin1")).not.toContain(key);
});

test("the spending cap ends the run, and what was spent is reported", async () => {
  const { attempts, requests } = await attempt([{ calls: [READ] }, "1200"], { maxCost: 0.0001 });
  expect(requests).toHaveLength(1);
  expect(attempts.map(({ verdict }) => verdict)).toEqual(["error", "error"]);
  expect(attempts.flatMap(({ cost }) => cost ?? [])).toEqual([0.0002]);
});

test("one turn's calls are in flight together, with every digit of their numbers", async () => {
  const call = { name: "s__get", arguments: '{"id": 12345678901234567891}' };
  const { options, requests } = await endpoint([{ calls: [call, call] }, "Done."]);
  const { take, calls } = takeWith(["get"], 2);
  const result = await builtInAgent({ ...options, model: "scripted" }).attempt({
    prompt: "Go",
    take,
    signal: new AbortController().signal,
  });
  expect(result.answer).toBe("Done.");
  expect(calls).toEqual(Array(2).fill(expect.stringContaining("12345678901234567891")));
  expect(requests[1]).toMatchObject({
    system: expect.stringContaining("Ask nicely."),
    results: Array(2).fill("[image: image/png]"),
  });
});

test("a stopped attempt settles with what it has spent, even while a call hangs", async () => {
  const { options } = await endpoint([{ calls: [{ name: "s__get" }] }]);
  const { take, calls } = takeWith(["get"], 2);
  const stop = new AbortController();
  const attempting = builtInAgent({ ...options, model: "scripted" }).attempt({
    prompt: "Go",
    take,
    signal: stop.signal,
  });
  await expect.poll(() => calls.length).toBe(1);
  stop.abort();
  expect(await attempting).toMatchObject({ turns: 1, tokens: { input: 100 } });
});

test("any tool name becomes one that providers accept, and stays its own", async () => {
  const long = "x".repeat(80);
  const toolbox = await Toolbox.open(takeWith(["a.b", "a/b", `${long}1`, `${long}2`]).take);
  await toolbox.close();
  expect(toolbox.tools.map(({ name }) => name)).toEqual([
    "s__a_b",
    "s__a_b_2",
    `s__${"x".repeat(61)}`,
    `s__${"x".repeat(59)}_2`,
  ]);
});

test.each([
  ["waiting for a provider that throttles it", { status: 429, headers: { "retry-after": "60" } }, "error", "error"],
  ["in a reply of its own", new Promise(() => {}), "timeout", "fail"],
])("an attempt that runs out of time %s", async (_, reply, ended, verdict) => {
  const { options } = await endpoint(() => reply);
  const agent = builtInAgent({ ...options, model: "scripted" });
  const { attempts } = await run({ suite: await recordedSuite(), task: ["north"], agent, timeoutS: 3 });
  expect(attempts).toMatchObject([{ ended, verdict }]);
});

test("tokens and cost that the endpoint does not count are unknown, not zero", async () => {
  const { north } = await attempt([{ text: "No idea.", usage: {} }]);
  expect([north.turns, north.tokens, north.cost]).toEqual([1, undefined, undefined]);
});
