import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { reprise } from "../../support/cli.ts";
import { callsIn, exchangesIn, RAW, rpc, send, serve, session, toolCall } from "../../support/daemon.ts";
import { FILESYSTEM_SERVER, MEMORY_SERVER, scratch } from "../../support/paths.ts";
import { seeded } from "../../support/random.ts";
import { sdkClient } from "../../support/sdk-client.ts";

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // An orphan that nobody has reaped yet is as good as gone.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const stubborn = (cassette) => serve([cassette, "--mode", "record", "--", RAW.command, ...RAW.args, "--stubborn"]);

async function childOf(daemon) {
  await expect.poll(daemon.stderr).toMatch(/pid \d+/);
  return Number(/pid (\d+)/.exec(daemon.stderr())[1]);
}

test("records real servers from an agent's config as one, and replays them to SDK 1.x over stdio", async () => {
  const [folder, files] = [scratch(), scratch()];
  const [cassette, config] = [join(folder, "a.cassette"), join(folder, "mcp.json")];
  writeFileSync(join(files, "a.txt"), "hello");
  const mcpServers = {
    fs: { command: process.execPath, args: [FILESYSTEM_SERVER, files] },
    memory: { command: process.execPath, args: [MEMORY_SERVER], env: { MEMORY_FILE_PATH: join(folder, "m.jsonl") } },
  };
  writeFileSync(config, JSON.stringify({ mcpServers }));
  const work = async (...flags) => {
    const daemon = await serve([cassette, ...flags]);
    const client = await sdkClient(["connect", `${daemon.url}/mcp`]);
    const read = await client.callTool({ name: "fs__read_text_file", arguments: { path: join(files, "a.txt") } });
    const graph = await client.callTool({ name: "memory__read_graph", arguments: {} });
    await client.close();
    expect([await daemon.stop(), read.content[0].text]).toEqual([0, "hello"]);
    return [read, graph];
  };
  const live = await work("--mode", "record", "--config", config);
  expect(callsIn(cassette).map(({ server, tool }) => `${server}.${tool}`)).toEqual([
    "fs.read_text_file",
    "memory.read_graph",
  ]);
  writeFileSync(join(files, "a.txt"), "changed");
  expect(await work("--mode", "replay")).toEqual(live);
});

test("on SIGTERM it finishes the calls in flight, refuses new ones, stops its children and closes the cassette", async () => {
  const cassette = join(scratch(), "a.cassette");
  const daemon = await stubborn(cassette);
  const client = await session(`${daemon.url}/mcp/default`, { capabilities: { elicitation: {} } });
  const call = client.start(toolCall(1, "get_consent"));
  await expect.poll(call.events).toHaveLength(1);
  const pid = await childOf(daemon);
  const exited = daemon.stop();
  await expect.poll(daemon.health).toMatchObject({ status: "stopping" });
  expect((await client.send(rpc(2, "ping"))).json.error.message).toContain("stopping");
  await client.send({ jsonrpc: "2.0", id: 1, result: { action: "accept" } });
  expect((await call.ended).json.result.content[0].text).toBe("accept");
  expect([await exited, isRunning(pid)]).toEqual([0, false]);
  expect(callsIn(cassette)).toMatchObject([{ served: "live" }]);
  expect(() => readFileSync(`${cassette}-wal`)).toThrow(/ENOENT/);
  await expect(send(`${daemon.url}/health`)).rejects.toThrow();
});

test("killed at random moments, it loses no answer that a client got, and leaves no child", async () => {
  const cassette = join(scratch(), "a.cassette");
  const random = seeded(9);
  const acknowledged = [];
  const children = [];
  for (let round = 0; round < 4; round++) {
    const daemon = await stubborn(cassette);
    const client = await session(`${daemon.url}/mcp/default`);
    children.push(await childOf(daemon));
    const last = acknowledged.length + 1 + random.below(300);
    const work = async (worker) => {
      for (let n = 0; ; n++) {
        const text = await client.text("echo", { round, worker, n, filler: "x".repeat(random.below(4000)) });
        if (acknowledged.push(text) === last) daemon.child.kill("SIGKILL");
      }
    };
    await Promise.allSettled([1, 2, 3, 4, 5, 6].map(work));
    await daemon.exited;
    expect(acknowledged.length).toBeGreaterThanOrEqual(last);
    const stored = new Set(exchangesIn(cassette).map(({ result }) => result?.content?.[0].text));
    expect(acknowledged.filter((text) => !stored.has(text))).toEqual([]);
  }
  await expect.poll(() => children.filter(isRunning)).toEqual([]);
});

