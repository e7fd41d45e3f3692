import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { BARE_ENV } from "../support/cli.ts";

export const PEERS = fileURLToPath(new URL("peers.js", import.meta.url));

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function report(label: string, value: number, base: number, unit = "µs") {
  console.log(`${label.padEnd(62)} ${(value / base).toFixed(2)}x  (${value.toFixed(0)} / ${base.toFixed(0)} ${unit})`);
}

const PROSE = "The quick brown fox, aged 3, jumps over the lazy dog.\n";

/** A call of about this size that no other number shares. The bare responder's answer is as big. */
export function callLine(n: number, bytes: number, name = "get_text") {
  const params = { name, arguments: { key: `item-${n}`, text: `${n} ${PROSE.repeat(bytes / PROSE.length)}` } };
  return `${JSON.stringify({ jsonrpc: "2.0", id: n, method: "tools/call", params })}\n`;
}

/** A Node process that is asked one line at a time. */
export function peer(args: string[]) {
  const child = spawn(process.execPath, args, { env: BARE_ENV, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  let answered;
  child.stdout.on("data", (chunk) => chunk.at(-1) === 10 && answered(chunk));
  return {
    /** Resolves to the round trip in microseconds. */
    async ask(line: string) {
      const start = performance.now();
      const answer = await new Promise<Buffer>((resolve) => {
        answered = resolve;
        child.stdin.write(line);
      });
      const time = (performance.now() - start) * 1000;
      if (answer.includes("isError") || answer.includes('"error"')) throw new Error(`Not answered: ${answer}`);
      return time;
    },
    /** Peak resident memory in MB. Linux only. */
    peak: () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024,
    close() {
      child.stdin.end();
      return closed;
    },
  };
}

/**
 * The median round trip of each contender, which take turns of 100 calls. The first fifth warms them up.
 * All get the same lines, unless those after the first are given their own.
 */
export async function roundTrips(contenders: string[][], lines: string[], ...othersLines: string[][]) {
  const peers = contenders.map(peer);
  const times = peers.map(() => []);
  for (let start = 0; start < lines.length; start += 100) {
    for (const [index, { ask }] of peers.entries())
      for (const line of (othersLines[index - 1] ?? lines).slice(start, start + 100))
        times[index].push(await ask(line));
  }
  await Promise.all(peers.map(({ close }) => close()));
  return times.map((all) => median(all.slice(all.length / 5)));
}

/** The median time from spawn to first answer, in ms, and the peak memory. `undefined` stands for bare `node`. */
export async function startUps(contenders: (string[] | undefined)[], line: string, rounds = 15) {
  const results = contenders.map(() => ({ times: [], peak: 0 }));
  for (let round = 0; round < rounds; round++) {
    for (const [index, args] of contenders.entries()) {
      const start = performance.now();
      const one = peer(
        args ?? ["-e", "require('fs').readSync(0, Buffer.alloc(9999)); require('fs').writeSync(1, '\\n')"],
      );
      await one.ask(line);
      results[index].times.push(performance.now() - start);
      if (args && process.platform === "linux") results[index].peak = one.peak();
      await one.close();
    }
  }
  return results.map(({ times, peak }) => ({ time: median(times), peak }));
}
