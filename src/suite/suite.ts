import { existsSync, statSync } from "node:fs";
import { RepriseError } from "../base/reprise-error.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import { type Config, defineConfig, loadConfig } from "./config/config.ts";
import { type SuitePaths, suitePaths } from "./config/suite-paths.ts";
import { readTasks } from "./tasks/load-tasks.ts";

export { type SuitePaths, suitePaths };

export interface Suite {
  paths: SuitePaths;
  config: Config;
  /** None, in a suite that has only just been started. */
  tasks: TaskSpec[];
}

/** A suite that is only ever replayed needs no `reprise.yaml`. */
export async function loadSuite(dir: string): Promise<Suite> {
  const paths = suitePaths(dir);
  const isFolder = statSync(dir, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder || ![paths.config, paths.tasks, paths.cassette].some((path) => existsSync(path))) {
    const found = isFolder ? "it has no reprise.yaml, tasks/ or suite.cassette" : "there is no such folder";
    throw new RepriseError("not-a-suite", `${dir} is not a suite: ${found}. "reprise init" starts one.`);
  }
  const config = existsSync(paths.config)
    ? await loadConfig(paths.config)
    : { ...defineConfig({}, dir), path: paths.config };
  return { paths, config, tasks: tasksIn(dir) };
}

/** The tasks of the suite in a folder. None if it is no suite. */
export function tasksIn(dir: string): TaskSpec[] {
  const { tasks } = suitePaths(dir);
  return existsSync(tasks) ? readTasks(tasks).map(({ task }) => task) : [];
}
