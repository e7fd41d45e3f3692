// Reprise beside the MCP recorders on PyPI, each with its defaults. They need `python3` to be 3.12 or newer.
// agent-vcr 0.1.0 is left out: it reads stdin 4,096 bytes at a time, so a client that waits for its answer gets none.
import { spawn } from "node:child_process";
import { once } from "node:events";

import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { pythonEnvironment } from "../e2e/python.ts";
import { initialize, serve } from "../support/daemon.ts";
import { BIN, ROOT, scratch } from "../support/paths.ts";
import { thinSession } from "./http-client.ts";
import { callLine, median, report } from "./timing.ts";

const CALLS = Number(process.env.CALLS ?? 1000);
const SERVER = [process.execPath, join(ROOT, "test/bench/http-peers.js"), "server"];
const bin = process.env.RECORDERS_BIN ?? (await pythonEnvironment(join(ROOT, "test/bench/recorders.txt")));
const home = scratch();
const file = (name: string) => join(home, name);

function start([command, ...args]: string[]) {
  const env = { PATH: process.env.PATH, HOME: home, PYTHONUNBUFFERED: "1" };
  const child = spawn(command, args, { env, cwd: home, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  /** Some save only when they are interrupted, as their manuals say to do. */
  const stop = async () => {
    child.stdin.end();
    for (const signal of ["SIGINT", "SIGKILL"] as const) {
      const patience = setTimeout(signal === "SIGINT" ? 2000 : 30_000, undefined, { ref: false });
      if (!(await Promise.race([exited, patience]))) child.kill(signal);
    }
  };
  return { child, stop };
}

async function overStdio(command: string[]) {
  const { child, stop } = start(command);
  let answered;
  let failed;
  child.on("exit", () => failed(new Error(`${command.slice(0, 2).join(" ")} ended early.`)));
  createInterface({ input: child.stdout }).on("line", (line) => answered(line));
  const post = (body: string) =>
    new Promise<string>((resolve, reject) => {
      [answered, failed] = [resolve, reject];
      child.stdin.write(`${body}\n`);
    });
  await post(JSON.stringify(initialize()));
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  return { post, stop };
}

async function overHttp(url: string, stop: () => Promise<unknown>) {
  const { post, close } = await thinSession(url);
  return { post, stop: () => close() && stop() };
}

async function daemon(mode: string, ...rest: string[]) {
  const { url, stop } = await serve([file("http.cassette"), "--mode", mode, ...rest]);
  return overHttp(`${url}/mcp/default`, stop);
}

/** mcp-recorder listens on every interface and has no flag for that, so its call of uvicorn is given the loopback. */
async function mcpRecorder(...args: string[]) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  const launcher = `import uvicorn
run = uvicorn.run
uvicorn.run = lambda app, **options: run(app, **{**options, "host": "127.0.0.1", "timeout_keep_alive": 600})
from mcp_recorder.cli import main
main()`;
  const { child, stop } = start([join(bin, "python"), "-c", launcher, ...args, "--port", String(port)]);
  for (; child.exitCode === null; await setTimeout(100)) {
    const session = await overHttp(`http://127.0.0.1:${port}/mcp`, stop).catch(() => undefined);
    if (session) return session;
  }
  throw new Error("mcp-recorder did not start.");
}

/** Reprise comes first. The contenders take turns of 50 calls, and the first fifth warms them up. */
async function compare(label: string, starts: Record<string, () => Promise<{ post; stop }>>) {
  const sessions = [];
  try {
    for (const [name, open] of Object.entries(starts)) sessions.push({ name, ...(await open()), times: [] });
    for (let turn = 1; turn <= CALLS; turn += 50) {
      for (const { name, post, times } of sessions) {
        for (let n = turn; n < turn + 50; n++) {
          const body = callLine(n, 2048).trimEnd();
          const began = performance.now();
          const answer = await post(body);
          times.push((performance.now() - began) * 1000);
          if (!answer.includes(`"${n} The`)) throw new Error(`${name} did not answer: ${answer.slice(0, 300)}`);
        }
      }
    }
  } finally {
    await Promise.all(sessions.map(({ stop }) => stop()));
  }
  const [own, ...others] = sessions.map(({ name, times }) => ({ name, time: median(times.slice(CALLS / 5)) }));
  for (const { name, time } of others) report(`${label} over ${name}, 2 KB`, own.time, time);
}

const reprise = (...args: string[]) => overStdio([process.execPath, BIN, ...args]);
const python = (name: string, ...args: string[]) => overStdio([join(bin, name), ...args]);

await compare("record", {
  reprise: () => reprise("record", file("stdio.cassette"), "--", ...SERVER),
  "mcp-cassette": () => python("mcp-cassette", "record", "--cassette", file("cassette.json"), "--", ...SERVER),
  "mcp-vcr": () => python("mcp-vcr", "record", "--output", file("vcr.yaml"), "--", ...SERVER),
});
// mcp-vcr's replay plays the client against a live server, so it has no part here.
await compare("replay", {
  reprise: () => reprise("replay", file("stdio.cassette")),
  "mcp-cassette": () => python("mcp-cassette", "serve", file("cassette.json")),
});
const command = SERVER.map((word) => `"${word}"`).join(" ");
await compare("serve --mode record", {
  reprise: () => daemon("record", "--", ...SERVER),
  "mcp-recorder": () => mcpRecorder("record", "--target-stdio", command, "--output", file("recorder.json")),
});
await compare("serve --mode replay", {
  reprise: () => daemon("replay"),
  "mcp-recorder": () => mcpRecorder("replay", "--cassette", file("recorder.json")),
});
