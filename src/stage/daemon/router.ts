import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import { type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { EXIT, messageOf, RepriseError } from "../../base/reprise-error.ts";
import { JSON_TYPE } from "../../mcp/http/body.ts";
import { type Endpoint, namesOtherEra, unknownSession } from "../../mcp/http/endpoint.ts";
import { foreignRequest } from "../../mcp/http/host-guard.ts";
import { HttpError, notAllowed, sendJson } from "../../mcp/http/http-error.ts";
import type { Limits } from "../../mcp/http/limits.ts";
import { SESSION_HEADER } from "../../mcp/http/mcp-headers.ts";
import type { Upgrade } from "../../mcp/http/websocket-face.ts";
import { expandWorkdir } from "../../mcp/wire/workdir.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { ROUTES, type Route, routeOf } from "./routes.ts";
import { checkServer } from "./served-take.ts";
import type { Takes } from "./takes.ts";
import { addressOf, endTake, openTake } from "./takes-api.ts";
import { requireToken } from "./token.ts";

export interface RouterOptions {
  takes: Takes;
  token: string;
  onLoopback: boolean;
  limits: Limits;
  /** The servers of the bare routes. Undefined if those are off. */
  sharedServers: readonly string[] | undefined;
  health(): JsonObject;
  promptOf?(task: TaskSpec): string;
  warn(text: string): void;
}

type FaceRoute = Extract<Route, { kind: "mcp" | "sse" }>;

/** Admits each request, and hands it to its take. Whatever goes wrong with one request stays with that request. */
export class Router {
  stopping = false;
  readonly #options: RouterOptions;

  constructor(options: RouterOptions) {
    this.#options = options;
  }

  async request(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const route = this.#admit(request);
      if (route.kind === "mcp" || route.kind === "sse") {
        const endpoint = this.#endpoint(route, request) ?? (await this.#firstEndpoint(route));
        if (response.destroyed) return;
        await (route.kind === "mcp" ? endpoint.streamable(request, response) : endpoint.sse(request, response));
      } else {
        const body = Buffer.from(`${stringifyJson(await this.#answer(route, request))}\n`);
        sendJson(response, route.kind === "health" && this.stopping ? 503 : 200, body);
      }
    } catch (error) {
      const { status, body, headers } = this.#refusalFor(error);
      if (response.headersSent) response.destroy();
      else sendJson(response, status, body, headers);
    }
  }

  async upgrade(upgrade: Upgrade): Promise<void> {
    const { request, socket } = upgrade;
    socket.on("error", () => socket.destroy());
    try {
      const route = this.#admit(request);
      if (route.kind !== "mcp") throw new HttpError(404, "WebSocket is served at /mcp and /mcp/SERVER.");
      const endpoint = this.#endpoint(route, request) ?? (await this.#firstEndpoint(route));
      if (!socket.destroyed) endpoint.webSocket(upgrade);
    } catch (error) {
      const { status, body, headers } = this.#refusalFor(error);
      const fields = { ...headers, connection: "close", "content-type": JSON_TYPE, "content-length": body.length };
      const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join("")}\r\n${body}`, () => socket.destroy());
    }
  }

  #admit(request: IncomingMessage): Route {
    const { takes, token, onLoopback } = this.#options;
    const foreign = foreignRequest(request, onLoopback);
    if (foreign) throw new HttpError(403, foreign);
    const route = routeOf(request.url ?? "");
    if (!onLoopback) requireToken(request, token, "key" in route ? takes.withKey(route.key ?? "")?.token : undefined);
    else if (route.kind === "open" || route.kind === "end") requireToken(request, token);
    return route;
  }

  /** Undefined if the request is the first of the shared take. */
  #endpoint({ kind, key, server }: FaceRoute, request: IncomingMessage): Endpoint | undefined {
    const { takes, sharedServers } = this.#options;
    const served = key === undefined ? takes.shared : takes.withKey(key)?.served;
    if (served) return served.endpoint(server);
    if (key !== undefined || !sharedServers) throw new HttpError(404, "No take is open at this URL.");
    checkServer(sharedServers, server);
    // A client of the take before, which comes back for its stream, must not start the next.
    const stale =
      kind === "mcp" ? request.headers[SESSION_HEADER] && !namesOtherEra(request) : request.url?.includes("sessionId=");
    if (stale) throw unknownSession();
    return undefined;
  }

  async #firstEndpoint({ server }: FaceRoute): Promise<Endpoint> {
    this.#refuseIfStopping();
    return (await this.#options.takes.openShared()).endpoint(server);
  }

  async #answer(route: Route, request: IncomingMessage): Promise<object> {
    const { takes, limits, onLoopback, health } = this.#options;
    if (route.kind === "end") return endTake(takes, route.take, request, limits.maxBodyBytes);
    if (route.kind === "open") {
      this.#refuseIfStopping();
      const opened = await openTake(takes, request, limits.maxBodyBytes);
      const { name, task, workdir } = opened.served.take;
      const written = task && (this.#options.promptOf?.(task) ?? task.prompt);
      const prompt = written && workdir !== undefined ? expandWorkdir(written, workdir) : written;
      return { take: name, ...addressOf(opened, `http://${request.headers.host}`, !onLoopback), prompt, workdir };
    }
    if (route.kind !== "health") throw new HttpError(404, `There is no such route. The routes are ${ROUTES}.`);
    if (request.method !== "GET" && request.method !== "HEAD") throw notAllowed("GET, HEAD");
    return { status: this.stopping ? "stopping" : "ok", ...health() };
  }

  #refuseIfStopping(): void {
    if (this.stopping) throw new HttpError(503, "The daemon is stopping.");
  }

  #refusalFor(error: unknown): HttpError {
    if (error instanceof HttpError) return error;
    if (error instanceof RepriseError && error.exitCode !== EXIT.setup) return new HttpError(400, error.message);
    const unforeseen = error instanceof Error && !(error instanceof RepriseError);
    this.#options.warn(unforeseen ? `This is a fault in Reprise; please report it.\n${error.stack}` : messageOf(error));
    return new HttpError(500, messageOf(error));
  }
}
