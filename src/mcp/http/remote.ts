import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { createRequire } from "node:module";
import { pipeline, type Readable } from "node:stream";
import { urlToHttpOptions } from "node:url";
import { codeOf, messageOf, RepriseError } from "../../base/reprise-error.ts";
import type { Secret } from "../secrets/secrets.ts";
import { Cookies } from "./cookies.ts";
import { agentFor, proxyFor, USER_AGENT } from "./outbound.ts";

/** Where bearer tokens come from. */
export interface Auth {
  /** Asked before each request. Undefined means that there is no login. */
  token(): Promise<string | undefined> | string | undefined;
  /** The server answered 401 to `token`. Resolves to true if there is now another, to be tried once. */
  refused(token: string | undefined, challenge: string | undefined): Promise<boolean>;
  /** What the login may do, as scopes with spaces between them. */
  scope?(): string | undefined;
}

export interface Credentials {
  headers?: Readonly<Record<string, string>>;
  /** Not asked if `headers` holds an `Authorization`. */
  auth?: Auth;
  /** Hears of each cookie that the server sets, for the redaction gate. */
  onSecret?(secret: Secret): void;
}

export interface RemoteRequest {
  method: "GET" | "POST" | "DELETE";
  headers: OutgoingHttpHeaders;
  body?: Buffer;
  url?: URL;
  /** Given the way to break the request off, each time that one is sent. */
  started?(abort: () => void): void;
}

const MAX_REDIRECTS = 5;
const load = createRequire(import.meta.url);

/** A remote server's address and credentials, for one session. No request to it has a deadline. */
export class Remote {
  readonly url: URL;
  readonly #headers: Record<string, string> = { "user-agent": USER_AGENT };
  readonly #auth: Auth | undefined;
  readonly #options: http.RequestOptions;
  readonly #credentials: Credentials;
  readonly #cookies: Cookies;
  readonly #proxy: URL | undefined;
  #agent: http.Agent | undefined;

  constructor(url: URL, credentials: Credentials) {
    const { headers = {}, auth, onSecret } = credentials;
    this.url = url;
    this.#credentials = credentials;
    this.#cookies = new Cookies(onSecret);
    this.#proxy = proxyFor(url);
    this.#options = urlToHttpOptions(url);
    for (const [name, value] of Object.entries(headers)) {
      try {
        http.validateHeaderName(name);
        http.validateHeaderValue(name, value);
      } catch {
        const which = /^[\w-]+$/.test(name) ? `The value of the header "${name}"` : "A header's name";
        throw new RepriseError("bad-header", `${which} holds a character that HTTP does not allow.`);
      }
      this.#headers[name.toLowerCase()] = value;
    }
    this.#auth = "authorization" in this.#headers ? undefined : auth;
  }

  get grantedScope(): string {
    return this.#auth?.scope?.() ?? "";
  }

  /** The same server, without this session's cookies. */
  newSession(): Remote {
    return new Remote(this.url, this.#credentials);
  }

  /** Makes an attempt with the credentials, and once more if they were refused and have been renewed. */
  async authorized<Reply extends { refusal?: IncomingMessage }>(
    attempt: (headers: Record<string, string>) => Promise<Reply>,
  ): Promise<Reply> {
    const auth = this.#auth;
    if (!auth) return attempt(this.#headers);
    const using = (token: string | undefined): Promise<Reply> =>
      attempt(token === undefined ? this.#headers : { ...this.#headers, authorization: `Bearer ${token}` });
    const token = await auth.token();
    const reply = await using(token);
    const { refusal } = reply;
    if (refusal?.statusCode !== 401 || !(await auth.refused(token, refusal.headers["www-authenticate"]))) return reply;
    refusal.resume();
    return using(await auth.token());
  }

  /** Resolves when the response's headers have arrived. */
  async request(request: RemoteRequest): Promise<IncomingMessage> {
    const { response } = await this.authorized(async (credentials) => {
      this.#agent ??= await agentFor(this.url);
      let url = request.url ?? this.url;
      for (let hops = 0; ; hops++) {
        const response = await this.#send(url, request, credentials);
        const { statusCode, headers } = response;
        if (headers["set-cookie"]) await this.#cookies.keep(url, response);
        const moved = (statusCode === 307 || statusCode === 308) && URL.canParse(headers.location ?? "", url.href);
        const next = moved && new URL(headers.location ?? "", url);
        // Credentials go to the origin that the user named, and nowhere else.
        if (!next || next.origin !== url.origin || hops === MAX_REDIRECTS) return { response, refusal: response };
        response.resume();
        url = next;
      }
    });
    return response;
  }

  /** Completes "The server ..." for a connection that failed. Only the origin is named: a path may hold a key. */
  unreachable(error: unknown): string {
    const causes: Record<string, string> = {
      ECONNREFUSED: "refused the connection. Check that it is running",
      ECONNRESET: "reset the connection",
      EPIPE: "reset the connection",
      ENOTFOUND: "was not found. Check the host's name",
    };
    const cause = causes[codeOf(error)] ?? `could not be used: ${messageOf(error).replace(/\.$/, "") || codeOf(error)}`;
    return `${this.place} ${cause}`;
  }

  /** Where a request went. A refusal may be the proxy's own. */
  get place(): string {
    return `at ${this.url.origin}${this.#proxy ? `, or the proxy ${this.#proxy.origin},` : ""}`;
  }

  #send(url: URL, request: RemoteRequest, credentials: Record<string, string>): Promise<IncomingMessage> {
    const client: typeof http = url.protocol === "https:" ? load("node:https") : http;
    const cookie = this.#cookies.header(url, credentials.cookie);
    const options = url === this.url ? this.#options : { ...urlToHttpOptions(url), auth: this.#options.auth };
    return new Promise((resolve, reject) => {
      const headers = { ...credentials, ...(cookie && { cookie }), ...request.headers };
      const sent = client.request({ ...options, agent: this.#agent, method: request.method, headers }, resolve);
      sent.on("error", reject);
      request.started?.(() => sent.destroy());
      if (!sent.destroyed) sent.end(request.body);
    });
  }
}

/** A response's body without its compression, which some servers apply unasked. */
export function decoded(response: IncomingMessage): Readable {
  const encoding = response.headers["content-encoding"]?.toLowerCase();
  if (!encoding || encoding === "identity") return response;
  const zlib: typeof import("node:zlib") = load("node:zlib");
  if (!/^(?:br|(?:x-)?gzip|deflate)$/.test(encoding)) {
    response.destroy();
    throw new Error(`its reply has the unknown encoding "${encoding}"`);
  }
  return pipeline(response, encoding === "br" ? zlib.createBrotliDecompress() : zlib.createUnzip(), () => {});
}
