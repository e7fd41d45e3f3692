import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { reprise, shown, shownCalls } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { RawClient } from "../../support/raw-client.ts";
import { sdkClient } from "../../support/sdk-client.ts";
import { newCassette, recorded, replayer } from "../../support/sessions.ts";

const getSetGet = async (client) => {
  await client.call("get", { key: "a" });
  await client.call("set", { key: "a", value: "new" });
  await client.call("get", { key: "a" });
};

test("answers follow the take's own writes", async () => {
  const cassette = await recorded(getSetGet);
  const [writer, reader] = await Promise.all([replayer(cassette), replayer(cassette)]);
  await writer.call("set", { value: "new", key: "a" });
  expect(await writer.text("get", { key: "a" })).toBe("new");
  expect([await reader.text("get", { key: "a" }), await reader.text("get", { key: "a" })]).toEqual(["unset", "unset"]);
  expect([(await writer.close()).code, (await reader.close()).code]).toEqual([0, 0]);
});

test("processes that share a take through the log share its history", async () => {
  const [cassette, log] = [await recorded(getSetGet), newCassette()];
  const flags = ["--log", log, "--take", "one"];
  const [early, writer] = await Promise.all([replayer(cassette, flags), replayer(cassette, flags)]);
  expect(await early.text("get", { key: "a" })).toBe("unset");
  await writer.call("set", { key: "a", value: "new" });
  await writer.close();
  const late = await replayer(cassette, flags);
  expect([await early.text("get", { key: "a" }), await late.text("get", { key: "a" })]).toEqual(["new", "new"]);
  await Promise.all([early.close(), late.close()]);
  expect((await shownCalls(log)).map(({ take, served }) => `${take} ${served}`)).toEqual(Array(4).fill("one exact"));
});

test("the caller's own id and progress token are used, and progress goes only to those who ask", async () => {
  const params = (progressToken?) => ({ name: "get_with_progress", _meta: { progressToken } });
  const cassette = await recorded((client) => client.request("tools/call", params("a"), 2));
  const client = await replayer(cassette);
  await client.request("tools/call", params(7), "x");
  await client.request("tools/call", params(), "y");
  await client.close();
  const lines = client.lines.slice(2).map((line) => JSON.parse(String(line)));
  expect(lines.map(({ id, params }) => id ?? [params.progressToken, params.progress])).toEqual([
    [7, 1],
    [7, 2],
    "x",
    "y",
  ]);

  const sdk = await sdkClient(["replay", cassette]);
  expect((await sdk.callTool({ name: "get_with_progress" }, undefined, { onprogress() {} })).content[0].text).toBe(
    "finished",
  );
  await sdk.close();
});

test("a server's request with the id of the call is relayed, replayed and awaited, and the reply is part of the match", async () => {
  const capabilities = { elicitation: {}, sampling: {} };
  const answer = async (client, name, result) => {
    const call = client.request("tools/call", { name }, 1);
    client.send({ id: (await client.next(({ method }) => method)).message.id, result });
    return (await call).result;
  };
  const sampled = (text) => ({ role: "assistant", model: "scripted", content: { type: "text", text } });
  const cassette = await recorded(
    async (client) => {
      for (const action of ["accept", "decline"])
        expect((await answer(client, "get_consent", { action })).content[0].text).toBe(action);
      await answer(client, "get_sample", sampled("one"));
    },
    {},
    capabilities,
  );
  const log = newCassette();
  const client = await replayer(cassette, ["--log", log], {}, capabilities);
  for (const action of ["decline", "accept"])
    expect((await answer(client, "get_consent", { action })).content[0].text).toBe(action);
  expect((await answer(client, "get_consent", { action: "cancel" })).isError).toBe(true);
  await answer(client, "get_sample", sampled("one"));
  await answer(client, "get_sample", sampled("two"));
  await client.close();
  expect((await shownCalls(log)).map(({ served }) => served)).toEqual([
    "exact",
    "exact",
    "miss",
    "exact",
    "approximate",
  ]);

  const undeclared = await replayer(cassette);
  expect((await undeclared.call("get_consent")).result.isError).toBe(true);
  await undeclared.close();
  expect(undeclared.lines).toHaveLength(3);
});

