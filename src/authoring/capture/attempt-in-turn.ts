import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import type { CassetteWriter } from "../../cassette/cassette-writer.ts";
import type { Agent } from "../../eval/harness/agent.ts";
import { makeAttempt } from "../../eval/harness/attempt.ts";
import type { RunOptions } from "../../eval/harness/run-options.ts";
import type { Attempt } from "../../eval/run/run-format.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { stageOn } from "../../stage/open-stage.ts";
import type { StageSource } from "../../stage/stage-source.ts";

export interface Attempts extends Pick<RunOptions, "k" | "timeoutS" | "signal" | "warn"> {
  agent: Agent;
  task: TaskSpec;
  /** As the agent gets it. */
  prompt: string;
  /** The file that the takes are written to. */
  log: string;
}

/** Makes k attempts at one task, one after another. `heard` may throw, to make no more. */
export async function attemptInTurn(
  source: StageSource,
  { agent, task, prompt, log, k, timeoutS, signal, warn }: Attempts,
  heard: (attempt: Attempt) => void,
): Promise<void> {
  source.gate.add(agent.secrets ?? []);
  const stage = await stageOn(source, { log, signal, onWarning: warn });
  try {
    await agent.open?.(stage, source.gate);
    const context = {
      stage,
      log: stage.log as CassetteWriter,
      agent,
      rules: source.rules,
      seed: "0",
      timeoutS,
      signal,
    };
    for (let number = 1; number <= k; number++) {
      const name = `${task.task_id}#${number}`;
      const attempt = await makeAttempt({ ...context, giveUp() {} }, { spec: task, record: { prompt } }, number, name);
      if (signal.aborted) throw new RepriseError("interrupted", "Stopped.", EXIT.failed);
      heard(attempt);
    }
  } finally {
    await agent.close?.();
    await stage.close();
  }
}
