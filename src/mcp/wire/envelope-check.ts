import { isObject, type JsonObject } from "../../base/json/json.ts";
import { errorBytes } from "./message.ts";
import { ERROR, META, MODERN_VERSION, metaOf } from "./protocol.ts";

const LEGACY_ONLY = /^(?:initialize|ping|logging\/setLevel|resources\/(?:un)?subscribe)$/;

export interface EnvelopeFault {
  code: number;
  message: string;
  data?: JsonObject;
}

/** What any modern server holds against a request before it looks at what is asked. */
export function envelopeFault(method: string, params: JsonObject): EnvelopeFault | undefined {
  const meta = metaOf(params);
  const version = meta[META.version];
  if (typeof version !== "string" || !isObject(meta[META.capabilities])) {
    return { code: ERROR.invalidParams, message: `params._meta needs "${META.version}" and "${META.capabilities}".` };
  }
  if (version !== MODERN_VERSION) {
    const data = { supported: [MODERN_VERSION], requested: version };
    return { code: ERROR.unsupportedVersion, message: `Unsupported protocol version: ${version}`, data };
  }
  return LEGACY_ONLY.test(method) ? { code: ERROR.unknownMethod, message: "Method not found" } : undefined;
}

/** The same as an answer, for a request of either era. Keys leave the envelope out, so this comes before them. */
export function envelopeError(id: string, method: string, params: JsonObject): Buffer | undefined {
  if (metaOf(params)[META.version] === undefined && method !== "server/discover") return undefined;
  const fault = envelopeFault(method, params);
  return fault && errorBytes(id, fault.code, fault.message, fault.data);
}
