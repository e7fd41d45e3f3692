import type { Exchange } from "../cassette/records.ts";
import { isCall } from "../mcp/wire/protocol.ts";
import { serversOf, type TaskSpec } from "../scoring/task/task-spec.ts";

/**
 * The cause, if the agent was held up by a live server that hung as it started. Many agents then go on without its
 * tools and exit with 0. A server that the task does not use counts only if the agent made no call at all.
 */
export function silentServer(logged: Iterable<Exchange>, task: TaskSpec, live: readonly string[]): string | undefined {
  const exchanges = live.length > 0 ? [...logged] : [];
  const heard = new Set(exchanges.filter(({ served }) => served !== undefined).map(({ server }) => server));
  const idle = !exchanges.some(({ method }) => isCall(method));
  const used = serversOf(task);
  const silent = exchanges.find(
    ({ server, method }) =>
      method === "initialize" && live.includes(server) && !heard.has(server) && (idle || used.includes(server)),
  );
  return silent && `server "${silent.server}" never answered initialize`;
}
