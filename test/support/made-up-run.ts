import { type Attempt, RUN_FORMAT, type RunManifest, type RunTask } from "../../src/eval/run/run-format.ts";
import { RunWriter } from "../../src/eval/run/run-writer.ts";

export interface MadeUpRun {
  /** A number makes that many tasks, named `task-1` and so on. */
  tasks: number | Partial<RunTask>[];
  manifest?: Partial<RunManifest>;
  /** What differs from a faithful pass. Undefined leaves the attempt missing. `index` counts tasks from 0. */
  result?(task: RunTask, attempt: number, index: number): Partial<Attempt> | undefined;
}

/** Writes a run's folder with made-up results and no log, for tests of what reads one. */
export function madeUpRun(folder: string, { tasks, manifest, result = () => ({}) }: MadeUpRun): string {
  const planned = (typeof tasks === "number" ? Array.from({ length: tasks }, () => ({})) : tasks).map(madeUpTask);
  const whole: RunManifest = {
    format: RUN_FORMAT,
    reprise: "0.1.0",
    agent: "made-up",
    suite: { name: "suite", path: "../suite" },
    mode: "replay",
    k: 3,
    settings: {},
    tasks: { count: planned.length, hash: "made-up" },
    started_at: new Date(0).toISOString(),
    ...manifest,
  };
  const writer = RunWriter.open(folder, whole, planned);
  for (let attempt = 1; attempt <= whole.k; attempt++) {
    for (const [index, task] of planned.entries()) {
      const changes = result(task, attempt, index);
      if (changes) writer.add(madeUpAttempt(task, attempt, changes));
    }
  }
  writer.close();
  return folder;
}

function madeUpTask(given: Partial<RunTask>, index: number): RunTask {
  const { task_id = `task-${index + 1}`, prompt = `Do ${task_id}.` } = given;
  const equivalence_set = [{ server_id: "fs", tool_name: "write_file" }];
  const spec = { task_id, prompt, checkpoints: [{ checkpoint_id: "write", kind: "tool_effect", equivalence_set }] };
  return {
    task_id,
    prompt,
    spec,
    hash: task_id,
    chain_length: 1,
    servers: ["fs"],
    state_checkpoints: ["write"],
    ...given,
  };
}

export function madeUpAttempt(task: RunTask, attempt: number, changes: Partial<Attempt> = {}): Attempt {
  const { task_id, category, chain_length, servers } = task;
  const passed = (changes.verdict ?? "pass") === "pass";
  return {
    task_id,
    attempt,
    take: `${task_id}#${attempt}`,
    verdict: "pass",
    score: passed ? 1 : 0,
    checkpoints: [{ id: "write", passed }],
    minefields: [],
    ordering: [],
    failure_modes: [],
    category,
    chain_length,
    servers,
    ended: changes.verdict === "error" ? "error" : "finished",
    calls: 1,
    faithful_calls: 1,
    gaps: [],
    reruns: 0,
    duration_ms: 10,
    ...changes,
  };
}
