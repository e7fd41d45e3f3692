import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { asObject, asString } from "../../base/json/json.ts";
import { MAX_MESSAGE_BYTES } from "../../base/json/limits.ts";
import { textAt } from "../../base/json/scan.ts";
import { cancelledBy } from "../transport/awaited.ts";
import { failureFrame } from "../transport/failure.ts";
import { type Dial, envelopeOf, type Frame, type Link, type Listener } from "../transport/link.ts";
import { bodyOf, errorBytes, idKey, type Message, paramsOf, withId } from "../wire/message.ts";
import { ERROR, eraOf } from "../wire/protocol.ts";
import { EVENT_STREAM, headerOf, JSON_TYPE, mediaTypeOf, readBody, withoutBom } from "./body.ts";
import { type HttpRefusal, hasNoId, readRefusal, succeeded } from "./http-refusal.ts";
import { encodeHeader, McpHeaders, SESSION_HEADER, VERSION_HEADER } from "./mcp-headers.ts";
import { Readers } from "./readers.ts";
import { decoded, type Remote } from "./remote.ts";
import { isEventStream, ResumableRequest } from "./resumable-request.ts";

/** Takes a link over when its `initialize` was refused in the way that a 2024 server would. */
export type Handover = (refusal: HttpRefusal, unsent: Frame[], ended: boolean) => void;

/** One frame of the client's, from its POST to its last answer. */
interface Post {
  frame: Frame;
  resumable: ResumableRequest;
  modern: boolean;
  /** Its requests that still await an answer, by `idKey`. */
  awaited: Map<string, Message>;
}

const GOODBYE_MS = 1000;
const POSTING = { "content-type": JSON_TYPE, accept: `${JSON_TYPE}, ${EVENT_STREAM}` };

/** A Streamable HTTP server of either era. Nothing that it may have acted on is ever sent twice. */
export function dialStreamable(remote: Remote, handover?: Handover): Dial {
  return (listener) => new StreamableUpstream(remote, listener, handover);
}

class StreamableUpstream implements Link {
  readonly #remote: Remote;
  readonly #listener: Listener;
  readonly #handover: Handover | undefined;
  readonly #readers = new Readers();
  readonly #mcpHeaders = new McpHeaders();
  readonly #posts = new Set<Post>();
  readonly #session: Record<string, string> = {};
  /** A step of the handshake, and the frames that must not overtake it. */
  #barrier: { post: Post; held: Frame[] } | undefined;
  #standalone: ResumableRequest | undefined;
  #ended = false;
  #closed = false;

  constructor(remote: Remote, listener: Listener, handover: Handover | undefined) {
    this.#remote = remote;
    this.#listener = listener;
    this.#handover = handover;
  }

