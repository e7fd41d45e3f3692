import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { isAlive, ownerOf } from "../../../src/base/process/owner.ts";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { BARE_ENV, jsonLines, reprise, shownCalls } from "../../support/cli.ts";
import { BIN, RAW_SERVER } from "../../support/paths.ts";
import { seeded } from "../../support/random.ts";
import { RawClient } from "../../support/raw-client.ts";
import { newCassette, recordArgs, recorder, replayer } from "../../support/sessions.ts";

const statuses = async (cassette) =>
  jsonLines((await reprise(["takes", cassette, "--json"])).stdout).map(({ status }) => status);

/** A server that ignores EOF and SIGTERM, behind a shell that does not hand over to it. */
async function stubborn() {
  const script = '"$0" "$1" --stubborn; true';
  const client = await RawClient.reprise([
    "record",
    newCassette(),
    "--",
    "sh",
    "-c",
    script,
    process.execPath,
    RAW_SERVER,
  ]).open();
  await expect.poll(() => client.stderr).toMatch(/pid \d+/);
  const server = ownerOf(Number(/pid (\d+)/.exec(client.stderr)?.[1]));
  expect(isAlive(server)).toBe(true);
  return { client, server };
}

test.each(["EOF", "SIGTERM", "SIGKILL"])("no grandchild outlives the proxy after %s", async (how) => {
  const { client, server } = await stubborn();
  if (how === "EOF") client.child.stdin.end();
  else client.child.kill(how);
  expect(await client.exited).toEqual(how === "EOF" ? { code: 0, signal: null } : { code: null, signal: how });
  await expect.poll(() => isAlive(server)).toBe(false);
});

test("when its parent is killed, the proxy seals the take and exits", async () => {
  const cassette = newCassette();
  const script = `const child = require("node:child_process").spawn(process.execPath, process.argv.slice(1));
    child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\\n');
    child.stdout.once("data", () => console.log(child.pid));`;
  const parent = spawn(process.execPath, ["-e", script, BIN, ...recordArgs(cassette)], { env: BARE_ENV });
  const proxy = ownerOf(Number(String((await once(parent.stdout, "data"))[0])));
  parent.kill("SIGKILL");
  await expect.poll(() => isAlive(proxy)).toBe(false);
  expect(await statuses(cassette)).toEqual(["ended"]);
});

test("a server that dies fails every pending call, with its exit code and a redacted stderr", async () => {
  const [cassette, secret] = [newCassette(), "canary-0123456789"];
  const client = await recorder(cassette, [], { API_TOKEN: secret });
  const answers = await Promise.all([
    client.call("get_never"),
    client.call("die", { code: 3, say: `out of ${secret}` }),
  ]);
  for (const { error } of answers) expect(error.message).toMatch(/exited with code 3.*out of \$\{secret:API_TOKEN\}/);
  expect((await client.exited).code).toBe(3);
  expect(client.lines).toHaveLength(4);
  const { events, exchanges } = readCassette(cassette, (reader) => reader.takeLog(reader.take("take-1")));
  expect(events).toMatchObject([{ type: "failure" }]);
  expect(exchanges.slice(2).map(({ served }) => served)).toEqual([undefined, undefined]);
  expect((await reprise(["show", cassette])).stdout).toContain("set-up failed");

  const replay = await replayer(cassette);
  expect((await replay.call("get_never")).result.isError).toBe(true);
  expect((await replay.close()).code).toBe(3);
});

test("a client that never reads stderr blocks neither the server nor the proxy's exit", async () => {
  const client = await recorder(newCassette());
  client.child.stderr.pause();
  expect(await client.text("get_after_stderr", { bytes: 2 ** 25 })).toBe("said");
  client.child.stdin.end();
  expect(await once(client.child, "exit")).toEqual([0, null]);
});

test("the signal that ends a server ends the proxy", async () => {
  const client = RawClient.reprise(["record", newCassette(), "--", "sh", "-c", "kill -HUP $$"]);
  expect(await client.exited).toEqual({ code: null, signal: "SIGHUP" });
});

