// The replaying daemon under load: 500 takes at once with a log, then 1,000,000 calls. Memory is read from /proc.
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
    /** More than one set of arguments makes a batch. */
    async expect(text: string, name: string, ...each: object[]) {
      const calls = each.map((args) => toolCall(++id, name, args));
      const due = calls.map(({ id }) => ({ jsonrpc: "2.0", id, result: { content: [{ type: "text", text }] } }));
      const answer = await post(JSON.stringify(each.length > 1 ? calls : calls[0]));
      if (!answer.endsWith(JSON.stringify(each.length > 1 ? due : due[0]))) wrong++;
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

/** Half of the calls are in takes that last the whole run, and half in takes of 500 calls that come and go. */
async function endure(label: string, daemon, batch: number) {
  const steady = await Promise.all(range(CLIENTS / 2).map(() => agent(daemon)));
  const each = CALLS / 10 / CLIENTS;
  let asked = 0;
  const read = async ({ expect }, calls: number) => {
    for (const _ of range(calls / batch))
      await expect("unset", "get", ...range(batch).map(() => ({ key: `key-${(asked++ * 7) % KEYS}` })));
  };
  const passing = async () => {
    for (const _ of range(each / 500)) {
      const one = await agent(daemon);
      await read(one, 500);
      await one.end();
    }
  };
  const samples = [];
  for (const _ of range(10)) {
    await Promise.all(steady.flatMap((one) => [read(one, each), passing()]));
    samples.push(memory(daemon, "VmRSS"));
  }
  await Promise.all(steady.map(({ end }) => end()));
  await daemon.stop();
  report(`memory at ${asked} calls over a fifth of that, ${label}`, samples[9], samples[1], "MB");
  console.log(`  MB at each tenth: ${samples.map(Math.round).join(" ")}; ${wrong} wrong answers`);
}

// The first strains the HTTP path and the second the log. Neither is timed, so they run side by side.
await Promise.all([
  endure("no log", await serve([cassette, "--mode", "replay"]), 1),
  endure("logged batches", await replay(), 50),
]);
if (wrong > 0) process.exitCode = 1;
