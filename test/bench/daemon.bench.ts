// The replaying daemon under load, with a log: 500 takes at once, then 1,000,000 calls. Memory is read from /proc.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { RAW, serve, toolCall } from "../support/daemon.ts";
import { scratch } from "../support/paths.ts";
import { thinSession } from "./http-client.ts";
import { report } from "./timing.ts";

const TAKES = 500;
const WORLDS = 50;
const CALLS = 1_000_000;
const CLIENTS = 20;
const KEYS = 5000;

const cassette = join(scratch(), "a.cassette");
const range = (length: number) => Array.from({ length }, (_, index) => index);
const memory = ({ child }, field: string) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024;
let wrong = 0;

/** Every client counts its ids from 1, so a crossed answer would bear the right id. Only its text tells. */
async function agent(daemon, request = {}) {
  const { take, url } = (await daemon.openTake(request)).json;
  const { post, close } = await thinSession(`${url}/mcp/default`);
  let id = 0;
  return {
    async expect(text: string, name: string, args: object) {
      const answer = await post(JSON.stringify(toolCall(++id, name, args)));
      if (!answer.endsWith(`"id":${id},"result":{"content":[{"type":"text","text":${JSON.stringify(text)}}]}}`))
        wrong++;
    },
    end: () => daemon.endTake(take).then(close),
  };
}

/** The same read gets another answer in each take, by what that take wrote. */
async function writeThenRead({ expect }, n: number, reads: number) {
  const value = `value-${n % WORLDS}-${"x".repeat(2000)}`;
  await expect("unset", "get", { key: "k" });
  await expect("ok", "set", { key: "k", value });
  for (const _ of range(reads)) await expect(value, "get", { key: "k" });
}

const recorder = await serve([cassette, "--mode", "record", "--world", "empty", "--", RAW.command, ...RAW.args]);
for (const n of range(WORLDS)) {
  const writer = await agent(recorder);
  await writeThenRead(writer, n, 1);
  await writer.end();
}
const reader = await agent(recorder);
for (const key of range(KEYS)) await reader.expect("unset", "get", { key: `key-${key}` });
await reader.end();
await recorder.stop();

const replay = () => serve([cassette, "--mode", "replay", "--log", join(scratch(), "log.cassette")]);
const crowded = await replay();
const agents = await Promise.all(range(TAKES).map(() => agent(crowded)));
await Promise.all(agents.map((one, n) => writeThenRead(one, n, 98)));
const { takes } = await crowded.health();
await Promise.all(agents.map(({ end }) => end()));
console.log(
  `${takes} takes at once, 100 calls each: ${wrong} wrong answers, peak ${memory(crowded, "VmHWM").toFixed(0)} MB`,
);
await crowded.stop();

const lasting = await replay();
const steady = await Promise.all(range(CLIENTS / 2).map(() => agent(lasting)));
const samples = [];
const start = performance.now();
for (const tenth of range(10)) {
  const read = async ({ expect }, client: number, calls: number) => {
    for (const n of range(calls)) await expect("unset", "get", { key: `key-${(n * 7 + client * 251 + tenth) % KEYS}` });
  };
  const each = CALLS / 10 / CLIENTS;
  // Half of the calls are in takes that last the whole run, and half in takes that come and go.
  const passing = async (client: number) => {
    for (const _ of range(each / 100)) {
      const one = await agent(lasting);
      await read(one, client, 100);
      await one.end();
    }
  };
  await Promise.all(steady.flatMap((one, client) => [read(one, client, each), passing(client)]));
  samples.push(memory(lasting, "VmRSS"));
}
const rate = CALLS / ((performance.now() - start) / 1000);
await Promise.all(steady.map(({ end }) => end()));
await lasting.stop();
report("memory after 1,000,000 calls over that after 200,000", samples[9], samples[1], "MB");
console.log(
  `MB at each 100,000: ${samples.map(Math.round).join(" ")}; ${rate.toFixed(0)} calls/s; ${wrong} wrong answers`,
);
if (wrong > 0) process.exitCode = 1;