test("a miss contacts no server, changes no file, names no recorded argument and exits 3", async () => {
  const heard = join(scratch(), "heard");
  const cassette = await recorded((client) => client.call("set", { key: "the-solution", value: "1" }), {
    HEARD: heard,
  });
  const before = [readFileSync(cassette), readFileSync(heard)];
  const client = await replayer(cassette, [], { HEARD: heard });
  const { result } = await client.call("set", { key: "a-guess", value: "1" });
  expect(result).toEqual({
    isError: true,
    content: [{ type: "text", text: expect.stringContaining("nothing was changed") }],
  });
  expect((await client.close()).code).toBe(3);
  expect(Buffer.concat(client.lines).includes("solution")).toBe(false);
  expect(Buffer.concat([readFileSync(cassette), readFileSync(heard)]).equals(Buffer.concat(before))).toBe(true);
  expect(readdirSync(dirname(cassette))).toEqual(["test.cassette"]);
});

test("show explains a miss in a large call by its path, both values and a cure", async () => {
  const args = (city) => ({ padding: "p".repeat(50_000), rows: [{ address: { city } }] });
  const [cassette, log] = [await recorded((client) => client.call("echo", args("Oslo"))), newCassette()];
  const client = await replayer(cassette, ["--log", log]);
  await client.call("echo", args("Bergen"));
  await client.close();
  const { stdout } = await reprise(["show", log]);
  expect(stdout).toContain('arguments.rows[0].address.city is "Oslo", not "Bergen"');
  expect(stdout).toContain(
    `{ effect: read }, and then: reprise widen ${cassette} --config reprise.yaml --misses ${log}`,
  );
  expect(stdout).toContain('ignore: ["rows.address.city"]');
  expect(stdout).toContain('"default.die": { effect: write }');
  expect(stdout.length).toBeLessThan(3000);
});

test("recorded errors replay as errors, and missed housekeeping leaves the exit code alone", async () => {
  const cassette = await recorded((client) => client.call("absent"));
  const client = await replayer(cassette);
  expect((await client.call("absent")).error).toEqual({ code: -32601, message: "Not found" });
  expect((await client.request("resources/list")).error).toBeDefined();
  expect((await client.request("ping")).result).toEqual({});
  expect((await client.close()).code).toBe(0);
});

test("the same replay twice gives the same bytes", async () => {
  const cassette = await recorded(async (client) => {
    await client.request("tools/call", { name: "get_with_progress", _meta: { progressToken: 1 } });
    await getSetGet(client);
  });
  const calls = [
    ["get_with_progress"],
    ["get", { key: "a" }],
    ["set", { key: "a", value: "new" }],
    ["get", { key: "a" }],
    ["get", { key: "b" }],
    ["nope"],
  ];
  const input = calls
    .map(
      ([name, args], id) =>
        `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args, _meta: { progressToken: id } } })}\n`,
    )
    .join("");
  const runs = await Promise.all(
    [[], [], ["--log", newCassette()]].map((flags) => reprise(["replay", cassette, ...flags], { input })),
  );
  expect(runs[0].stdout.trim().split("\n")).toHaveLength(8);
  expect(new Set(runs.map(({ stdout }) => stdout)).size).toBe(1);
});

test("usage mistakes name the flag and create nothing", async () => {
  const [cassette, log] = [await recorded(getSetGet), newCassette()];
  const cases = [
    [["--take", "t"], "--take needs --log"],
    [["--log", cassette], "another file"],
    [["--server", "other", "--log", log], "one of: default"],
    [["--from", "nope", "--log", log], "take-1"],
    [["--from", "a", "--from", "b"], "--from only once"],
  ];
  for (const [flags, text] of cases) {
    expect(await reprise(["replay", cassette, ...flags])).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(text),
    });
  }
  expect(existsSync(log)).toBe(false);
});

test.each(["2024-11-05", "2025-03-26", "2025-06-18"])(
  "a client of revision %s is not offered the later one of the recording",
  async (protocolVersion) => {
    const client = RawClient.reprise(["replay", await recorded(getSetGet)]);
    const { result } = await client.request("initialize", { protocolVersion, capabilities: {} });
    expect(result).toEqual({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "raw", version: "1" } });
    expect(await client.text("get", { key: "a" })).toBe("unset");
    await client.close();
  },
);

test("show names the prompt that was asked for", async () => {
  const cassette = await recorded((client) => client.request("prompts/get", { name: "greet", arguments: { to: "a" } }));
  expect((await reprise(["show", cassette])).stdout).toContain('prompts/get greet {"to":"a"}');
  expect((await shown(cassette)).at(-1)).toMatchObject({ tool: null, prompt: "greet", arguments: { to: "a" } });
});
