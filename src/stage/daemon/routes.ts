import { HttpError } from "../../mcp/http/http-error.ts";

export type Route =
  | { kind: "health" | "open" }
  | { kind: "end"; take: string }
  /** `key` is that of a private take. `/mcp` and `/sse` without a server are the all-servers endpoint. */
  | { kind: "mcp" | "sse"; key: string | undefined; server: string | undefined }
  | { kind: "unknown" };

const FACE = /^(?:\/t\/([^/]+))?\/(mcp|sse)(?:\/([^/]+))?\/?$/;
const END = /^\/takes\/([^/]+)\/end$/;

export const ROUTES = "/mcp, /mcp/SERVER, /sse/SERVER, /takes, /takes/TAKE/end and /health";

export function routeOf(url: string): Route {
  const [path = ""] = url.split("?", 1);
  const [, key, face, server] = FACE.exec(path) ?? [];
  if (face) return { kind: face === "mcp" ? "mcp" : "sse", key, server: server && unescaped(server) };
  if (path === "/health") return { kind: "health" };
  if (path === "/takes") return { kind: "open" };
  const take = END.exec(path)?.[1];
  return take ? { kind: "end", take: unescaped(take) } : { kind: "unknown" };
}

function unescaped(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new HttpError(400, "The path holds a % that starts no valid escape.");
  }
}
