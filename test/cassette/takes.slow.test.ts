import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, reprise, shownCalls } from "../support/cli.ts";
import { daemonOn, RAW, session } from "../support/daemon.ts";
import { newCassette, recordArgs, recorded, recorder, replayer } from "../support/sessions.ts";

const takes = async (cassette) => jsonLines((await reprise(["takes", cassette, "--json"])).stdout);

test("processes for different servers join one take, with one order across them", async () => {
  const cassette = newCassette();
  const servers = ["a", "b", "c", "d"];
  const clients = await Promise.all(servers.map((server) => recorder(cassette, ["--server", server])));
  for (let n = 0; n < 12; n++) await clients[n % 4].call("get", { key: n });
  await Promise.all(clients.flatMap((client) => Array.from({ length: 100 }, (_, n) => client.call("echo", { n }))));
  expect((await Promise.all(clients.map((client) => client.close()))).map(({ code }) => code)).toEqual([0, 0, 0, 0]);

  const calls = await shownCalls(cassette);
  expect(calls.slice(0, 12).map((call) => [call.server, call.arguments.key])).toEqual(
    Array.from({ length: 12 }, (_, n) => [servers[n % 4], n]),
  );
  expect(calls.slice(12).filter((call) => call.result.content[0].text === JSON.stringify(call.arguments))).toHaveLength(
    400,
  );
  expect(await takes(cassette)).toMatchObject([{ status: "ended", calls: 412 }]);
  expect(readdirSync(dirname(cassette))).toEqual(["test.cassette"]);
  // Byte 18 of the header is 2 for a file that is still in WAL mode.
  expect(readFileSync(cassette)[18]).toBe(1);
});

test("a second connection to one server starts another take, and a probe leaves none", async () => {
  const cassette = newCassette();
  await reprise(recordArgs(cassette), { input: '{"jsonrpc":"2.0","id":0,"method":"server/discover"}\n' });
  expect(await takes(cassette)).toEqual([]);
  const clients = [await recorder(cassette), await recorder(cassette)];
  expect((await takes(cassette)).map(({ status }) => status)).toEqual(["live", "live"]);
  await Promise.all(clients.map((client) => client.close()));
});

test("--cut moves a running recorder to a take that replays alone", async () => {
  const cassette = await recorded(async (client) => client.call("get", { key: "old" }));
  const client = await recorder(cassette);
  await client.call("set", { key: "a", value: "before the cut" });
  expect((await reprise(["takes", cassette, "--drop", "take-2"])).stderr).toContain("still being written");
  expect((await reprise(["takes", cassette, "--cut"])).code).toBe(0);
  await client.call("get", { key: "a" });
  await client.close();
  expect((await shownCalls(cassette)).map(({ take }) => take)).toEqual(["take-1", "take-2", "take-3"]);

  expect((await reprise(["takes", cassette, "--rename", "take-3", "take-1"])).code).toBe(2);
  await reprise(["takes", cassette, "--rename", "take-3", "007"]);
  for (const take of ["take-1", "take-2"]) await reprise(["takes", cassette, "--drop", take]);
  expect(await takes(cassette)).toMatchObject([{ take: "007", status: "ended" }]);
  expect(readFileSync(cassette).includes('"key":"old"')).toBe(false);
  const replay = await replayer(cassette, ["--strict"]);
  expect(await replay.text("get", { key: "a" })).toBe("before the cut");
  await replay.close();
});

test("show points out a client that starts a process per call, until --take joins them", async () => {
  for (const [flags, hinted] of [
    [[], true],
    [["--take", "one"], false],
  ]) {
    const cassette = newCassette();
    for (const key of ["a", "b", "c"]) {
      const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "get", arguments: { key } } })}\n`;
      await reprise(recordArgs(cassette, flags), { input });
    }
    expect((await reprise(["show", cassette])).stderr.includes("--take NAME")).toBe(hinted);
    expect(await takes(cassette)).toHaveLength(hinted ? 3 : 1);
  }
});

test("--cut and --drop say how to end a take of the daemon's", async () => {
  const source = newCassette();
  const daemon = await daemonOn({ source, mode: "record", servers: { raw: RAW } });
  await session(`${daemon.url}/mcp/raw`);
  const refusals = [await reprise(["takes", source, "--cut"]), await reprise(["takes", source, "--drop", "take-1"])];
  await daemon.close();
  for (const refusal of refusals)
    expect(refusal).toMatchObject({ code: 2, stderr: expect.stringMatching(/"take-1".*POST \/takes\/TAKE\/end/) });
});
