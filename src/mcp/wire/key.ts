import { asString, canonicalJson, isObject, type Json, type JsonObject, without } from "../../base/json/json.ts";
import { bodyOf, type Message } from "./message.ts";
import { isHandshake } from "./protocol.ts";

/** What a request asks, apart from who asks and how. */
export interface Ask {
  server: string;
  method: string;
  /** Empty unless the method is `tools/call`. */
  tool: string;
  params: JsonObject;
  /** Server, method and canonical params. Two requests with one key are the same request. */
  key: string;
  /** The request that it was read from, if any. */
  message?: Message;
}

export function askOf(server: string, method: string, params: JsonObject, message?: Message): Ask {
  const tool = method === "tools/call" ? (asString(params.name) ?? "") : "";
  const keyed = isHandshake(method) ? {} : without(params, "_meta");
  return { server, method, tool, params, key: `${server}\n${method}\n${keyText(keyed)}`, message };
}

/** Like canonical JSON, but a string is counted instead of escaped, which is several times faster. Part of the file format. */
function keyText(value: Json | undefined): string {
  if (typeof value === "string") return `"${value.length}:${value}`;
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += `${keyText(item)},`;
    return `[${text}]`;
  }
  if (!isObject(value)) return canonicalJson(value);
  for (const name of Object.keys(value).sort())
    if (value[name] !== undefined) text += `${keyText(name)}${keyText(value[name])},`;
  return `{${text}}`;
}

/** Whether a request has the very method and bytes of params that an ask was read from. */
export function isSpelledLike({ method, bytes, body }: Message, { message: other }: Ask): boolean {
  if (!body || !other?.body || method !== other.method) return false;
  return bytes.compare(other.bytes, other.body.start, other.body.end, body.start, body.end) === 0;
}

export function askOfMessage(server: string, message: Message): Ask {
  const params = bodyOf(message);
  if (isObject(params) || params === null || !message.body) {
    return askOf(server, message.method, isObject(params) ? params : {}, message);
  }
  // Positional or malformed params are nothing that MCP defines, but they must still keep two requests apart.
  const written = message.bytes.toString("utf8", message.body.start, message.body.end);
  return askOf(server, message.method, { "": params ?? written });
}
