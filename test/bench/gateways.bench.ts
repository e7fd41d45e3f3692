// `serve --mode record` against two gateways that record nothing, each with one stateful session to the same stdio server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BARE_ENV } from "../support/cli.ts";
import { serve } from "../support/daemon.ts";
import { ROOT, scratch } from "../support/paths.ts";
import { thinSession } from "./http-client.ts";
import { callLine, median, report } from "./timing.ts";

const CALLS = 4000;
const MODULES = join(ROOT, "test/e2e/node_modules");
const PEERS = join(ROOT, "test/bench/http-peers.js");
const SERVER = [process.execPath, PEERS, "server"];

async function gateway(...args: string[]) {
  const preload = ["--import", pathToFileURL(join(ROOT, "test/bench/loopback-only.js")).href];
  const env = { ...BARE_ENV, HOME: scratch() };
  const child = spawn(process.execPath, [...preload, ...args], { env, stdio: ["pipe", "pipe", "inherit"] });
  const port = await new Promise((resolve, reject) => {
    child.stdout.on("data", (chunk) => /loopback port/.test(chunk) && resolve(/loopback port (\d+)/.exec(chunk)[1]));
    child.on("exit", () => reject(new Error(`${args[0]} did not start.`)));
  });
  return { url: `http://127.0.0.1:${port}/mcp`, stop: () => child.kill() && once(child, "exit") };
}

const daemon = await serve([join(scratch(), "a.cassette"), "--mode", "record", "--", ...SERVER]);
const contenders = [
  { url: `${daemon.url}/mcp/default`, stop: daemon.stop },
  await gateway(
    join(MODULES, "supergateway/dist/index.js"),
    ...[
      "--stdio",
      SERVER.map((word) => `"${word}"`).join(" "),
      "--outputTransport",
      "streamableHttp",
      "--stateful",
      "--logLevel",
      "none",
    ],
  ),
  await gateway(
    join(MODULES, "mcp-proxy/dist/bin/mcp-proxy.mjs"),
    "--host",
    "127.0.0.1",
    "--server",
    "stream",
    "--",
    ...SERVER,
  ),
  await gateway(PEERS, "relay"),
];
const sessions = await Promise.all(contenders.map(({ url }) => thinSession(url)));

try {
  for (const [label, bytes, first] of [
    ["small", 0, 1],
    ["2 KB", 2048, CALLS + 1],
  ]) {
    const times = sessions.map(() => []);
    for (let turn = first; turn < first + CALLS; turn += 100) {
      for (const [index, { post }] of sessions.entries()) {
        for (let n = turn; n < turn + 100; n++) {
          const body = callLine(n, bytes).trimEnd();
          const start = performance.now();
          const answer = await post(body);
          times[index].push((performance.now() - start) * 1000);
          if (!answer.includes(`"text":"${n} `)) throw new Error(`Not answered: ${answer}`);
        }
      }
    }
    const [own, supergateway, mcpProxy, bare] = times.map((all) => median(all.slice(CALLS / 5)));
    report(`serve --mode record over supergateway, ${label}`, own, supergateway);
    report(`serve --mode record over mcp-proxy, ${label}`, own, mcpProxy);
    report(`serve --mode record over a bare node:http relay, ${label}`, own, bare);
  }
} finally {
  for (const { close } of sessions) close();
  await Promise.all(contenders.map(({ stop }) => stop()));
}
