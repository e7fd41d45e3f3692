import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { CassetteWriter } from "../../cassette/cassette-writer.ts";
import type { Take } from "../../cassette/records.ts";
import { hiddenNotice } from "../../mcp/secrets/notice.ts";
import { freeName } from "../../stage/loaded-stage.ts";
import { stageOn } from "../../stage/open-stage.ts";
import { openStageSource } from "../../stage/stage-source.ts";
import type { Suite } from "../../suite/suite.ts";
import { type Attempt, attemptKey, RUN_FILES } from "../run/run-format.ts";
import { RunWriter } from "../run/run-writer.ts";
import { makeAttempt, type RunContext } from "./attempt.ts";
import { type Plan, type PlannedTask, planRun } from "./plan.ts";
import { referenceAgent } from "./reference-agent.ts";
import { isDue, resume, type Standing, standingOf, startOver } from "./resume.ts";
import { refuseInsideSuite } from "./run-folder.ts";
import { lockRun } from "./run-lock.ts";
import type { RunOptions } from "./run-options.ts";

export interface RunObserver {
  begin(counts: { due: number; kept: number; reruns: number }): void;
  attempted(attempt: Attempt): void;
}

export interface RunResult {
  plan: Plan;
  /** The result of each attempt that has one, from this command or an earlier one. */
  standing: Standing[];
  /** How many attempts were due. The others were kept from an earlier command. */
  ran: number;
}

interface Job {
  task: PlannedTask;
  attempt: number;
  earlier: Standing | undefined;
}

/** Makes every attempt that the folder lacks. */
export async function runSuite(options: RunOptions, observer?: RunObserver): Promise<RunResult> {
  const { suite: path, out, mode, config, trust, local } = options;
  const cleanups: (() => unknown)[] = [];
  try {
    const source = await openStageSource({
      source: path,
      mode,
      config,
      trust,
      local,
      needsSuite: true,
      onWarning: options.warn,
    });
    cleanups.push(() => source.close());
    refuseInsideSuite(out, source.suite as Suite);
    const agent = options.agent === "reference" ? referenceAgent(source) : options.agent;
    source.gate.add(agent.secrets ?? []);
    const planned = await planRun(source, source.suite as Suite, agent, options);
    cleanups.push(lockRun(out));
    if (options.fresh) await startOver(out);
    const { plan, standing } = resume(out, planned, source);
    const writer = RunWriter.open(
      out,
      plan.manifest,
      plan.tasks.map(({ record }) => record),
    );
    cleanups.push(() => writer.close());
    const { strict, signal, warn } = options;
    const stage = await stageOn(source, { log: join(out, RUN_FILES.log), strict, signal, onWarning: warn });
    cleanups.push(() => stage.close());
    const log = stage.log as CassetteWriter;
    await agent.open?.(stage, source.gate);
    cleanups.push(() => agent.close?.());

    const jobs = [...dueJobs(plan, standing)];
    const kept = plan.tasks.length * plan.manifest.k - jobs.length;
    observer?.begin({ due: jobs.length, kept, reruns: jobs.filter(isRerun).length });
    await attemptAll(jobs, { ...options, stage, log, agent, rules: source.rules }, ({ earlier }, made) => {
      const reruns = (earlier?.reruns ?? 0) + (isRerun({ earlier }) ? 1 : 0);
      const attempt = { ...made, reruns, cassette_messages: plan.manifest.cassette?.messages };
      writer.add(attempt);
      standing.set(attemptKey(attempt), standingOf(attempt));
      observer?.attempted(attempt);
    });
    dropSuperseded(log, standing);
    const hidden = hiddenNotice(source.gate);
    if (hidden) warn(hidden);
    return { plan, standing: [...standing.values()], ran: jobs.length };
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}

/** A task's attempts are made together, while its part of the cassette is in memory. */
function* dueJobs({ manifest, tasks }: Plan, standing: ReadonlyMap<string, Standing>): Generator<Job> {
  for (const task of tasks) {
    for (let attempt = 1; attempt <= manifest.k; attempt++) {
      const earlier = standing.get(attemptKey({ task_id: task.spec.task_id, attempt }));
      if (isDue(earlier, manifest)) yield { task, attempt, earlier };
    }
  }
}

function isRerun({ earlier }: Pick<Job, "earlier">): boolean {
  return earlier !== undefined && earlier.verdict !== "error";
}

async function attemptAll(
  jobs: readonly Job[],
  setting: Omit<RunContext, "giveUp"> & Pick<RunOptions, "jobs" | "warn">,
  keep: (job: Job, attempt: Attempt) => void,
): Promise<void> {
  const broken = new AbortController();
  const signal = AbortSignal.any([setting.signal, broken.signal]);
  setMaxListeners(0, signal);
  let next = 0;
  const giveUp = (cause: string): void => {
    if (next < jobs.length) setting.warn(`${cause} No more attempts are started.`);
    next = jobs.length;
  };
  const context = { ...setting, signal, giveUp };
  const work = async (): Promise<void> => {
    for (let job = jobs[next++]; job && !signal.aborted; job = jobs[next++]) {
      const made = await makeAttempt(context, job.task, job.attempt, takeName(setting.log, job));
      if (!signal.aborted || made.verdict !== "error") keep(job, made);
      // An agent in this process may never wait, and then signals and timers would get no turn.
      await setImmediate();
    }
  };
  const workers = Array.from({ length: Math.min(setting.jobs, jobs.length) }, () =>
    work().catch((error: unknown) => broken.abort(error)),
  );
  await Promise.all(workers);
  if (broken.signal.aborted) throw broken.signal.reason;
}

/** Judgments and labels refer to a take by name, so a later try never has the name of an earlier result. */
function takeName(log: CassetteWriter, { task, attempt, earlier }: Job): string {
  const stem = `${task.spec.task_id}#${attempt}`;
  return freeName(log, stem, earlier ? Number(earlier.take.slice(stem.length + 1) || 1) + 1 : 1);
}

/** Takes that were cut short or replaced go, so that `check` on the log agrees with the run. */
function dropSuperseded(log: CassetteWriter, standing: ReadonlyMap<string, Standing>): void {
  const names = new Set(Array.from(standing.values(), ({ take }) => take));
  const stale: Pick<Take, "id">[] = [];
  for (const { id, name } of log.takes()) if (!names.has(name)) stale.push({ id });
  if (stale.length > 0) log.dropTakes(stale);
}
