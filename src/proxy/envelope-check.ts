import { isObject, type JsonObject } from "../wire/json.ts";
import { errorBytes } from "../wire/message.ts";
import { ERROR, META, MODERN_VERSION, metaOf } from "../wire/protocol.ts";

const LEGACY_ONLY = /^(?:initialize|ping|logging\/setLevel|resources\/(?:un)?subscribe)$/;

/** The error that any modern server gives for a bad envelope. Keys leave the envelope out, so this comes before them. */
export function envelopeError(id: string, method: string, params: JsonObject): Buffer | undefined {
  const meta = metaOf(params);
  const version = meta[META.version];
  if (version === undefined && method !== "server/discover") return undefined;
  if (typeof version !== "string" || !isObject(meta[META.capabilities])) {
    return errorBytes(id, ERROR.invalidParams, `params._meta needs "${META.version}" and "${META.capabilities}".`);
  }
  if (version !== MODERN_VERSION) {
    const data = { supported: [MODERN_VERSION], requested: version };
    return errorBytes(id, ERROR.unsupportedVersion, `Unsupported protocol version: ${version}`, data);
  }
  return LEGACY_ONLY.test(method) ? errorBytes(id, ERROR.unknownMethod, "Method not found") : undefined;
}
