import { z } from "zod";
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import { ERROR } from "../../mcp/wire/protocol.ts";
import { filledText, jsonObject, list, optional, text } from "../../scoring/task/fields.ts";
import type { ImportedCall, ImportedServer, ImportedTake } from "./imported-take.ts";
import { conform, type SuiteBuilder } from "./suite-builder.ts";
import { BadRow, type RowPosition, type Summary } from "./summary.ts";

/** A time with no zone is UTC. Reading it as local would make an import depend on the machine. */
const time = optional(text).transform((written = "") => {
  const parsed = Date.parse(/[T ][\d:.]+$/.test(written) ? `${written}Z` : written);
  return Number.isSafeInteger(parsed * 1000) ? parsed : undefined;
});

const stepSchema = z.object({
  kind: z.enum(["list_tools", "call_tool_agent", "call_tool_server_internal"]),
  server_id: filledText,
  tool_name: optional(text),
  arguments: optional(jsonObject),
  result: optional(jsonObject),
  result_truncated: optional(z.boolean()),
  status: optional(z.enum(["success", "error", "timeout"])),
  error: optional(jsonObject),
  started_at: time,
  ended_at: time,
});

const toolSchema = z.object({
  name: filledText,
  description: optional(text),
  input_schema: optional(jsonObject),
  output_schema: optional(jsonObject),
});

const serverSchema = z.object({
  server_id: filledText,
  transport: optional(text),
  endpoint: optional(text),
  server_name: optional(text),
  server_version: optional(text),
  protocol_version: optional(text),
  capabilities: optional(jsonObject),
});

const traceSchema = z.object({
  trace_id: filledText,
  goal: optional(text),
  seed_metadata: optional(jsonObject),
  servers: list(serverSchema),
  tool_specs: optional(z.record(z.string(), z.array(toolSchema))),
  steps: z.array(stepSchema),
  started_at: time,
  ended_at: time,
});

/** A DynamicMCPBench trace as a take. `meta.dmcp` keeps what `export dmcp` needs to write it again. */
export function takeOfTrace(place: RowPosition, row: JsonObject, suite: SuiteBuilder): ImportedTake {
  const trace = conform(place, row, traceSchema);
  const agents = trace.steps.filter(({ kind }) => kind === "call_tool_agent");
  if (agents.some(({ tool_name }) => !tool_name)) throw new BadRow("one of its calls has no tool_name.");
  const internal = trace.steps.filter(({ kind }) => kind === "call_tool_server_internal");
  suite.summary.lose("Steps inside a server, which no agent made", internal.length);

  const servers = new Map<string, ImportedServer>();
  const origins = new Map<string, JsonObject>();
  for (const { server_id, transport, endpoint, ...server } of trace.servers) {
    const serverInfo = { name: server.server_name ?? server_id, version: server.server_version ?? "0" };
    const capabilities = wireCapabilities(server.capabilities);
    servers.set(suite.server(server_id), {
      handshake: { protocolVersion: server.protocol_version, capabilities, serverInfo },
    });
    origins.set(suite.server(server_id), { server_id, transport, endpoint });
  }
  for (const [id, specs] of Object.entries(trace.tool_specs ?? {})) {
    const tools = specs.map(({ name, description, input_schema = { type: "object" }, output_schema }) => {
      return { name, description, inputSchema: input_schema, outputSchema: output_schema };
    });
    servers.set(suite.server(id), { ...servers.get(suite.server(id)), tools });
  }
  const calls = agents.map((step) => ({
    server: suite.server(step.server_id),
    tool: step.tool_name ?? "",
    arguments: step.arguments ?? {},
    answer: answerOf(step, suite.summary),
    startedAt: step.started_at,
    endedAt: step.ended_at,
  }));

  const { exploration, ...seed } = trace.seed_metadata ?? {};
  const { final_message, messages, ...outcome } = asObject(exploration);
  suite.summary.lose("Traces' chat messages, other than the final one", Number(asArray(messages).length > 0));
  const { trace_id, goal, started_at: startedAt, ended_at: endedAt } = trace;
  const dmcp = {
    trace_id,
    goal,
    seed_metadata: { ...seed, exploration: outcome },
    servers: Object.fromEntries(origins),
  };
  return { name: trace_id, startedAt, endedAt, answer: asString(final_message), meta: { dmcp }, servers, calls };
}

function answerOf(step: z.output<typeof stepSchema>, summary: Summary): ImportedCall["answer"] {
  const { result, result_truncated, status, error } = step;
  // Replay would pass a cut result off as what the server said.
  if (result_truncated) summary.lose("Truncated results, left unanswered so that replay misses them");
  else if (status === "timeout") summary.lose("Calls that timed out, left unanswered");
  else if (result) return { result: { ...wireResult(result), ...(status === "error" && { isError: true }) } };
  else if (status === "error" || error) {
    const code = /^-?\d{1,9}$/.test(String(error?.code)) ? Number(error?.code) : ERROR.upstream;
    return { error: { code, message: asString(error?.message) ?? "The call failed." } };
  } else summary.lose("Calls with no result, left unanswered");
  return undefined;
}

/** The optional fields of the protocol's results and content blocks, which Python dumps as null. */
const OPTIONAL =
  /^(?:_?meta|annotations|structuredContent|isError|audience|priority|lastModified|mimeType|title|description|size|icons)$/;

/** One level only: a null deeper down is the server's own data. */
function undumped(value: JsonObject): JsonObject {
  const kept = Object.entries(value).filter(([name, item]) => item !== null || !OPTIONAL.test(name));
  return Object.fromEntries(kept.map(([name, item]) => [name === "meta" ? "_meta" : name, item]));
}

function wireResult(dump: JsonObject): JsonObject {
  const block = (item: Json): Json => {
    if (!isObject(item)) return item;
    const wire = undumped(item);
    for (const name of ["annotations", "resource"]) if (isObject(wire[name])) wire[name] = undumped(wire[name]);
    return wire;
  };
  return { ...undumped(dump), ...(Array.isArray(dump.content) && { content: dump.content.map(block) }) };
}

/** No capability of the protocol is ever null, but an experimental one is the server's own. */
function wireCapabilities(dump: JsonObject = { tools: {} }): JsonObject {
  const kept = Object.entries(dump).filter(([, item]) => item !== null);
  return Object.fromEntries(
    kept.map(([name, item]) => [name, isObject(item) && name !== "experimental" ? wireCapabilities(item) : item]),
  );
}
