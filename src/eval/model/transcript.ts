/** Tool traffic as a model is shown it. */

import {
  asArray,
  asObject,
  asString,
  type Json,
  type JsonObject,
  mapStrings,
  stringifyJson,
} from "../../base/json/json.ts";
import type { Exchange, TakeLog } from "../../cassette/records.ts";
import { isToolError } from "../../mcp/wire/protocol.ts";
import { isMiss } from "../../mcp/wire/served.ts";

type Answer = Partial<Pick<Exchange, "result" | "error">>;

/** Keeps both ends, since totals and errors tend to come last. */
export function shortened(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const [head, tail] = [text.slice(0, Math.ceil(limit * 0.8)), text.slice(text.length - Math.floor(limit * 0.2))];
  return Buffer.from(`${head}\n[${text.length - limit} characters left out]\n${tail}`).toString();
}

export function shortenedJson(value: Json, limit: number): Json {
  return mapStrings(value, (text) => shortened(text, limit));
}

export function hasFailed({ result }: Answer): boolean {
  return result === undefined || isToolError(result);
}

/** What a client shows its model of a tool's answer. */
export function answerText({ result, error }: Answer): string {
  if (error !== undefined) return asString(asObject(error).message) ?? stringifyJson(error);
  if (result === undefined) return "(no answer)";
  const { content, structuredContent } = asObject(result);
  const text = asArray(content).map(asObject).map(blockText).join("\n");
  return text || (structuredContent === undefined ? "" : stringifyJson(structuredContent));
}

function blockText({ type, text, resource, uri, mimeType }: JsonObject): string {
  const embedded = asObject(resource);
  const about = asString(uri ?? embedded.uri ?? mimeType);
  return asString(text ?? embedded.text) ?? `[${asString(type) ?? "content"}${about ? `: ${about}` : ""}]`;
}

export function agentCalls(log: TakeLog): Exchange[] {
  return log.exchanges.filter(({ method, probe }) => method === "tools/call" && !probe);
}

/** Calls with their answers, sharing about `budget` characters between them. */
export function transcriptOf(calls: readonly Exchange[], budget = 120_000): JsonObject[] {
  const share = Math.max(200, Math.min(6000, Math.floor(budget / (2 * calls.length))));
  return calls.map((call) => ({
    seq: call.seq,
    server: call.server,
    tool: call.tool,
    arguments: shortenedJson(call.arguments, share),
    status: isMiss(call.served) ? "not recorded" : hasFailed(call) ? "error" : "success",
    result: shortened(answerText(call), share),
  }));
}

export interface ListedTool {
  server: string;
  tool: string;
  /** Its entry in `tools/list`. */
  definition: JsonObject;
}

/** Each tool that the takes' servers listed, once. */
export function listedTools(logs: readonly TakeLog[]): ListedTool[] {
  const lists = logs.flatMap(({ exchanges }) => exchanges.filter(({ method }) => method === "tools/list"));
  const tools = lists.flatMap(({ server, result }) =>
    asArray(asObject(result).tools).map((item) => ({
      server,
      tool: asString(asObject(item).name) ?? "",
      definition: asObject(item),
    })),
  );
  return [...new Map(tools.map((listed) => [`${listed.server}.${listed.tool}`, listed])).values()];
}

/** A tool in brief, for a model that talks about it and does not call it. */
export function toolSummary({ server, tool, definition }: ListedTool): JsonObject {
  return {
    server_id: server,
    tool_name: tool,
    description: shortened(asString(definition.description) ?? "", 400),
    arguments: Object.keys(asObject(asObject(definition.inputSchema).properties)),
  };
}
