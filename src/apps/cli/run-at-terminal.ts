import { EXIT, type ExitCode } from "../../base/reprise-error.ts";
import type { Plan } from "../../eval/harness/plan.ts";
import { type RunResult, runSuite } from "../../eval/harness/run-suite.ts";
import type { Baseline } from "../../eval/report/baseline.ts";
import { asText } from "../../eval/report/formats/text.ts";
import { loadRun } from "../../eval/report/load-run.ts";
import { type AgentResults, statusesOf } from "../../eval/report/results.ts";
import { summarize } from "../../eval/report/summary.ts";
import { RunReader } from "../../eval/run/run-reader.ts";
import { Progress } from "../terminal/progress.ts";
import { exitCodeFor, stopSignal } from "../terminal/stop-signal.ts";
import { print, warn } from "../terminal/terminal.ts";
import { gateExit, prepareGate, saveIfAsked, unheededFailures } from "./ci-gate.ts";
import { type RunFlags, runOptionsOf } from "./run-flags.ts";

/** `run` at a terminal: its signals, its progress, its summary and its exit code. */
export async function runAtTerminal(flags: RunFlags): Promise<number> {
  const baseline = await prepareGate(flags);
  const progress = new Progress(process.stderr, warn);
  const signal = stopSignal();
  signal.addEventListener("abort", () =>
    progress.say("Stopping. Interrupt again to leave the clearing up to the next run."),
  );
  let out: string;
  let result: RunResult;
  try {
    const options = await runOptionsOf(flags, { signal, warn: (text) => progress.say(text) });
    out = options.out;
    result = await runSuite(options, progress);
  } finally {
    progress.end();
  }
  if (signal.aborted) {
    warn(`Stopped after ${progress.line()}. ${sameCommand(flags)} resumes.`);
    return exitCodeFor(signal.reason);
  }
  if (result.plan.tasks.length > 0) return conclude(out, result, flags, baseline);
  warn("No task falls in this shard.");
  return EXIT.done;
}

async function conclude(
  out: string,
  { plan, ran }: RunResult,
  flags: RunFlags,
  whole: Baseline | undefined,
): Promise<ExitCode> {
  const results = await resultsOf(out, plan);
  const baseline =
    whole && Object.assign(new Map([...whole].filter(([id]) => !plan.elsewhere.has(id))), { local: whole.local });
  const summary = summarize([results], { baseline });
  await print(asText(summary, [results]).trimEnd());
  const unsettled = results.tasks
    .flatMap(statusesOf)
    .filter((status) => status === "error" || status === "missing").length;
  if (unsettled > 0) {
    warn(
      `The set-up failed for ${unsettled} of ${results.tasks.length * results.k} attempts. ${sameCommand(flags)} tries them again.`,
    );
  }
  const code = unsettled > 0 ? EXIT.setup : gateExit(summary, flags);
  const unheeded = code === EXIT.done && unheededFailures(results, flags);
  if (unheeded) await print(`\n${unheeded}`);
  if (ran === 0) {
    warn(
      `Nothing ran: ${out} already held every attempt, from a run that began at ${plan.manifest.started_at}. These results say nothing of later changes to the agent's code. Add --fresh to run it again.`,
    );
  }
  saveIfAsked(results, flags, code);
  return code;
}

function sameCommand({ fresh }: RunFlags): string {
  return fresh ? "The same command without --fresh" : "The same command";
}

/** A shard speaks only for itself, so the others are not reported as missing. */
async function resultsOf(out: string, { manifest, tasks }: Plan): Promise<AgentResults> {
  const { shard, agent } = manifest;
  const own = { ...manifest, shard: undefined, tasks: { ...manifest.tasks, count: tasks.length } };
  const name = shard ? `${agent} (shard ${shard.index}/${shard.count})` : agent;
  return (await loadRun({ agent: name, parts: [new RunReader(out, own)] })).results;
}
