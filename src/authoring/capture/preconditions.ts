/** What `capture` refuses before any server starts. */
import { existsSync } from "node:fs";
import { RepriseError } from "../../base/reprise-error.ts";
import { quoted } from "../../replay/cure.ts";
import type { WrittenTask } from "../../scoring/task/task-text.ts";
import { liveServersOf } from "../../stage/stage-source.ts";
import type { Config, SandboxSpec } from "../../suite/config/config.ts";
import { isPack, isStarter } from "../../suite/pack/open-source.ts";
import { planSandbox } from "../../suite/sandbox/sandbox-plan.ts";
import { type Suite, suitePaths } from "../../suite/suite.ts";
import { readTasks } from "../../suite/tasks/load-tasks.ts";

export function requireWritable(suite: string): void {
  if (isStarter(suite) || isPack(suite))
    throw new RepriseError(
      "usage",
      `${suite} cannot change. Make a copy of your own: reprise unpack ${quoted(suite)} --out DIR`,
    );
  if (existsSync(suitePaths(suite).config)) return;
  const cure = `Start one with: reprise init ${quoted(suite)} --config FILE --copy DIR`;
  throw new RepriseError("suite-missing", `${suite} is no suite with a reprise.yaml, which names the servers. ${cure}`);
}

/** Names the servers on which the agent's writes are real, and lets them be repeated only on request. */
export function requireConsent(
  config: Config,
  own: SandboxSpec | undefined,
  { k, yes, warn }: { k: number; yes?: boolean; warn(text: string): void },
): void {
  const reset = planSandbox(config, own)?.servers ?? [];
  const real = liveServersOf(config).filter((name) => !reset.includes(name));
  if (real.length === 0) return;
  const fact = `These servers cannot be reset, so what the agent does there is real and stays: ${real.join(", ")}.`;
  if (k > 1 && !yes)
    throw new RepriseError("usage", `${fact} -k ${k} would do it ${k} times. If that is safe, add --yes.`);
  warn(fact);
}

export function requireUnused({ tasks, paths }: Suite, id: string | undefined): void {
  if (!tasks.some(({ task_id }) => task_id === id)) return;
  const cure = "Give another --id, or add --force to replace it";
  throw new RepriseError("task-exists", `${paths.dir} already has a task "${id}". ${cure}.`);
}

/** The task that `--force` replaces, if there is one. */
export function replacedTask({ paths }: Suite, id: string | undefined): WrittenTask | undefined {
  if (id === undefined) throw new RepriseError("usage", "--force needs --id, to say which task it replaces.");
  const written = existsSync(paths.tasks) ? readTasks(paths.tasks) : [];
  const old = written.find(({ task }) => task.task_id === id);
  if (old && written.some((other) => other !== old && other.entry.file === old.entry.file)) {
    const message = `${old.entry.file} holds other tasks beside "${id}". Delete that task from it, and capture again.`;
    throw new RepriseError("task-exists", message);
  }
  return old;
}
