import { existsSync } from "node:fs";
import { fieldName } from "../../base/document/entry.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { rulesOf, writtenRules } from "../../suite/config/config-rules.ts";
import { loadSuite } from "../../suite/suite.ts";
import { readTasks } from "../../suite/tasks/load-tasks.ts";
import type { Finding } from "./finding.ts";
import { Inventory } from "./inventory.ts";
import { lintTask } from "./lint-task.ts";
import { unusedRules } from "./unused-rules.ts";

/** A line of `lint --json`. */
export interface SuiteFinding extends Omit<Finding, "path"> {
  task_id: string;
  file: string;
  line: number;
  field: string;
}

export async function lintSuite(dir: string): Promise<{ tasks: number; findings: SuiteFinding[]; remarks: string[] }> {
  const { paths, config, tasks } = await loadSuite(dir);
  if (tasks.length === 0)
    throw new RepriseError("no-tasks", `${dir} has no task yet. "reprise distill --suite" adds one.`);
  const cassette = existsSync(paths.cassette) ? CassetteReader.open(paths.cassette) : undefined;
  const options = { cassette, rules: writtenRules(config) && rulesOf(config), servers: Object.keys(config.servers) };
  try {
    // What is said of the tools is said once, not for every task.
    const told = new Set<string>();
    const isNew = ({ code, message }: Finding): boolean =>
      code !== "unknown-class" || told.size < told.add(message).size;
    const findings = readTasks(paths.tasks).flatMap(({ task, entry }) =>
      lintTask(task, options)
        .filter(isNew)
        .map(({ path, level, code, message }) => {
          return {
            task_id: task.task_id,
            level,
            code,
            message,
            file: entry.file,
            line: entry.lineOf(path),
            field: fieldName(path),
          };
        }),
    );
    const remarks = cassette && options.rules ? unusedRules(options.rules, Inventory.of(cassette)) : [];
    return { tasks: tasks.length, findings, remarks };
  } finally {
    cassette?.close();
  }
}
