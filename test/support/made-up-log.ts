import type { TakeLog } from "../../src/cassette/records.ts";

/** A call to `SERVER.TOOL` and its answer. Text that starts with `!` is a tool's error. */
export function call(name: string, args = {}, text = "ok", more = {}) {
  const [server, tool] = name.split(".");
  const result = { content: [{ type: "text", text }], ...(text.startsWith("!") && { isError: true }) };
  return { server, method: "tools/call", tool, arguments: args, result, served: "live", ...more };
}

export const missed = (name: string, args = {}, text = "!No answer was recorded.") =>
  call(name, args, text, { served: "miss" });

export const listing = (server: string, tools) => ({
  server,
  method: "tools/list",
  arguments: {},
  result: { tools },
  served: "live",
});

/** A take as the checker is given it. */
export function madeUpLog(exchanges, { events = [], ...take } = {}): TakeLog {
  return {
    take: { id: 1, name: "take-1", world: "w", origin: "record", startedAt: 1_750_000_000_000, meta: {}, ...take },
    connections: [],
    events,
    exchanges: exchanges.map((exchange, index) => {
      return { id: 2 * index + 1, seq: index + 1, answerId: 2 * index + 2, note: {}, probe: false, ...exchange };
    }),
  };
}

export function effect(id: string, name: string, arg_predicate?, more = {}) {
  const [server_id, tool_name] = name.split(".");
  return {
    checkpoint_id: id,
    kind: "tool_effect",
    equivalence_set: [{ server_id, tool_name }],
    arg_predicate,
    ...more,
  };
}

export const value = (id: string, predicate, scope?) => ({
  checkpoint_id: id,
  kind: "value_produced",
  predicate,
  scope,
});
