import type { JsonObject } from "../../base/json/json.ts";
import type { TakeLog } from "../../cassette/records.ts";
import { promptOf } from "../../eval/harness/prompt.ts";
import { isToolError } from "../../mcp/wire/protocol.ts";
import { chainLengthOf, serversOf, type TaskSpec } from "../../scoring/task/task-spec.ts";
import type { ServerConfig } from "../../suite/config/config.ts";
import { dateOf, toolCallsOf, traceIdOf, transportOf, uuidFor } from "./dmcp-trace.ts";

/** A narrowed task with the fields that their loader requires, and no others. `log` is its reference take. */
export function specOf(task: TaskSpec, log: TakeLog | undefined): object {
  const { task_id, dynamism, checkpoints, minefields, ordering, notes, distiller_version, complexity } = task;
  const servers_used = serversOf(task);
  const calls = log ? toolCallsOf(log) : [];
  const id = uuidFor("task", task_id);
  const stated = Object.entries(complexity ?? {}).filter(([, value]) => value !== undefined);
  return {
    task_id: id,
    schema_version: "0.2.0",
    distiller_version,
    source_trace_id: log ? traceIdOf(log.take) : uuidFor("trace", task.source_trace_id ?? task_id),
    prompt: promptOf(task),
    dynamism,
    servers_used,
    complexity: {
      trace_depth: calls.length || chainLengthOf(task),
      distinct_servers: servers_used.length,
      cross_server: servers_used.length > 1,
      runtime_branching: false,
      state_coupling: ordering.length > 0,
      recovery_required: calls.some(({ result, error }) => error !== undefined || isToolError(result)),
      ...Object.fromEntries(stated),
    },
    checkpoints,
    minefields,
    ordering,
    notes,
    provenance: { ...task.provenance, ...(id !== task_id && { reprise_task_id: task_id }) },
    created_at: dateOf(Date.parse(task.created_at ?? "") || (log?.take.startedAt ?? 0)),
  };
}

/** Their loader takes a variable's value from the environment under the same name, and expands nothing else. */
export function manifestEntryOf(server_id: string, server: ServerConfig, onlyRead: boolean): JsonObject {
  const { command, args, url, headers, tags, description } = server;
  const variables = Object.entries(server.env ?? {});
  const requires_env = variables.filter(([, value]) => value.includes("${env:")).map(([name]) => name);
  const env = Object.fromEntries(variables.filter(([name]) => !requires_env.includes(name)));
  const reach = url === undefined ? { command, args, env, requires_env } : { endpoint: url, headers };
  const kind = { dynamism: onlyRead ? "live_read" : "stateful_write", sandbox: !onlyRead };
  return { server_id, transport: transportOf(server), ...kind, description, tags, ...reach };
}
