import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { taskFileName, taskYaml } from "../../scoring/task/task-text.ts";

/** Writes a task into a folder as a new YAML file, and returns its path. No file is overwritten. */
export function saveTask(folder: string, task: TaskSpec): string {
  mkdirSync(folder, { recursive: true });
  const name = taskFileName(task.task_id);
  let path = join(folder, name);
  for (let copy = 2; existsSync(path); copy++) path = join(folder, name.replace(/\.yaml$/, `-${copy}.yaml`));
  writeAtomically(path, taskYaml(task));
  return path;
}
