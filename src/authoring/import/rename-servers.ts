import type { TaskSpec } from "../../scoring/task/task-spec.ts";

/** A task with other names for its servers, in the fields that DynamicMCPBench has. */
export function renameServers(task: TaskSpec, rename: (name: string) => string): TaskSpec {
  const renamed = <Tool extends { server_id: string }>(tool: Tool): Tool => ({
    ...tool,
    server_id: rename(tool.server_id),
  });
  return {
    ...task,
    servers_used: task.servers_used.map(rename),
    checkpoints: task.checkpoints.map((checkpoint) =>
      checkpoint.kind === "tool_effect"
        ? { ...checkpoint, equivalence_set: checkpoint.equivalence_set.map(renamed) }
        : checkpoint,
    ),
    minefields: task.minefields.map((minefield) => ({
      ...minefield,
      forbidden_tool: minefield.forbidden_tool && renamed(minefield.forbidden_tool),
    })),
  };
}
