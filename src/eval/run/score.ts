import type { TakeLog } from "../../cassette/records.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { isGap } from "../../mcp/wire/served.ts";
import { type CheckOptions, check } from "../../scoring/check/check.ts";
import type { Verdict } from "../../scoring/check/verdict.ts";
import { chainLengthOf, serversOf, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { rulesOfTake } from "../../suite/tasks/check-log.ts";
import type { Attempt } from "./run-format.ts";

export type TaskFacts = Pick<Attempt, "task_id" | "category" | "chain_length" | "servers">;

/** The part of an attempt's record that follows from its take and its task. */
export type Score = Verdict & TaskFacts & Pick<Attempt, "calls" | "faithful_calls">;

export function factsOf(task: TaskSpec): TaskFacts {
  return {
    task_id: task.task_id,
    category: task.category,
    chain_length: chainLengthOf(task),
    servers: serversOf(task),
  };
}

/** The rules default to those that the take was served under. */
export function scoreTake(log: TakeLog, task: TaskSpec, options: CheckOptions = {}): Score {
  const verdict = check(log, task, { ...options, rules: options.rules ?? rulesOfTake(log.take) });
  const calls = log.exchanges.filter(({ method, probe }) => isCall(method) && !probe);
  return {
    ...verdict,
    ...factsOf(task),
    calls: calls.length,
    faithful_calls: calls.filter(({ served }) => !isGap(served)).length,
  };
}
