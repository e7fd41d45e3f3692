/** What every request that leaves this machine has in common: who sends it, and which proxy it takes. */
import type { Agent } from "node:http";
import { getProxyForUrl } from "proxy-from-env";
import type { Dispatcher } from "undici";
import { RepriseError } from "../../base/reprise-error.ts";
import { VERSION } from "../../base/version.ts";
import { isLoopback } from "./host-guard.ts";

/** Common firewalls answer 403 to a request without one. */
export const USER_AGENT: string = `reprise/${VERSION}`;

/** Idle sockets are dropped before the usual 5 s of servers, since a call that meets a closing one cannot be retried. */
const POOL = { keepAlive: true, timeout: 4000 };
const agents = new Map<string, Promise<Agent>>();
const dispatchers = new Map<string, Dispatcher>();

/** The proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` give a URL. No proxy could reach this machine's loopback. */
export function proxyFor(url: URL): URL | undefined {
  const named = isLoopback(url.hostname) ? "" : getProxyForUrl(url.href.replace(/^ws/, "http"));
  if (!named) return undefined;
  const proxy = URL.canParse(named) ? new URL(named) : undefined;
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  // The value is not repeated, since it may hold a password.
  throw new RepriseError(
    "bad-url",
    `The proxy for ${url.origin} must be an http:// or https:// URL. Mend HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, or name the host in NO_PROXY.`,
  );
}

/** The pool of connections for `node:http`, `node:https` or a WebSocket. */
export function agentFor(url: URL): Promise<Agent> {
  const proxy = proxyFor(url);
  const key = `${url.protocol} ${proxy}`;
  const agent = agents.get(key) ?? newAgent(url.protocol, proxy);
  agents.set(key, agent);
  return agent;
}

async function newAgent(protocol: string, proxy: URL | undefined): Promise<Agent> {
  if (!proxy) return new (await (protocol === "https:" ? import("node:https") : import("node:http"))).Agent(POOL);
  if (protocol === "http:") return new (await import("http-proxy-agent")).HttpProxyAgent(proxy, POOL);
  return new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, POOL);
}

/** Node's own `fetch` reads no proxy variable. */
export async function outboundFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const url = new URL(input instanceof Request ? input.url : input);
  const proxy = proxyFor(url);
  if (!proxy) return fetch(input, init);
  const undici = await import("undici");
  const dispatcher = dispatchers.get(proxy.href) ?? new undici.ProxyAgent(proxy.href);
  dispatchers.set(proxy.href, dispatcher);
  const reply = await undici.fetch(url, { ...(init as object), dispatcher });
  // Libraries tell a response by its class, and the package's is not Node's.
  const { status, statusText } = reply;
  return new Response(reply.body as ReadableStream | null, { status, statusText, headers: [...reply.headers] });
}
