import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { reprise, shown, shownCalls } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { seeded } from "../../support/random.ts";
import { RawClient } from "../../support/raw-client.ts";
import { newCassette, recordArgs, recorded, recorder, replayer } from "../../support/sessions.ts";

async function verbatim(client: RawClient, id: string, reply: string, step?: number) {
  client.send(`{"jsonrpc":"2.0","id":${id},"method":"verbatim","params":${JSON.stringify({ reply, step })}}`);
  return (await client.next()).text;
}

test("noise on stdout is relayed and kept, but is no call", async () => {
  const cassette = newCassette();
  const client = await RawClient.reprise(recordArgs(cassette, [], ["--noisy"])).open();
  await client.close();
  expect(client.lines.slice(0, 3).map(String)).toEqual(["ready", "", '{"level":"info"}']);
  expect(client.lines).toHaveLength(5);
  expect((await shown(cassette)).map(({ method }) => method)).toEqual(["initialize", "tools/list"]);
  const noise = readCassette(cassette, (reader) => [...reader.rows({ id: 1 })].filter(({ kind }) => kind === "noise"));
  expect(noise.map(({ bytes }) => String(bytes))).toEqual(["ready", "", '{"level":"info"}']);
});

test("a megabyte on stderr passes through and blocks nothing", async () => {
  const client = await recorder(newCassette());
  expect(await client.text("get_after_stderr", { bytes: 2 ** 20 })).toBe("said");
  await client.close();
  expect(client.stderr).toHaveLength(2 ** 20);
});

test.each([
  ["characters split between chunks", '{"jsonrpc":"2.0","id":$ID,"result":{"text":"é読🎉"}}', 1],
  ["Unicode line separators", '{"jsonrpc":"2.0","id":$ID,"result":{"text":"a\u2028b\u2029c"}}', undefined],
  [
    "_meta, invented fields and odd spacing",
    '{ "x":1, "result" : {"_meta":{"a":1.0},"__proto__":-0,"n":1e400} ,"id":$ID}\r',
    undefined,
  ],
])("%s survive record and replay", async (_name, reply, step) => {
  const cassette = await recorded(async (client) => {
    expect(await verbatim(client, "7", reply, step)).toBe(reply.replace("$ID", "7"));
  });
  const client = await replayer(cassette);
  expect(await verbatim(client, '"other"', reply, step)).toBe(reply.replace("$ID", '"other"'));
  await client.close();
  expect((await shown(cassette))[2].result.text).toBe(JSON.parse(reply.replace("$ID", "7")).result.text);
});

test("a 32 MiB result is relayed, stored and replayed whole", async () => {
  const script = async (client) => {
    expect(await client.text("get_big", { bytes: 2 ** 25 })).toHaveLength(2 ** 25);
    expect(await client.text("get", { key: "a" })).toBe("unset");
  };
  const client = await replayer(await recorded(script));
  await script(client);
  await client.close();
});

test("integers beyond 2^53 keep their digits, and two that round alike have different keys", async () => {
  const line = (n) =>
    `{"jsonrpc":"2.0","id":${n},"method":"verbatim","params":{"n":${n},"reply":"{\\"id\\":$ID,\\"result\\":$LINE}"}}`;
  const numbers = ["9007199254740993", "9007199254740992"];
  const script = (order) => async (client) => {
    for (const n of order) {
      client.send(line(n));
      expect((await client.next()).text).toBe(`{"id":${n},"result":${line(n)}}`);
    }
  };
  const cassette = await recorded(script(numbers));
  const client = await replayer(cassette);
  await script(numbers.toReversed())(client);
  await client.close();
  expect((await reprise(["show", cassette, "--json"])).stdout).toContain('"arguments":{"n":9007199254740993,');
});

test('ids 1, "1", 0 and "" in flight together are four calls', async () => {
  const ids = [1, "1", 0, ""];
  const script = async (client) => {
    const answers = ids.map((id, n) =>
      client.request("tools/call", { name: "get_in_reverse", arguments: { n, of: 4 } }, id),
    );
    expect((await Promise.all(answers)).map(({ id, result }) => [id, result.content[0].text])).toEqual(
      ids.map((id, n) => [id, `${n}`]),
    );
  };
  const client = await replayer(await recorded(script));
  await script(client);
  await client.close();
});

test("two calls in flight under one id are both relayed, and neither is paired by a guess", async () => {
  const cassette = await recorded(async (client) => {
    for (const n of [0, 1])
      client.send({ id: 1, method: "tools/call", params: { name: "get_in_reverse", arguments: { n, of: 2 } } });
    expect([await client.answerTo(1), await client.answerTo(1)].map(({ result }) => result.content[0].text)).toEqual([
      "1",
      "0",
    ]);
  });
  expect((await shownCalls(cassette)).map(({ result, served }) => [result, served])).toEqual([
    [undefined, null],
    [undefined, null],
  ]);
});

