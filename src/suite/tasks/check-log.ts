import { asObject, canonicalJson } from "../../base/json/json.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { isOriginal } from "../../cassette/origin.ts";
import type { Take } from "../../cassette/records.ts";
import { NO_RULES, type Rules } from "../../mcp/tools/rules.ts";
import { check } from "../../scoring/check/check.ts";
import type { Scoring, Verdict } from "../../scoring/check/verdict.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { rulesOf } from "../config/config-rules.ts";

export interface CheckLogOptions {
  /** The default is every take that an agent made. */
  takes?: Iterable<Take>;
  scoring?: Scoring;
  answer?: string;
}

/** Scores a log a take at a time. A take that was opened for a task is scored against that task only. */
export function* checkLog(
  log: CassetteReader,
  tasks: readonly TaskSpec[],
  options: CheckLogOptions = {},
): Generator<Verdict> {
  const { takes = agentTakes(log), scoring, answer } = options;
  const byId = new Map(tasks.map((task) => [task.task_id, [task]]));
  for (const take of takes) {
    const wanted = take.taskId === undefined ? tasks : byId.get(take.taskId);
    if (!wanted) continue;
    const [takeLog, rules] = [log.takeLog(take), rulesOfTake(take)];
    for (const task of wanted) yield check(takeLog, task, { scoring, answer, rules });
  }
}

/** Leaves out the takes that Reprise made by itself to fill a cassette. */
export function* agentTakes(log: CassetteReader): Generator<Take> {
  for (const take of log.takes()) if (isOriginal(take)) yield take;
}

let last: { text: string; rules: Rules } | undefined;

/** The rules that a take was made under. The takes of a run all have the same, so the last are kept. */
export function rulesOfTake({ meta }: Take): Rules {
  if (meta.rules === undefined) return NO_RULES;
  const text = canonicalJson(meta.rules);
  if (last?.text !== text) last = { text, rules: rulesOf(asObject(meta.rules)) };
  return last.rules;
}
