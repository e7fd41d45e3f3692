import { didYouMean } from "../../base/document/likely.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { escapeRegExp } from "../../mcp/secrets/gate.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";

/** A task must match one value of each list that is given. `*` stands for any text. */
export interface Filters {
  task?: readonly string[];
  tag?: readonly string[];
  category?: readonly string[];
}

const VALUES: Record<keyof Filters, (task: TaskSpec) => readonly string[]> = {
  task: ({ task_id }) => [task_id],
  tag: ({ tags }) => tags,
  category: ({ category }) => (category === undefined ? [] : [category]),
};

/** A value that matches nothing is refused: a mistyped filter must not shrink a CI gate unnoticed. */
export function selectTasks(tasks: readonly TaskSpec[], filters: Filters): TaskSpec[] {
  let chosen = [...tasks];
  for (const [flag, valuesOf] of Object.entries(VALUES)) {
    const wanted = filters[flag as keyof Filters];
    if (!wanted?.length) continue;
    const known = [...new Set(tasks.flatMap(valuesOf))];
    const matching = new Set(
      wanted.flatMap((value) => {
        const pattern = new RegExp(`^${value.split("*").map(escapeRegExp).join(".*")}$`, "s");
        const found = known.filter((candidate) => pattern.test(candidate));
        if (found.length > 0) return found;
        throw new RepriseError("no-tasks", `No task matches --${flag} "${value}".${didYouMean(value, known)}`);
      }),
    );
    chosen = chosen.filter((task) => valuesOf(task).some((value) => matching.has(value)));
  }
  return chosen;
}
