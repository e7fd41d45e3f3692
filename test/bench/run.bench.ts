/**
 * What `run` itself costs for one attempt, against starting bare `node`. An attempt's cost is the difference between a
 * long run and a short one, so that the command's own start is left out.
 */
import { execFileSync, spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { RunReader } from "../../src/eval/run/run-reader.ts";
import { BARE_ENV } from "../support/cli.ts";
import { BIN, scratch } from "../support/paths.ts";
import { median, report } from "./timing.ts";

const ROUNDS = 3;
const TASKS = 30;
const BIG_RUN = 54_000;
const PEAK = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

function timed(action: () => unknown) {
  const start = performance.now();
  action();
  return (performance.now() - start) * 1000;
}

function runStarter(agent: string[], k: number, jobs = 1) {
  const out = join(scratch(), "run");
  const args = ["--import", PEAK, BIN, "run", "starter", ...agent, "-k", `${k}`, "--jobs", `${jobs}`, "--out", out];
  let printed = "";
  const time = timed(() => {
    printed = execFileSync(process.execPath, args, { env: BARE_ENV, encoding: "utf8", stdio: "pipe" });
  });
  const reader = RunReader.open(out);
  const result = { time, attempts: reader.manifest.tasks.count * k, bytes: statSync(reader.logPath).size };
  rmSync(out, { recursive: true });
  return { ...result, peak: Number(printed.trim().split("\n").at(-1)) / 1024 };
}

function perAttempt(agent: string[], k: number) {
  const [short, long] = [runStarter(agent, 1), runStarter(agent, k)];
  return (long.time - short.time) / (long.attempts - short.attempts);
}

const times = { node: [], reference: [], command: [] };
for (let round = 0; round < ROUNDS; round++) {
  for (let start = 0; start < 15; start++)
    times.node.push(timed(() => spawnSync(process.execPath, ["-e", ""], { env: BARE_ENV })));
  times.reference.push(perAttempt(["--reference"], 31));
  times.command.push(perAttempt(["--agent", "true"], 16));
}
report("run --reference, one attempt with its calls, over bare node", median(times.reference), median(times.node));
report("run --agent true, one attempt with its process, over bare node", median(times.command), median(times.node));

if (process.argv.includes("--big")) {
  const [small, big] = [runStarter(["--reference"], 30, 4), runStarter(["--reference"], BIG_RUN / TASKS, 4)];
  report(`run, peak memory at ${big.attempts} attempts over ${small.attempts}`, big.peak, small.peak, "MB");
  console.log(`That run took ${(big.time / 1e6).toFixed(0)} s, and its log ${(big.bytes / 2 ** 20).toFixed(0)} MB.`);
}
