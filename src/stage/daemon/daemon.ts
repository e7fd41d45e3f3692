import { once } from "node:events";
import { createServer, IncomingMessage, type Server } from "node:http";
import { type AddressInfo, isIPv6, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf, RepriseError } from "../../base/reprise-error.ts";
import { VERSION } from "../../base/version.ts";
import { isLoopback } from "../../mcp/http/host-guard.ts";
import { DEFAULT_LIMITS, type Limits } from "../../mcp/http/limits.ts";
import type { Ending } from "../../mcp/transport/link.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { Stage, StageTake, TakeRequest } from "../stage.ts";
import { Router } from "./router.ts";
import { Takes } from "./takes.ts";
import { addressOf, type TakeAddress } from "./takes-api.ts";
import { newToken } from "./token.ts";

export interface DaemonOptions {
  /** The default is 127.0.0.1. Any address but loopback demands the token on every route. */
  host?: string;
  /** The default is any free one. */
  port?: number;
  /** How to open the take of the bare routes. Without it they are off, so an agent can reach no take but its own. */
  shared?: TakeRequest;
  /** A task's prompt as an agent gets it, for the takes API. */
  promptOf?(task: TaskSpec): string;
  limits?: Partial<Limits>;
  warn?(text: string): void;
}

export interface Exposed extends TakeAddress {
  /** Closes its connections and its URL. Ending the take is left to whoever opened it. */
  retire(): Promise<void>;
}

export interface Daemon {
  url: string;
  token: string;
  expose(take: StageTake): Exposed;
  /** Refuses new requests, and resolves when those in flight are answered or the signal aborts. */
  drain(until: AbortSignal): Promise<void>;
  /** Closes every connection and the port. The stage stays open. */
  close(): Promise<void>;
}

const POLL_MS = 20;
const FLUSH_MS = 1000;
/** Longer than clients keep an idle connection, so that they close first and never post into a closing one. */
const KEEP_ALIVE_MS = 125_000;

export async function startDaemon(stage: Stage, options: DaemonOptions = {}): Promise<Daemon> {
  const { host = "127.0.0.1", port = 0, shared, warn = () => {} } = options;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const server = await listen(host, port, limits);
  const bound = server.address() as AddressInfo;
  const onLoopback = isLoopback(bound.address);
  const address = /^(?:0\.0\.0\.0|::)$/.test(bound.address) ? "127.0.0.1" : bound.address;
  const url = `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
  const token = newToken();
  let failures = 0;
  const onFailure = (take: string, name: string, { cause, error }: Ending): void => {
    failures++;
    warn(`Take "${take}": server "${name}" ${error === undefined ? `${cause}.` : `failed. ${messageOf(error)}`}`);
  };
  const takes = new Takes(stage, { limits, onFailure }, shared);
  const health = (): { version: string; takes: number; connections: number; failures: number } => {
    const { all } = takes;
    const connections = all.reduce((sum, served) => sum + served.connections.size, 0);
    return { version: VERSION, takes: all.length, connections, failures };
  };
  const router = new Router({
    takes,
    token,
    onLoopback,
    limits,
    sharedServers: shared && stage.servers,
    health,
    warn,
    promptOf: options.promptOf,
  });
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  server.on("request", (request, response) => router.request(request, response));
  server.on("upgrade", (request, socket, head) => router.upgrade({ request, socket, head }));
  server.on("error", (error) => warn(`A connection could not be accepted: ${error.message}`));
  let closing: Promise<void> | undefined;

  async function close(): Promise<void> {
    router.stopping = true;
    const closed = once(server.close(), "close");
    await Promise.all(takes.all.map(({ connections }) => connections.close()));
    // The last answers get a moment to leave.
    for (const socket of sockets) socket.end(() => socket.destroy());
    const timer = setTimeout(() => {
      for (const socket of sockets) socket.destroy();
    }, FLUSH_MS);
    await closed;
    clearTimeout(timer);
  }

  try {
    // A name that is in use would otherwise fail each request, where only the agent sees it.
    if (shared?.name !== undefined) await takes.openShared();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    url,
    token,
    expose(take) {
      const exposed = takes.expose(take);
      return { ...addressOf(exposed, url, !onLoopback), retire: () => takes.retire(exposed) };
    },
    async drain(until) {
      router.stopping = true;
      for (const { connections } of takes.all) connections.refuseRequests("the daemon is stopping");
      while (!until.aborted && takes.all.some(({ connections }) => connections.busy)) await sleep(POLL_MS);
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}

/** Java's client offers an upgrade to HTTP/2 with each plain request, and Node would hand any upgrade to the listener. */
class Request extends IncomingMessage {
  #upgrade = false;

  static {
    Object.defineProperty(Request.prototype, "upgrade", {
      get(this: Request) {
        return this.#upgrade && this.headers.upgrade?.toLowerCase() === "websocket";
      },
      set(this: Request, upgrade: boolean) {
        if (#upgrade in this) this.#upgrade = upgrade;
      },
    });
  }
}

async function listen(host: string, port: number, { stallMs }: Limits): Promise<Server> {
  const server = createServer({
    IncomingMessage: Request,
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: stallMs,
    headersTimeout: stallMs,
    connectionsCheckingInterval: Math.ceil(stallMs / 4),
  });
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
    return server;
  } catch (error) {
    const causes: Record<string, string> = {
      EADDRINUSE: "another program has that port. Give another --port, or 0 for any free one",
      EACCES: "that port needs more privileges. Give a --port above 1023",
      EADDRNOTAVAIL: "this machine has no such address. Check --host",
      ENOTFOUND: "no address has that name. Check --host",
    };
    const cause = causes[codeOf(error)] ?? messageOf(error);
    throw new RepriseError("cannot-listen", `Cannot listen on ${host}, port ${port}: ${cause}.`);
  }
}
