import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileError } from "../../base/files/file-error.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { parseTasks, requireDistinctIds, type WrittenTask } from "../../scoring/task/task-text.ts";

const TASK_FILE = /\.(?:ya?ml|json[cl]?|ndjson)$/i;

/** The tasks of a file, of a folder and those below it, or of a suite. Throws if there is none. */
export function loadTasks(path: string): TaskSpec[] {
  const tasks = readTasks(path).map(({ task }) => task);
  if (tasks.length > 0) return tasks;
  const next = 'Tasks are .yaml, .yml, .json or .jsonl files; "reprise distill" writes one.';
  throw new RepriseError("no-tasks", `${path} holds no task. ${next}`);
}

/** Like `loadTasks`, with where each task stands, and none is no fault. */
export function readTasks(path: string): WrittenTask[] {
  const tasks = taskFiles(path).flatMap((file) => parseTasks(file, readBytes(file)));
  requireDistinctIds(tasks);
  return tasks;
}

function taskFiles(path: string): string[] {
  try {
    if (!statSync(path).isDirectory()) return [path];
    const names = readdirSync(path);
    if (!names.includes("reprise.yaml") && !names.includes("suite.cassette")) return filesBelow(path, new Set());
    return names.includes("tasks") ? filesBelow(join(path, "tasks"), new Set()) : [];
  } catch (error) {
    throw fileError("read", (error as NodeJS.ErrnoException).path ?? path, error);
  }
}

/** Hidden files are left out, which covers editors' lock files and macOS's `._` companions. */
function filesBelow(folder: string, visited: Set<string>): string[] {
  const real = realpathSync(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  return readdirSync(folder)
    .filter((name) => !/^(?:\.|~\$)/.test(name))
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      if (statSync(path).isDirectory()) return filesBelow(path, visited);
      return TASK_FILE.test(name) ? [path] : [];
    });
}