  send(frame: Frame): void {
    const { messages } = envelopeOf(frame);
    const [first] = messages;
    if (this.#closed || !first) return;
    if (this.#barrier && first.kind !== "response") {
      this.#barrier.held.push(frame);
      return;
    }
    const cancelled = cancelledBy(first);
    if (cancelled !== undefined && this.#cancel(cancelled)) return;
    const params = first.bytes.includes("protocolVersion") ? paramsOf(first) : {};
    const modern = first.kind !== "response" && eraOf(params) === "modern";
    const requests = messages.filter(({ kind }) => kind === "request");
    const awaited = new Map(requests.map((request) => [idKey(request.id), request]));
    const post = { frame, resumable: new ResumableRequest(this.#remote, this.#readers), modern, awaited };
    const headers: OutgoingHttpHeaders = { ...POSTING, ...(!modern && first.method !== "initialize" && this.#session) };
    if (modern) {
      for (const [name, value] of this.#mcpHeaders.of(first.method, params)) headers[name] = encodeHeader(value);
      Object.assign(headers, frame.channel?.paramHeaders);
    } else if (first.method === "initialize" || first.method === "notifications/initialized") {
      this.#barrier = { post, held: [] };
      if (first.kind === "notification") void this.#listen();
    }
    this.#posts.add(post);
    this.#post(post, headers).then(
      (cause) => this.#settle(post, cause),
      (error: unknown) => this.#settle(post, this.#remote.unreachable(error)),
    );
  }

  end(): void {
    this.#ended = true;
    this.#closeIfDone();
  }

  close(): void {
    if (!this.#stop()) return;
    const closed = (): void => this.#listener.closed({ cause: "was disconnected", asked: true, code: 0 });
    if (!this.#session[SESSION_HEADER]) {
      queueMicrotask(closed);
      return;
    }
    const goodbye = new ResumableRequest(this.#remote, this.#readers);
    const timer = setTimeout(() => goodbye.abort(), GOODBYE_MS);
    goodbye
      .request({ method: "DELETE", headers: this.#session })
      .then((response) => response.resume())
      // A session that cannot be ended is left to expire.
      .catch(() => {})
      .finally(() => {
        clearTimeout(timer);
        closed();
      });
  }

  congested(congested: boolean): void {
    this.#readers.pause(congested);
  }

  /** Resolves to the cause for any request that it leaves unanswered. */
  async #post(post: Post, headers: OutgoingHttpHeaders): Promise<string> {
    const response = await post.resumable.request({ method: "POST", headers, body: post.frame.bytes });
    if (!succeeded(response)) return this.#refused(post, await readRefusal(this.#remote, response), headers);
    const session = headerOf(response, SESSION_HEADER);
    if (session && this.#barrier?.post === post) this.#session[SESSION_HEADER] = session;
    if (isEventStream(response)) {
      if (post.awaited.size === 0) this.#release(post);
      return post.resumable.follow(response, {
        onData: (data) => this.#deliver(data, post),
        again: (resumable) => resumable && !post.modern && post.awaited.size > 0,
        headers: () => this.#session,
      });
    }
    const body = await readBody(decoded(response), MAX_MESSAGE_BYTES).catch((error: unknown) => {
      response.destroy();
      throw error;
    });
    if (post.awaited.size > 0) this.#deliver(body, post);
    return `at ${this.#remote.url.origin} sent ${describe(response, body)} in place of an answer. Check the URL`;
  }

  #refused(post: Post, refusal: HttpRefusal, sent: OutgoingHttpHeaders): string {
    const { status, cause, error } = refusal;
    const [request] = post.awaited.values();
    const { channel } = post.frame;
    const own = error !== undefined && post.awaited.has(idKey(error.id));
    const unknown = status === 400 || status === 404 || status === 405;
    if (status === 404 && sent[SESSION_HEADER]) {
      if (channel) channel.status = status;
      const ended = `at ${this.#remote.url.origin} no longer knows the session (HTTP 404). Connect again`;
      this.#fail(post, ended);
      if (this.#stop()) this.#listener.closed({ cause: ended, asked: false });
    } else if (request?.method === "initialize" && unknown && !own && !post.modern && this.#handover) {
      const held = this.#barrier?.held ?? [];
      if (this.#stop()) this.#handover(refusal, [post.frame, ...held], this.#ended);
    } else if (request && error && (own ? unknown || status === 500 : unknown && post.modern)) {
      if (channel) channel.status = status;
      // A key leaves the headers out, so a refusal of them must not be replayed as the answer to the call.
      const served = asObject(bodyOf(error)).code === ERROR.headerMismatch ? "rejected" : "live";
      this.#deliver(own ? error.bytes : underId(error, request.id), post, [{ served }]);
    } else if (request?.method === "server/discover" && unknown) {
      // This is how a legacy server says that it is one, and no failure.
      this.#deliver(errorBytes(request.id, ERROR.unknownMethod, `The server ${cause}.`), post);
    }
    return cause;
  }

  #deliver(bytes: Buffer, post?: Post, outcomes?: Frame["outcomes"]): void {
    const frame: Frame = { bytes: withoutBom(bytes), channel: post?.frame.channel, outcomes };
    const { messages, batch } = envelopeOf(frame);
    const [first] = messages;
    if (this.#closed || !first) return;
    if (!batch && hasNoId(first) && post?.awaited.size && !post.awaited.has("null")) {
      for (const { id } of [...post.awaited.values()]) this.#deliver(underId(first, id), post, outcomes);
      return;
    }
    for (const message of messages) {
      const request = message.kind === "response" ? post?.awaited.get(idKey(message.id)) : undefined;
      if (!request) continue;
      post?.awaited.delete(idKey(message.id));
      if (request.method === "tools/list") this.#mcpHeaders.learn(message);
      const version = request.method === "initialize" && asString(asObject(bodyOf(message)).protocolVersion);
      if (version) this.#session[VERSION_HEADER] = encodeHeader(version);
    }
    this.#listener.frame(frame);
    if (post?.awaited.size === 0) this.#release(post);
  }

  /** The stream for what a legacy server says unprompted. It need not offer one. */
  async #listen(): Promise<void> {
    this.#standalone?.abort();
    const resumable = new ResumableRequest(this.#remote, this.#readers);
    this.#standalone = resumable;
    try {
      const response = await resumable.request({ method: "GET", headers: { ...this.#session, accept: EVENT_STREAM } });
      const following = {
        onData: (data: Buffer) => this.#deliver(data),
        again: () => true,
        headers: () => this.#session,
      };
      if (isEventStream(response)) await resumable.follow(response, following);
      else response.resume();
    } catch {
      // The next request meets the same fault, and has someone to tell.
    }
  }

  /** True if that was all there is to do: a modern request is cancelled by closing its stream. */
  #cancel(key: string): boolean {
    const post = [...this.#posts].findLast(({ awaited }) => awaited.has(key));
    post?.awaited.delete(key);
    if (post?.modern) post.resumable.abort();
    return post ? post.modern : this.#session[VERSION_HEADER] === undefined;
  }

  #settle(post: Post, cause: string): void {
    this.#fail(post, cause);
    this.#posts.delete(post);
    this.#release(post);
  }

  #fail({ awaited, frame }: Post, cause: string): void {
    for (const [key, { id }] of awaited) {
      awaited.delete(key);
      if (!this.#closed) this.#listener.frame(failureFrame(id, `the server ${cause}`, frame.channel));
    }
  }

  #release(post: Post): void {
    if (this.#barrier?.post === post) {
      const { held } = this.#barrier;
      this.#barrier = undefined;
      for (const frame of held) this.send(frame);
    }
    this.#closeIfDone();
  }

  #closeIfDone(): void {
    if (!this.#ended || this.#barrier) return;
    const busy = ({ frame, awaited }: Post): boolean =>
      envelopeOf(frame).messages.every(({ kind }) => kind !== "request") ||
      [...awaited.values()].some(({ method }) => method !== "subscriptions/listen");
    if (![...this.#posts].some(busy)) this.close();
  }

  /** False if it had stopped before. */
  #stop(): boolean {
    if (this.#closed) return false;
    this.#closed = true;
    this.#standalone?.abort();
    for (const { resumable } of this.#posts) resumable.abort();
    return true;
  }
}

/** A refusal at the door often has a null id or none, which a client on another transport could not pair. */
function underId(error: Message, id: string): Buffer {
  if (error.idSpan) return withId(error, id);
  return Buffer.from(`{"jsonrpc":"2.0","id":${id},"error":${textAt(error.bytes, ["error"])}}`);
}

function describe(response: IncomingMessage, body: Buffer): string {
  return body.length === 0 ? `an empty HTTP ${response.statusCode}` : `other ${mediaTypeOf(response) || "data"}`;
}
