import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { PACKAGE_ROOT } from "../../base/package-root.ts";
import { queue } from "../../base/queue.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { type Job, type JobOutcome, LIMITS } from "./job.ts";

let worker: Worker | undefined;
const inTurn = queue();

/** Runs one call of a simulator, after those already asked for. The first starts QuickJS. Never rejects. */
export function runInSandbox(job: Job): Promise<JobOutcome> {
  return inTurn(() => runAlone(job));
}

async function runAlone(job: Job): Promise<JobOutcome> {
  const deadline = AbortSignal.timeout(LIMITS.milliseconds);
  let outcome: JobOutcome;
  try {
    worker ??= new Worker(join(PACKAGE_ROOT, "dist/simulator-worker.js"), { env: {}, execArgv: [] });
    worker.ref();
    worker.postMessage(job);
    [outcome] = await once(worker, "message", { signal: deadline });
  } catch (error) {
    outcome = {
      fault: deadline.aborted ? `it took more than ${LIMITS.milliseconds / 1000} s` : messageOf(error),
      spent: true,
    };
  }
  worker?.unref();
  if ("fault" in outcome && outcome.spent) {
    void worker?.on("error", () => {}).terminate();
    worker = undefined;
  }
  return outcome;
}
