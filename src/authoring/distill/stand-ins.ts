import { asObject, asString } from "../../base/json/json.ts";
import { familyOf } from "../../mcp/tools/meaning.ts";
import { meets } from "../../scoring/check/tool-effect.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { Sources } from "./sources.ts";

/** A warning for each tool that could likely make a required change to a file, and that the task does not accept. */
export function standInWarnings(task: TaskSpec, sources: Sources): string[] {
  const { trace } = sources;
  return task.checkpoints.flatMap((checkpoint) => {
    if (checkpoint.kind !== "tool_effect") return [];
    const call = sources.calls.find((one) => meets(trace, checkpoint, one));
    const path = asString(call?.arguments.path);
    if (!call || path === undefined || !sources.hadRead(path, call)) return [];
    const accepted = checkpoint.equivalence_set.map(({ server_id, tool_name }) => trace.keyOf(server_id, tool_name));
    const others = [...(trace.definitions.get(call.server) ?? [])].filter(([tool, { annotations, inputSchema }]) => {
      const changesFiles = asObject(annotations).destructiveHint === true && familyOf(tool) === "writes";
      const takesPath = "path" in asObject(asObject(inputSchema).properties);
      return changesFiles && takesPath && !accepted.includes(trace.keyOf(call.server, tool));
    });
    return others.map(
      ([tool]) =>
        `A run that changes ${path} with ${call.server}.${tool} will not meet "${checkpoint.checkpoint_id}", since no take shows that. To accept it, record one that does and add it with --take.`,
    );
  });
}
