import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { HttpError } from "../../mcp/http/http-error.ts";

/** 192 random bits in letters and digits, so that no program takes one for a flag. */
export function newToken(): string {
  return randomBytes(24).toString("hex");
}

/** Throws 401 unless the request bears one of the tokens. */
export function requireToken({ headers }: IncomingMessage, ...tokens: (string | undefined)[]): void {
  const borne = Buffer.from(/^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "");
  if (tokens.some((token) => token?.length === borne.length && timingSafeEqual(Buffer.from(token), borne))) return;
  const message = 'This route needs "Authorization: Bearer TOKEN", with the token that serve printed.';
  throw new HttpError(401, message, { headers: { "www-authenticate": 'Bearer realm="reprise"' } });
}