test("100 calls answered in reverse make 100 right pairs, numbered on arrival", async () => {
  const numbers = Array.from({ length: 100 }, (_, n) => n);
  const cassette = await recorded((client) =>
    Promise.all(numbers.map((n) => client.call("get_in_reverse", { n, of: 100 }))),
  );
  const calls = await shownCalls(cassette);
  expect(calls.map((call) => [call.seq, call.arguments.n, call.result.content[0].text])).toEqual(
    numbers.map((n) => [n + 3, n, `${n}`]),
  );
});

test("a batch passes whole, and its members replay alone or together", async () => {
  const call = (id, key) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name: "echo", arguments: { key } },
  });
  const batch = async (client, members) => {
    client.send(JSON.stringify([...members, { jsonrpc: "2.0", method: "notifications/invented" }]));
    return (await client.next()).message.map(({ id, result }) => [id, JSON.parse(result.content[0].text).key]);
  };
  const cassette = await recorded(async (client) => {
    expect(await batch(client, [call(1, "a"), call(2, "b")])).toEqual([
      [1, "a"],
      [2, "b"],
    ]);
  });
  const client = await replayer(cassette);
  expect(await batch(client, [call(8, "b"), call(9, "a")])).toEqual([
    [8, "b"],
    [9, "a"],
  ]);
  expect(await client.text("echo", { key: "b" })).toBe('{"key":"b"}');
  await client.close();
});

test("a cancellation reaches the server at once, and a late answer is tolerated", async () => {
  const [cassette, heard] = [newCassette(), join(scratch(), "heard")];
  const client = await recorder(cassette, [], { HEARD: heard });
  const cancel = (requestId) => client.send({ method: "notifications/cancelled", params: { requestId } });
  client.send({ id: 0, method: "tools/call", params: { name: "get_in_reverse", arguments: { n: 0, of: 2 } } });
  client.send({ id: 5, method: "tools/call", params: { name: "get_never" } });
  cancel(0);
  cancel(5);
  await expect.poll(() => readFileSync(heard, "utf8")).toContain('"requestId":5');
  await client.request("tools/call", { name: "get_in_reverse", arguments: { n: 1, of: 2 } }, 6);
  await client.answerTo(0);
  cancel(6);
  expect((await client.close()).code).toBe(0);
  expect((await shownCalls(cassette)).map(({ served, cancelled }) => [served, cancelled])).toEqual([
    ["live", true],
    [null, true],
    ["live", undefined],
  ]);
});

test("random messages cut at random bytes arrive unchanged, and replay unchanged", async () => {
  const random = seeded(20261225);
  const atoms = [
    '"é読🎉"',
    '"\\u00e9\\n\\"\\\\"',
    '"\u2028"',
    "9007199254740993",
    "1.0",
    "-0",
    "1e400",
    "null",
    "true",
    '""',
    '"}]\\"{["',
    `"${"long ".repeat(30)}\\\\"`,
  ];
  const space = () => random.pick(["", "", " ", "\t"]);
  const value = (depth) => {
    const items = () => Array.from({ length: random.below(4) }, () => value(depth - 1));
    const shape = depth === 0 ? 0 : random.below(3);
    if (shape === 0) return random.pick(atoms);
    return shape === 1
      ? `[${items().join(`,${space()}`)}]`
      : `{${items().map((item, n) => `"${random.pick(["id", "k", "é"])}${n || ""}"${space()}:${item}`)}}`;
  };
  const pairs = Array.from({ length: 150 }, (_, id) => {
    const fields = random.shuffle([
      '"jsonrpc":"2.0"',
      '"id":$ID',
      `"${random.pick(["result", "error"])}":{"v":${value(4)}}`,
      `"extra":${value(1)}`,
    ]);
    const reply = `${space()}{${fields.join(`${space()},`)}}${random.pick(["", "\r"])}`;
    const params = `{"v":${value(4)},"n":${id},"reply":${JSON.stringify(reply)},"step":${40 + random.below(200)}}`;
    return {
      request: `{"jsonrpc":"2.0","id":${id},"method":"verbatim","params":${params}}`,
      answer: reply.replace("$ID", `${id}`),
    };
  });
  const play = async (client, order) => {
    for (const { request, answer } of order) {
      const bytes = Buffer.from(`${request}\n`);
      for (let at = 0, length = 0; at < bytes.length; at += length) {
        length = 1 + random.below(60);
        await new Promise((resolve) => client.child.stdin.write(bytes.subarray(at, at + length), resolve));
      }
      expect((await client.next()).text).toBe(answer);
    }
  };
  const heard = join(scratch(), "heard");
  const cassette = await recorded((client) => play(client, pairs), { HEARD: heard });
  expect(readFileSync(heard, "utf8").split("\n").slice(3, -1)).toEqual(pairs.map(({ request }) => request));
  const client = await replayer(cassette);
  await play(client, random.shuffle(pairs));
  expect((await client.close()).code).toBe(0);
});
