/** The headers in which a modern request repeats parts of its body, for gateways to route on. */
import {
  asArray,
  asObject,
  asString,
  isNumber,
  type Json,
  type JsonObject,
  stringifyJson,
} from "../../base/json/json.ts";
import { bodyOf, type Message } from "../wire/message.ts";
import { META, metaOf } from "../wire/protocol.ts";

export const SESSION_HEADER = "mcp-session-id";
export const VERSION_HEADER = "mcp-protocol-version";
export const PARAM_PREFIX = "mcp-param-";

const WRAPPED = /^=\?base64\?(.*)\?=$/;
const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;
const PLAIN = /^[!-~](?:[ -~]*[!-~])?$/;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

export function encodeHeader(text: string): string {
  return PLAIN.test(text) && !WRAPPED.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

/** Undefined if the wrapper holds no valid Base64. */
export function decodeHeader(value: string): string | undefined {
  const wrapped = WRAPPED.exec(value)?.[1];
  if (wrapped === undefined) return value;
  return BASE64.test(wrapped) ? Buffer.from(wrapped, "base64").toString() : undefined;
}

type Mirror = [header: string, path: string[]];

/** Works out a request's headers. It learns from the tool lists that pass which arguments are mirrored. */
export class McpHeaders {
  readonly #mirrors = new Map<string, Mirror[]>();

  learn(list: Message): void {
    if (this.#mirrors.size === 0 && !list.bytes.includes("x-mcp-header")) return;
    for (const { name, inputSchema } of asArray(asObject(bodyOf(list)).tools).map(asObject)) {
      const mirrors = [...mirrorsIn(inputSchema, [])];
      if (mirrors.length > 0) this.#mirrors.set(String(name), mirrors);
      else this.#mirrors.delete(String(name));
    }
  }

  /** By lower-case name, and not yet encoded. */
  of(method: string, params: JsonObject): [name: string, value: string][] {
    const headers: [string, string | undefined][] = [
      [VERSION_HEADER, asString(metaOf(params)[META.version])],
      ["mcp-method", method],
      ["mcp-name", asString(nameOf(method, params))],
    ];
    for (const [header, path] of (method === "tools/call" && this.#mirrors.get(String(params.name))) || []) {
      const value = path.reduce((found, key) => asObject(found)[key], params.arguments);
      headers.push([header, isNumber(value) || typeof value === "boolean" ? stringifyJson(value) : asString(value)]);
    }
    return headers.filter((header): header is [string, string] => header[1] !== undefined);
  }
}

function nameOf(method: string, params: JsonObject): Json | undefined {
  if (method === "tools/call" || method === "prompts/get") return params.name;
  if (method === "resources/read") return params.uri;
  return method.startsWith("tasks/") ? params.taskId : undefined;
}

function* mirrorsIn(schema: Json | undefined, path: string[]): Generator<Mirror> {
  for (const [key, property] of Object.entries(asObject(asObject(schema).properties))) {
    const name = asString(asObject(property)["x-mcp-header"]);
    if (name && TOKEN.test(name)) yield [PARAM_PREFIX + name.toLowerCase(), [...path, key]];
    yield* mirrorsIn(property, [...path, key]);
  }
}