test("requests piped from a file are all answered after its end", async () => {
  const calls = [
    ...Array(4).fill({ name: "get_slowly", arguments: { ms: 100, tag: "t" } }),
    { name: "get_big", arguments: { bytes: 2 ** 20 } },
  ];
  const input = calls
    .map((params, id) => JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params }))
    .join("\n");
  const cassette = newCassette();
  for (const args of [recordArgs(cassette), ["replay", cassette]]) {
    const { code, stdout } = await reprise(args, { input: args[0] === "record" ? `${input}\n` : input });
    expect(code).toBe(0);
    expect(
      jsonLines(stdout)
        .map(({ result }) => result.content[0].text.length)
        .sort(),
    ).toEqual([1, 1, 1, 1, 2 ** 20]);
  }
  expect(readdirSync(dirname(cassette))).toEqual(["test.cassette"]);
});

test("a command that cannot start is a set-up error that names it", async () => {
  const { code, stdout, stderr } = await reprise(["record", newCassette(), "--", "no-such-server"]);
  expect([code, stdout]).toEqual([4, ""]);
  expect(stderr).toMatch(/^reprise: Cannot start "no-such-server": .*not found.*\n$/);
});

test("kill -9 with 20 calls in flight loses no answer that the client received", async () => {
  const random = seeded(9);
  const cassette = newCassette();
  for (let round = 0; round < 5; round++) {
    const client = await recorder(cassette, ["--take", `round-${round}`]);
    const killAt = 1 + random.below(1500);
    const received = new Set();
    let next = 0;
    const work = async () => {
      for (;;) {
        received.add(await client.text("echo", { n: next++ }));
        if (received.size === killAt) client.child.kill("SIGKILL");
      }
    };
    await Promise.allSettled(Array.from({ length: 20 }, work));
    expect(existsSync(`${cassette}-wal`)).toBe(true);
    const kept = new Set(
      (await shownCalls(cassette, "--take", `round-${round}`)).map(({ result }) => result?.content[0].text),
    );
    expect(received.size).toBeGreaterThanOrEqual(killAt);
    expect([...received].filter((answer) => !kept.has(answer))).toEqual([]);
  }
  expect(await statuses(cassette)).toEqual(Array(5).fill("incomplete"));
  const replay = await replayer(cassette);
  expect(await replay.text("echo", { n: 0 })).toBe('{"n":0}');
  await replay.close();
});

test("on a full disk the recording stops loudly, and keeps every answer that it delivered", async () => {
  const cassette = newCassette();
  const limited = ["sh", "-c", 'ulimit -f 2000; exec "$@"', "sh", process.execPath, BIN, ...recordArgs(cassette)];
  const client = await new RawClient(limited).open();
  let delivered = 0;
  let answer = await client.call("get_big", { bytes: 50_000 });
  for (; answer.result; delivered++) answer = await client.call("get_big", { bytes: 50_000 });
  expect(answer.error.message).toContain("disk is full");
  expect((await client.exited).code).toBe(4);
  expect(client.stderr).toMatch(/^reprise: Cannot write to .* the disk is full[^\n]*\n$/);
  expect(delivered).toBeGreaterThan(0);
  expect((await shownCalls(cassette)).filter(({ result }) => result)).toHaveLength(delivered);
});

test("a message nested too deep is refused in either direction, and the session goes on", async () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const cassette = newCassette();
  for (const start of [recorder, replayer]) {
    const client = await start(cassette);
    client.send(`{"jsonrpc":"2.0","id":1,"method":"x","params":${nested(100_000)}}`);
    expect((await client.answerTo(1)).error.message).toContain("limit of 512");
    if (start === recorder) {
      expect(
        (await client.request("verbatim", { reply: `{"id":$ID,"result":${nested(512)}}` })).error.message,
      ).toContain("limit of 512");
    }
    expect((await client.request("verbatim", { reply: `{"id":$ID,"result":${nested(511)}}` })).result).toHaveLength(1);
    await client.close();
  }
});

test("a message over 256 MiB is refused in either direction, and leaves no call hanging", async () => {
  const client = await recorder(newCassette());
  expect((await client.call("get_big", { bytes: 2 ** 28 })).error.message).toContain("limit of 256 MiB");
  client.child.stdin.write('{"method":"x","params":{"id":5,"text":"');
  client.child.stdin.write(Buffer.alloc(2 ** 28, "x"));
  client.send('"},"jsonrpc":"2.0","id":"last"}');
  expect((await client.answerTo("last")).error.message).toContain("limit of 256 MiB");
  expect(await client.text("get", { key: "a" })).toBe("unset");
  await client.close();
});
