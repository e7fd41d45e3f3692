import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { codeOf, hasCode, messageOf, RepriseError } from "../../base/reprise-error.ts";
import type { Baseline } from "../../eval/report/baseline.ts";
import { foreignRequest } from "../../mcp/http/host-guard.ts";
import { newToken } from "../../stage/daemon/token.ts";
import { suitePaths } from "../../suite/config/suite-paths.ts";
import { isStarter } from "../../suite/pack/open-source.ts";
import type { Action, Question } from "./api/api.ts";
import { pageHtml } from "./page-html.ts";
import { Archive } from "./sources/archive.ts";
import { Follower, holdsRun } from "./sources/follower.ts";
import { Sources } from "./sources/sources.ts";

export interface Viewer {
  /** With its token. */
  url: string;
  /** The folders in which no run had started when it opened. */
  awaited: string[];
  close(): Promise<void>;
}

type Reply = [status: number, body: string, type?: string];

const HOST = "127.0.0.1";
const POLL_MS = 250;
/** Reading a large run again takes a while, so the pause grows to this many times the work. */
const REST_PER_WORK = 4;
const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** Serves the page for runs, logs, cassettes, suites and packs, on loopback. */
export async function startViewer(paths: readonly string[], port = 0, baseline?: Baseline): Promise<Viewer> {
  const archive = new Archive(new Sources(), { baseline });
  try {
    const runs = paths.filter((path) => holdsRun(path) || awaitsRun(path));
    for (const path of paths) if (!runs.includes(path) || isSuiteToo(path)) await archive.sources.add(path);
    const follower = new Follower(archive, runs);
    await follower.start();
    return await serve(archive, follower, port);
  } catch (error) {
    archive.sources.close();
    if (codeOf(error) !== "EADDRINUSE") throw error;
    throw new RepriseError("port-in-use", `Port ${port} is in use. Give another --port, or none for any free one.`);
  }
}

/** A folder that is empty or not yet made. A path that is named like a cassette, a pack or a URL is no folder. */
function awaitsRun(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return !isStarter(path) && !/^https?:|\.(?:cassette|pack|jsonl?|ya?ml)$/i.test(path);
  return stats.isDirectory() && readdirSync(path).every((name) => name === "run.lock" || name.startsWith("."));
}

/** A suite may keep its runs inside its own folder. */
function isSuiteToo(folder: string): boolean {
  return existsSync(suitePaths(folder).config) || existsSync(suitePaths(folder).tasks);
}

async function serve(archive: Archive, follower: Follower, port: number): Promise<Viewer> {
  const token = newToken();
  const page = pageHtml();
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1024 });
  const server = createServer({ maxHeaderSize: 65_536 }, async (request, response) => {
    const [status, body, type = "text/plain"] = refusalOf(request, token) ?? (await reply(archive, page, request));
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
  });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => {});
    const [status] = refusalOf(request, token) ?? (urlOf(request)?.pathname === "/news" ? [] : [404]);
    if (status) socket.end(`HTTP/1.1 ${status} Refused\r\nconnection: close\r\n\r\n`);
    else sockets.handleUpgrade(request, socket, head, (client) => client.on("error", () => {}));
  });
  await once(server.listen(port, HOST), "listening");
  const stop = keepFollowing(follower, () => {
    for (const client of sockets.clients) client.send("changed");
  });
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/?token=${token}`,
    awaited: archive.awaited,
    async close() {
      await stop();
      for (const client of sockets.clients) client.terminate();
      server.close().closeAllConnections();
      archive.sources.close();
    },
  };
}

function keepFollowing(follower: Follower, tell: () => void): () => Promise<void> {
  const stopping = new AbortController();
  const following = (async () => {
    for (let pause = POLL_MS; await setTimeout(pause, true, stopping).catch(() => false); ) {
      const began = performance.now();
      if (await follower.poll()) tell();
      pause = Math.max(POLL_MS, (performance.now() - began) * REST_PER_WORK);
    }
  })();
  return () => {
    stopping.abort();
    return following;
  };
}

function urlOf({ url = "" }: IncomingMessage): URL | undefined {
  return url.startsWith("/") ? new URL(`http://${HOST}${url}`) : undefined;
}

/** The token is in the address and never in a cookie, which a browser would send to every port of this machine. */
function refusalOf(request: IncomingMessage, token: string): Reply | undefined {
  const foreign = foreignRequest(request);
  if (foreign) return [403, foreign];
  const borne = request.headers.authorization?.replace(/^Bearer +/i, "") ?? urlOf(request)?.searchParams.get("token");
  const [given, wanted] = [Buffer.from(borne ?? ""), Buffer.from(token)];
  if (given.length === wanted.length && timingSafeEqual(given, wanted)) return undefined;
  return [401, 'This needs its token. Open the whole address that "reprise view" printed.'];
}

async function reply({ answerer, actions }: Archive, page: string, request: IncomingMessage): Promise<Reply> {
  const url = urlOf(request);
  const name = /^\/api\/(\w+)$/.exec(url?.pathname ?? "")?.[1] ?? "";
  const params = Object.fromEntries(url?.searchParams ?? []);
  const json = (value: unknown): Reply => [200, JSON.stringify(value ?? null), "application/json"];
  try {
    if (request.method === "GET" && url?.pathname === "/") return [200, page, "text/html"];
    if (request.method === "GET" && Object.hasOwn(answerer, name))
      return json(await answerer[name as Question](params));
    if (request.method === "POST" && Object.hasOwn(actions, name)) return json(await actions[name as Action](params));
    return [404, "There is nothing here."];
  } catch (error) {
    const status = hasCode(error, "not-found", "take-missing") ? 404 : error instanceof RepriseError ? 400 : 500;
    return [status, messageOf(error)];
  }
}
