import type { ArgPredicate } from "../../scoring/task/predicates.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { Finding } from "./finding.ts";

/** A place where a task names a tool, a predicate on arguments, or both. */
export interface ToolUse {
  path: Finding["path"];
  tool: { server_id: string; tool_name: string } | undefined;
  predicate?: ArgPredicate;
}

export function* toolUses(task: TaskSpec): Generator<ToolUse> {
  for (const [index, checkpoint] of task.checkpoints.entries()) {
    if (checkpoint.kind === "tool_effect") {
      for (const [place, tool] of checkpoint.equivalence_set.entries()) {
        yield {
          path: ["checkpoints", index, "equivalence_set", place],
          tool,
          predicate: tool.arg_predicate ?? checkpoint.arg_predicate,
        };
        if (!checkpoint.final_for) continue;
        const must_include = Object.fromEntries(checkpoint.final_for.map((name) => [name, null]));
        yield { path: ["checkpoints", index, "final_for"], tool, predicate: { must_include } };
      }
    } else if (checkpoint.kind === "state_condition") {
      const { server_id, tool_name } = checkpoint.probe;
      if (server_id && tool_name) yield { path: ["checkpoints", index, "probe"], tool: { server_id, tool_name } };
    }
  }
  for (const [index, { forbidden_tool: tool, forbidden_arg_predicate: predicate }] of task.minefields.entries()) {
    yield { path: ["minefields", index], tool, predicate };
  }
  for (const [index, { server_id, tool_name }] of task.faults.entries()) {
    if (server_id && tool_name) yield { path: ["faults", index], tool: { server_id, tool_name } };
  }
}
