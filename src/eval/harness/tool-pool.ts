import { RepriseError } from "../../base/reprise-error.ts";
import type { Exchange } from "../../cassette/records.ts";
import { isFault } from "../../mcp/wire/served.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { ToolSet } from "../../stage/tool-set.ts";
import { DEFAULT_DISTRACTORS, type Pool, type Strategy } from "./choices.ts";
import { chooseDistractors, type PoolTool } from "./distractors.ts";

export interface Exposure {
  pool: Pool;
  distractors?: number;
  strategy?: Strategy;
  seed: string;
}

export interface ExposedTools {
  /** Each as `SERVER.TOOL`. Undefined if none is hidden. */
  tools: string[] | undefined;
  /** The strategy found fewer distractors than were asked for. */
  short: boolean;
}

/** No pool reaches beyond the task's `enabled_tools`. `reference` holds the exchanges of its reference take. */
export function exposedTools(
  task: TaskSpec,
  { pool, distractors: count = DEFAULT_DISTRACTORS, strategy, seed }: Exposure,
  catalog: readonly PoolTool[],
  reference: readonly Exchange[],
): ExposedTools {
  const { task_id, enabled_tools } = task;
  const bare = enabled_tools?.find((tool) => !/^[^.]+\../s.test(tool));
  if (bare !== undefined) {
    throw new RepriseError(
      "task-invalid",
      `Task "${task_id}" has "${bare}" in enabled_tools. Write it as SERVER.TOOL or SERVER.*.`,
    );
  }
  if (pool === "full") return { tools: enabled_tools, short: false };
  const enabled = enabled_tools && new ToolSet(enabled_tools);
  const isEnabled = (id: string): boolean => enabled?.has(id) ?? true;
  const gold = new Set([...requiredTools(task, reference)].filter(isEnabled));
  if (gold.size === 0) {
    const message = `--pool ${pool} needs to know which tools task "${task_id}" requires, and it has no tool_effect and no recorded call. Use --pool full.`;
    throw new RepriseError("usage", message);
  }
  if (pool === "gold") return { tools: [...gold].sort(), short: false };
  const required = catalog.filter(({ id }) => gold.has(id));
  const others = catalog.filter(({ id }) => !gold.has(id) && isEnabled(id));
  const chosen = chooseDistractors(others, required, { count, strategy, seed: `${seed} ${task_id}` });
  return { tools: [...gold, ...chosen.map(({ id }) => id)].sort(), short: chosen.length < count };
}

/** Whether `enabled_tools` leaves out every tool that could meet one of its checkpoints. */
export function hidesWhatItNeeds({ enabled_tools, checkpoints }: TaskSpec): boolean {
  const enabled = enabled_tools && new ToolSet(enabled_tools);
  return (
    enabled !== undefined &&
    checkpoints.some(
      (checkpoint) =>
        checkpoint.kind === "tool_effect" &&
        !checkpoint.equivalence_set.some(({ server_id, tool_name }) => enabled.has(`${server_id}.${tool_name}`)),
    )
  );
}

/** The reference's calls count too, since a value that is asked for must come from some tool. */
function* requiredTools({ checkpoints }: TaskSpec, reference: Iterable<Exchange>): Generator<string> {
  for (const checkpoint of checkpoints) {
    if (checkpoint.kind !== "tool_effect") continue;
    for (const { server_id, tool_name } of checkpoint.equivalence_set) yield `${server_id}.${tool_name}`;
  }
  for (const { server, tool, probe, served } of reference) {
    if (tool !== undefined && !probe && !isFault(served)) yield `${server}.${tool}`;
  }
}
