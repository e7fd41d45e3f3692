import { asObject, type Json, type JsonObject, without } from "../../base/json/json.ts";
import { ERROR, type Era, LISTS, META, metaOf } from "./protocol.ts";

/** A result as a client of the given era expects it. */
export function resultFor(era: Era, method: string, result: Json | undefined): JsonObject {
  if (era === "modern") {
    const cacheable = LISTS.has(method) || method === "resources/read" || method === "server/discover";
    return { resultType: "complete", ...(cacheable && { ttlMs: 0, cacheScope: "private" }), ...asObject(result) };
  }
  const meta = without(metaOf(result), META.serverInfo);
  const plain = without(asObject(result), "resultType", "ttlMs", "cacheScope", "_meta");
  return Object.keys(meta).length > 0 ? { ...plain, _meta: meta } : plain;
}

/** The eras differ in one code: that of a resource which is not found. */
export function errorFor(era: Era, method: string, error: Json | undefined): JsonObject {
  const { code } = asObject(error);
  if (era === "modern" && code === ERROR.legacyResourceNotFound)
    return { ...asObject(error), code: ERROR.invalidParams };
  const notFound = era === "legacy" && method === "resources/read" && code === ERROR.invalidParams;
  return notFound ? { ...asObject(error), code: ERROR.legacyResourceNotFound } : asObject(error);
}
