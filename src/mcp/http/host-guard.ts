import type { IncomingMessage } from "node:http";

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i;
const AUTHORITY = /^(\[[\da-f:.]+\]|[^:/@[\]]+)(?::(\d+))?$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/**
 * Why a request must get 403, or undefined if it may pass. A web page can reach a loopback port under a name of its own
 * (DNS rebinding), or from its own origin. A server that is not on loopback has no known name, and needs a token too.
 */
export function foreignRequest(
  { headers: { host = "", origin } }: IncomingMessage,
  onLoopback = true,
): string | undefined {
  const [, name = "", port] = AUTHORITY.exec(host) ?? [];
  if (onLoopback ? !isLoopback(name) : !name) return "The Host header must name this machine: localhost or 127.0.0.1.";
  if (origin === undefined) return undefined;
  const [, from = "", fromPort] = AUTHORITY.exec(/^https?:\/\/(.*)$/i.exec(origin)?.[1] ?? "") ?? [];
  const same = from.toLowerCase() === name.toLowerCase() || (isLoopback(from) && isLoopback(name));
  return same && fromPort === port ? undefined : "Requests from a web page of another origin are refused.";
}
