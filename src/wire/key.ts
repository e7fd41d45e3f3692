import { asString, canonicalJson, isObject, type JsonObject, without } from "./json.ts";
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
}

export function askOf(server: string, method: string, params: JsonObject): Ask {
  const tool = method === "tools/call" ? (asString(params.name) ?? "") : "";
  const keyed = isHandshake(method) ? {} : without(params, "_meta");
  return { server, method, tool, params, key: `${server}\n${method}\n${canonicalJson(keyed)}` };
}

export function askOfMessage(server: string, message: Message): Ask {
  const params = bodyOf(message);
  if (isObject(params) || params === null || !message.body) {
    return askOf(server, message.method, isObject(params) ? params : {});
  }
  // Positional or malformed params are nothing that MCP defines, but they must still keep two requests apart.
  const written = message.bytes.toString("utf8", message.body.start, message.body.end);
  return askOf(server, message.method, { "": params ?? written });
}
