import { join } from "node:path";
import { isLocked } from "../../../base/files/is-locked.ts";
import type { LoadedRun } from "../../../eval/report/load-run.ts";
import type { LiveView } from "../api/api.ts";
import type { Sources } from "./sources.ts";

const SHOWN = 100;

/** It is read from the files each time, so a reload loses nothing and a replaced result shows once. */
export function liveView(sources: Sources, runs: readonly LoadedRun[]): LiveView {
  const newest = <Item extends { at: number }>(items: Item[]): Item[] =>
    items
      .sort((a, b) => a.at - b.at)
      .slice(-SHOWN)
      .reverse();
  const calls = sources.listed.flatMap(({ id }) => sources.cassette(id).latestCalls(SHOWN));
  // A recording run writes each call into its log and into the suite's cassette.
  const once = new Map(calls.map((one) => [`${one.at} ${one.call.server} ${one.call.name} ${one.call.summary}`, one]));
  return {
    running: runningAmong(runs),
    calls: newest([...once.values()]).map(({ call }) => call),
    verdicts: newest(runs.flatMap((run) => latestVerdicts(run, sources))).map(({ at: _at, ...verdict }) => verdict),
  };
}

export function runningAmong(runs: readonly LoadedRun[]): string[] {
  return runs
    .filter(({ parts }) => parts.some(({ folder }) => isLocked(join(folder, "run.lock"))))
    .map(({ results }) => results.agent);
}

function latestVerdicts(run: LoadedRun, sources: Sources): (LiveView["verdicts"][number] & { at: number })[] {
  const attempts = [...run.attempts.values()];
  return run.parts.flatMap((part) => {
    const own = attempts.filter(({ task_id }) => run.tasks.get(task_id)?.reader === part).slice(-SHOWN);
    const times = sources.logOf(part).read((log) => own.map(({ take }) => log.findTake(take)?.endedAt));
    return own.map(({ task_id: task, attempt, verdict: status }, index) => ({
      of: run.results.agent,
      task,
      attempt: `${attempt}`,
      status,
      at: times?.[index] ?? 0,
    }));
  });
}
