import { createHash } from "node:crypto";
import { asArray, asObject, asString, canonicalJson, isObject, type JsonObject } from "../../base/json/json.ts";
import type { Exchange, Take, TakeLog } from "../../cassette/records.ts";
import { isHandshake, isToolError, META, metaOf, textOf } from "../../mcp/wire/protocol.ts";
import type { ServerConfig } from "../../suite/config/config.ts";

/** Their ids must be UUIDs. Any other name gives the same one each time. */
export function uuidFor(kind: "task" | "trace", name: string): string {
  if (/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(name)) return name;
  const hex = createHash("sha256").update(`${kind}\n${name}`).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

export function traceIdOf({ name, meta }: Take): string {
  return uuidFor("trace", asString(asObject(meta.dmcp).trace_id) ?? name);
}

export function transportOf({ url, transport }: ServerConfig = {}): string {
  return url === undefined ? "stdio" : transport === "sse" ? "sse" : "streamable_http";
}

export function dateOf(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

export function toolCallsOf({ exchanges }: TakeLog): Exchange[] {
  return exchanges.filter(({ method, probe }) => method === "tools/call" && !probe);
}

export function toolsOf({ exchanges }: TakeLog, server: string): JsonObject[] {
  const lists = exchanges.filter((exchange) => exchange.server === server && exchange.method === "tools/list");
  const tools = lists.flatMap(({ result }) => asArray(asObject(result).tools).map(asObject));
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}

export interface TraceContext {
  goal: string | undefined;
  servers: Readonly<Record<string, ServerConfig>>;
  /** A server's name in their files. */
  idOf(server: string): string;
}

export function traceOf(log: TakeLog, { goal, servers, idOf }: TraceContext): JsonObject {
  const { take } = log;
  const kept = asObject(take.meta.dmcp);
  const seed = asObject(kept.seed_metadata);
  const names = [...new Set(log.connections.map(({ server }) => server))];
  const fingerprint = (server: string): JsonObject => {
    const hello = asObject(
      log.exchanges.find((one) => one.server === server && isHandshake(one.method) && one.result)?.result,
    );
    const { name, version } = asObject(hello.serverInfo ?? metaOf(hello)[META.serverInfo]);
    const { transport = transportOf(servers[server]), endpoint } = asObject(asObject(kept.servers)[server]);
    const tools = toolsOf(log, server).map((tool) => String(tool.name));
    return {
      server_id: idOf(server),
      transport,
      endpoint: endpoint ?? servers[server]?.url ?? servers[server]?.command ?? server,
      server_name: name ?? null,
      server_version: version ?? null,
      protocol_version: hello.protocolVersion ?? null,
      capabilities: hello.capabilities ?? null,
      tool_count: tools.length,
      tool_surface_hash: createHash("sha256").update(tools.sort().join("\n")).digest("hex").slice(0, 16),
      observed_at: dateOf(take.startedAt),
    };
  };
  const specs = (server: string): JsonObject[] =>
    toolsOf(log, server).map(({ name, description = null, inputSchema = null, outputSchema = null }) => {
      return { name, description, input_schema: inputSchema, output_schema: outputSchema };
    });
  return {
    trace_id: traceIdOf(take),
    schema_version: "0.1.0",
    goal: kept.goal ?? goal ?? null,
    seed_metadata: { ...seed, exploration: { ...asObject(seed.exploration), final_message: take.answer ?? null } },
    servers: names.map(fingerprint),
    tool_specs: Object.fromEntries(names.map((server) => [idOf(server), specs(server)])),
    steps: toolCallsOf(log).map((call, index) => stepOf(call, index, idOf(call.server))),
    started_at: dateOf(take.startedAt),
    ended_at: take.endedAt === undefined ? null : dateOf(take.endedAt),
  };
}

function stepOf(
  { tool, arguments: args, result, error, at, answeredAt }: Exchange,
  index: number,
  server: string,
): JsonObject {
  const { code, message } = asObject(error);
  const failure =
    error !== undefined
      ? { code: String(code), message: String(message) }
      : isToolError(result) && { code: null, message: textOf(result) };
  return {
    step_id: index,
    parent_step_id: null,
    kind: "call_tool_agent",
    server_id: server,
    tool_name: tool ?? null,
    arguments: args,
    arguments_canonical: canonicalJson(args),
    result: isObject(result) ? { ...result, _meta: undefined, meta: result._meta } : null,
    result_truncated: false,
    started_at: dateOf(at / 1000),
    ended_at: dateOf((answeredAt ?? at) / 1000),
    latency_ms: ((answeredAt ?? at) - at) / 1000,
    status: answeredAt === undefined ? "timeout" : failure ? "error" : "success",
    error: failure || null,
  };
}