test("it stops although nobody reads what its servers wrote to stderr", async () => {
  const daemon = await serve([join(scratch(), "a.cassette"), "--mode", "record", "--", RAW.command, ...RAW.args]);
  daemon.child.stderr.pause();
  await (await session(`${daemon.url}/mcp/default`)).text("get_after_stderr", { bytes: 4 * 2 ** 20 });
  daemon.child.kill();
  await expect.poll(() => daemon.child.exitCode).toBe(0);
  daemon.child.stderr.destroy();
});

test("a relative --workdir stands for its folder", async () => {
  const [cassette, recorded, replayed] = [join(scratch(), "a.cassette"), scratch(), scratch()];
  const echo = async (folder, mode, ...rest) => {
    const daemon = await serve([cassette, "--mode", mode, "--workdir", relative(".", folder), ...rest]);
    const text = await (await session(`${daemon.url}/mcp/default`)).text("echo", { path: join(folder, "a") });
    await daemon.stop();
    return JSON.parse(text).path;
  };
  await echo(recorded, "record", "--", RAW.command, ...RAW.args);
  expect(callsIn(cassette)).toMatchObject([{ arguments: { path: "${workdir}/a" } }]);
  expect(await echo(replayed, "replay")).toBe(join(replayed, "a"));
});

test("--workdir is what ${workdir} stands for in a server's command, and replay takes a relative one too", async () => {
  const [cassette, folder, other] = [join(scratch(), "a.cassette"), scratch(), scratch()];
  writeFileSync(join(folder, "a.txt"), "hello");
  const server = [process.execPath, FILESYSTEM_SERVER, "${workdir}"];
  const daemon = await serve([cassette, "--mode", "record", "--workdir", folder, "--", ...server]);
  const client = await session(`${daemon.url}/mcp/default`);
  const text = await client.text("read_text_file", { path: join(folder, "a.txt") });
  await daemon.stop();
  const input = `${JSON.stringify(toolCall(1, "read_text_file", { path: join(other, "a.txt") }))}\n`;
  const { stdout } = await reprise(["replay", cassette, "--workdir", relative(".", other)], {
    input,
    cwd: process.cwd(),
  });
  expect([text, JSON.parse(stdout).result.content[0].text]).toEqual(["hello", "hello"]);
});

test("a mistake on the command line is named", async () => {
  const cassette = join(scratch(), "a.cassette");
  const running = await stubborn(cassette);
  await running.openTake({ name: "used" });
  const record = [cassette, "--mode", "record"];
  const cases = [
    [record, /needs live servers/],
    [[...record, "--strict"], /--strict has no meaning/],
    [[...record, "--host", "", "--", "x"], /--host needs a value/],
    [[...record, "--max-body", "0", "--", "x"], /--max-body needs a number above 0/],
    [[...record, "--max-sessions", "1.5", "--", "x"], /--max-sessions needs a whole number/],
    [[...record, "--take", "used", "--", "x"], /already has a take named "used"/],
    [[...record, "--workdir", join(scratch(), "none"), "--", "x"], /--workdir needs a folder/],
    [[...record, "--port", new URL(running.url).port, "--", "x"], /another program has that port/],
  ];
  const results = await Promise.all(cases.map(([args]) => reprise(["serve", ...args])));
  await running.stop();
  expect(results).toEqual(cases.map(([, cause]) => ({ code: 2, stdout: "", stderr: expect.stringMatching(cause) })));
});

test("a recording ends by naming what it hid", async () => {
  const daemon = await serve([join(scratch(), "a.cassette"), "--mode", "record", "--", RAW.command, ...RAW.args]);
  const client = await sdkClient(["connect", `${daemon.url}/mcp/default`]);
  await client.callTool({ name: "echo", arguments: { password: "hunter2-of-mine" } }).catch(() => {});
  await client.close();
  await daemon.stop();
  expect(daemon.stderr()).toContain("Stored as placeholders: password.");
});
