import { asString } from "../base/json/json.ts";
import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { isCall } from "../mcp/wire/protocol.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import type { Comparison } from "./compare-take.ts";

export interface StaleTask {
  task: TaskSpec;
  /** The first of its reference's calls that no longer holds. */
  cause: Comparison;
}

/** The tasks whose reference take, or a take that has since refreshed it, made a call that has broken. */
export function staleTasks(
  cassette: CassetteReader,
  tasks: readonly TaskSpec[],
  comparisons: readonly Comparison[],
): StaleTask[] {
  const causes = new Map<string, Comparison>();
  for (const comparison of comparisons.filter(({ breaking, method }) => breaking && isCall(method))) {
    let name: string | undefined = comparison.take;
    for (; name !== undefined && !causes.has(name); name = asString(cassette.findTake(name)?.meta.refreshes)) {
      causes.set(name, comparison);
    }
  }
  return tasks.flatMap((task) => {
    const cause = causes.get(task.reference_take ?? "");
    return cause ? [{ task, cause }] : [];
  });
}
