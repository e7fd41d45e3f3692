import type { IncomingMessage, ServerResponse } from "node:http";
import { type Dial, envelopeOf } from "../transport/link.ts";
import { ERROR, eraOf, LEGACY_VERSIONS } from "../wire/protocol.ts";
import { EVENT_STREAM, headerOf, JSON_TYPE } from "./body.ts";
import { HttpError, notAllowed, sendAccepted } from "./http-error.ts";
import { accepts, type Incoming, readIncoming } from "./incoming.ts";
import type { Limits } from "./limits.ts";
import { SESSION_HEADER, VERSION_HEADER } from "./mcp-headers.ts";
import { Session } from "./session.ts";
import { SseSession } from "./sse-face.ts";
import { Stateless } from "./stateless.ts";
import { acceptWebSocket, type Upgrade } from "./websocket-face.ts";

export function unknownSession(id?: string): HttpError {
  return new HttpError(404, "That session has ended, or never began here. Start a new one with initialize.", { id });
}

/** One server, on every face that HTTP can carry. Its methods throw `HttpError` for a request that they refuse. */
export class Endpoint {
  readonly #dial: Dial;
  readonly #limits: Limits;
  readonly #stateless: Stateless;
  readonly #sessions = new Map<string, Session>();
  readonly #sseSessions = new Map<string, SseSession>();
  #sockets = 0;

  /** The dial must not throw, and must not close a link before it has returned it. */
  constructor(dial: Dial, limits: Limits) {
    this.#dial = dial;
    this.#limits = limits;
    this.#stateless = new Stateless(dial, limits);
  }

  async streamable(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === "POST") {
      if (!accepts(request, JSON_TYPE) || !accepts(request, EVENT_STREAM))
        throw new HttpError(406, `Accept must name both ${JSON_TYPE} and ${EVENT_STREAM}.`);
      const incoming = await readIncoming(request, this.#limits.maxBodyBytes);
      if (!response.destroyed) this.#post(incoming, request, response);
    } else if (request.method !== "GET" && request.method !== "DELETE") throw notAllowed("GET, POST, DELETE");
    else if (!request.headers[SESSION_HEADER] && namesOtherEra(request)) throw notAllowed("POST");
    else if (request.method === "DELETE") {
      this.#sessionOf(request).end();
      response.writeHead(200, { "content-length": 0 }).end();
    } else {
      if (!accepts(request, EVENT_STREAM)) throw new HttpError(406, `Accept must name ${EVENT_STREAM}.`);
      this.#sessionOf(request).listen(response, headerOf(request, "last-event-id"));
    }
  }

  async sse(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = "", query] = (request.url ?? "").split("?");
    const id = new URLSearchParams(query).get("sessionId");
    if (request.method === "GET") {
      this.#makeRoom();
      const session = new SseSession(this.#dial, response, path, this.#limits.keepAliveMs);
      this.#sseSessions.set(session.id, session);
      response.on("close", () => this.#sseSessions.delete(session.id));
    } else if (request.method === "POST" && id !== null) {
      const { frame } = await readIncoming(request, this.#limits.maxBodyBytes);
      const session = this.#sseSessions.get(id);
      if (!session || session.ended) throw unknownSession();
      session.post(frame);
      sendAccepted(response);
    } else throw notAllowed("GET");
  }

  webSocket(upgrade: Upgrade): void {
    this.#makeRoom();
    this.#sockets++;
    upgrade.socket.on("close", () => this.#sockets--);
    acceptWebSocket(this.#dial, upgrade, this.#limits);
  }

  #post(incoming: Incoming, request: IncomingMessage, response: ServerResponse): void {
    const { frame, first, params } = incoming;
    const opening = first.method === "initialize";
    const sessionless = !request.headers[SESSION_HEADER];
    const probing = first.method === "server/discover";
    if (eraOf(params) === "modern" || (sessionless && !opening && (probing || namesOtherEra(request)))) {
      this.#stateless.post(incoming, request, response);
    } else if (!opening) this.#sessionOf(request, first.kind === "request" ? first.id : "").post(frame, response);
    else if (envelopeOf(frame).batch || first.kind !== "request") {
      throw new HttpError(400, "initialize must be a request by itself.", { code: ERROR.invalidRequest });
    } else {
      this.#makeRoom(first.id);
      const session: Session = new Session(this.#dial, this.#limits, () => this.#sessions.delete(session.id));
      this.#sessions.set(session.id, session);
      session.open(frame, response);
    }
  }

  #sessionOf(request: IncomingMessage, id?: string): Session {
    const name = headerOf(request, SESSION_HEADER);
    if (!name) throw new HttpError(400, "The header Mcp-Session-Id is missing. Start with initialize.", { id });
    const session = this.#sessions.get(name);
    if (!session) throw unknownSession(id);
    if (namesOtherEra(request) && request.headers[VERSION_HEADER] !== session.version)
      throw new HttpError(400, `This session speaks ${session.version}, not what MCP-Protocol-Version names.`, { id });
    return session;
  }

  /** Many clients never end their sessions, so at the cap the one that has been idle longest gives way. */
  #makeRoom(id?: string): void {
    const { maxSessions } = this.#limits;
    if (this.#sessions.size + this.#sseSessions.size + this.#sockets < maxSessions) return;
    const idle = [...this.#sessions.values()].filter(({ idleSince }) => idleSince !== undefined);
    const [oldest] = idle.sort((a, b) => (a.idleSince ?? 0) - (b.idleSince ?? 0));
    if (oldest) oldest.end();
    else {
      const full = `This route has ${maxSessions} sessions in use. End one, open a private take, or raise --max-sessions.`;
      throw new HttpError(503, full, { id, headers: { "retry-after": "1" } });
    }
  }
}

export function namesOtherEra(request: IncomingMessage): boolean {
  const version = headerOf(request, VERSION_HEADER);
  return version !== undefined && !LEGACY_VERSIONS.includes(version);
}
