import { EXIT } from "../../base/reprise-error.ts";
import type { Plan } from "../../eval/harness/plan.ts";
import { type RunResult, runSuite } from "../../eval/harness/run-suite.ts";
import { asText } from "../../eval/report/formats/text.ts";
import { loadRun } from "../../eval/report/load-run.ts";
import { metrics } from "../../eval/report/metrics.ts";
import { summarize } from "../../eval/report/summary.ts";
import { RunReader } from "../../eval/run/run-reader.ts";
import { Progress } from "../terminal/progress.ts";
import { exitCodeFor, stopSignal } from "../terminal/stop-signal.ts";
import { print, warn } from "../terminal/terminal.ts";
import { type RunFlags, runOptionsOf } from "./run-flags.ts";

/** `run` at a terminal: its signals, its progress, its summary and its exit code. */
export async function runAtTerminal(flags: RunFlags): Promise<number> {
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
    warn(`Stopped after ${progress.line()}. The same command resumes.`);
    return exitCodeFor(signal.reason);
  }
  if (result.plan.tasks.length === 0) warn("No task falls in this shard.");
  else await print(await summaryOf(out, result.plan));
  return exitCodeOf(result, flags.minPass);
}

/** A shard speaks only for itself, so the others are not reported as missing. */
async function summaryOf(out: string, { manifest, tasks }: Plan): Promise<string> {
  const { shard, agent } = manifest;
  const own = { ...manifest, shard: undefined, tasks: { ...manifest.tasks, count: tasks.length } };
  const name = shard ? `${agent} (shard ${shard.index}/${shard.count})` : agent;
  const { results } = await loadRun({ agent: name, parts: [new RunReader(out, own)] });
  return asText(summarize([results]), [results]).trimEnd();
}

function exitCodeOf({ plan, standing }: RunResult, minPass = 0): number {
  const { k } = plan.manifest;
  const { tasks, pass_hat_k, verdicts } = metrics(standing, { k, tasks: plan.tasks.map(({ spec }) => spec.task_id) });
  const unsettled = verdicts.error + verdicts.missing;
  if (unsettled > 0) {
    warn(`The set-up failed for ${unsettled} of ${tasks * k} attempts. The same command tries them again.`);
    return EXIT.setup;
  }
  if (tasks === 0 || pass_hat_k >= minPass) return EXIT.done;
  warn(`pass^${k} is ${pass_hat_k}, below --min-pass ${minPass}.`);
  return EXIT.failed;
}
