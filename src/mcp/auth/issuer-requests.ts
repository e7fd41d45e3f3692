import { OAuthError } from "@modelcontextprotocol/client";
import { messageOf, RepriseError } from "../../base/reprise-error.ts";
import { isLoopback } from "../http/host-guard.ts";
import { outboundFetch, USER_AGENT } from "../http/outbound.ts";
import { Gate } from "../secrets/gate.ts";

const TIMEOUT_MS = 30_000;

/** OAuth 2.1 allows plain HTTP on loopback only. */
export function requireSecure(url: string | URL): void {
  const { protocol, hostname, origin } = new URL(url);
  if (protocol === "https:" || (protocol === "http:" && isLoopback(hostname))) return;
  const shown = origin === "null" ? `a ${protocol} address` : origin;
  throw new RepriseError("insecure-login", `A login needs https, except on this machine, but it leads to ${shown}.`);
}

export function secureFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  requireSecure(url);
  const headers = new Headers(init?.headers);
  headers.set("user-agent", USER_AGENT);
  return outboundFetch(url, { ...init, headers: [...headers], signal: AbortSignal.timeout(TIMEOUT_MS) });
}

/** Why an OAuth request failed. An issuer's reply may quote what it was sent, so those values are taken out. */
export function causeOf(error: unknown, sent: readonly (string | undefined)[] = []): string {
  const code = error instanceof OAuthError ? error.code : "";
  const cause = error instanceof Error && error.cause ? messageOf(error.cause) : "";
  const gate = new Gate({ secrets: sent.map((value = "") => ({ name: "credential", value })) });
  const text = [code, messageOf(error), cause].filter(Boolean).join(": ");
  return gate.passText(text).replace(/\s+/g, " ").slice(0, 300).replace(/\.$/, "");
}
