import { asArray, asObject, asString, type Json, type JsonObject } from "../../base/json/json.ts";

/** Legacy revisions open with `initialize`; the modern one is stateless and says who asks in each request. */
export type Era = "legacy" | "modern";

export const MODERN_VERSION = "2026-07-28";
export const LATEST_LEGACY_VERSION = "2025-11-25";
export const LEGACY_VERSIONS: readonly string[] = ["2024-11-05", "2025-03-26", "2025-06-18", LATEST_LEGACY_VERSION];

export const META = {
  version: "io.modelcontextprotocol/protocolVersion",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  logLevel: "io.modelcontextprotocol/logLevel",
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
} as const;

export const ERROR = {
  parse: -32700,
  invalidRequest: -32600,
  unknownMethod: -32601,
  invalidParams: -32602,
  legacyResourceNotFound: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  // Reprise's own, outside the range that the protocol reserves.
  miss: -31001,
  upstream: -31002,
  refused: -31003,
} as const;

/** The requests that do an agent's work. All others are housekeeping, which affects no verdict. */
export function isCall(method: string): boolean {
  return method === "tools/call" || method === "resources/read" || method === "prompts/get";
}

/** The field of each list's result that holds its items. */
export const LISTS: ReadonlyMap<string, string> = new Map([
  ["tools/list", "tools"],
  ["prompts/list", "prompts"],
  ["resources/list", "resources"],
  ["resources/templates/list", "resourceTemplates"],
]);

export function isHandshake(method: string): boolean {
  return method === "initialize" || method === "server/discover";
}

/** The capability that a client must declare before a server may send it each request. */
export const CAPABILITY_FOR: ReadonlyMap<string, string> = new Map([
  ["sampling/createMessage", "sampling"],
  ["elicitation/create", "elicitation"],
  ["roots/list", "roots"],
]);

export function metaOf(body: Json | undefined): JsonObject {
  return asObject(asObject(body)._meta);
}

export function eraOf(params: JsonObject): Era {
  return metaOf(params)[META.version] === undefined ? "legacy" : "modern";
}

/** A modern server's answer that asks for input and so opens another round of the same call. */
export function needsInput(result: Json | undefined): boolean {
  return asObject(result).resultType === "input_required";
}

export function isToolError(result: Json | undefined): boolean {
  return asObject(result).isError === true;
}

/** The one form of failure that every client shows its model. */
export function toolError(text: string): JsonObject {
  return { content: [{ type: "text", text }], isError: true };
}

/** A tool result's text blocks, joined by newlines. */
export function textOf(result: Json | undefined): string {
  return asArray(asObject(result).content)
    .flatMap((block) => asString(asObject(block).text) ?? [])
    .join("\n");
}
