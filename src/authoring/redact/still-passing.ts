import { readBytes } from "../../base/files/read-bytes.ts";
import { codeOf } from "../../base/reprise-error.ts";
import { readCassette } from "../../cassette/cassette-reader.ts";
import { check } from "../../scoring/check/check.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { parseTasks } from "../../scoring/task/task-text.ts";
import { referenceTakeOf } from "../../stage/reference-take.ts";
import { rulesOf } from "../../suite/config/config.ts";
import { readTasks } from "../../suite/tasks/load-tasks.ts";
import type { SuiteFile, SuiteFiles } from "./suite-files.ts";

/** The tasks whose reference take passes now, and would not with the staged files in place of the suite's. */
export function brokenTasks({ dir, tasks, config }: SuiteFiles, staged: ReadonlyMap<SuiteFile, string>): string[] {
  const cassette = [...staged].find(([{ name }]) => name === "suite.cassette");
  if (!cassette || tasks.length === 0) return [];
  const copies = new Map([...staged].map(([{ path }, copy]) => [path, copy]));
  const files = new Set(readTasks(dir).map(({ entry }) => entry.file));
  const rewritten = [...files].flatMap((file) => parseTasks(file, readBytes(copies.get(file) ?? file)));

  const passes = (path: string, specs: readonly TaskSpec[]): boolean[] =>
    readCassette(path, (reader) =>
      specs.map((task) => {
        try {
          const take = referenceTakeOf(reader, task);
          return take !== undefined && check(reader.takeLog(take), task, { rules: rulesOf(config) }).verdict === "pass";
        } catch (error) {
          if (codeOf(error) === "take-missing") return false;
          throw error;
        }
      }),
    );
  const before = passes(cassette[0].path, tasks);
  const after = passes(
    cassette[1],
    rewritten.map(({ task }) => task),
  );
  return rewritten.flatMap(({ task }, index) => (before[index] && !after[index] ? [task.task_id] : []));
}
