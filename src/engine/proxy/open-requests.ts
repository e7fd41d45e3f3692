import { textAt } from "../../base/json/scan.ts";
import type { Channel } from "../../mcp/transport/link.ts";
import { idKey, type Message } from "../../mcp/wire/message.ts";
import { isCall, LISTS, META } from "../../mcp/wire/protocol.ts";
import type { Stored } from "./connection-log.ts";

export interface OpenRequest {
  message: Message;
  channel: Channel | undefined;
  at: number;
  stored?: Stored;
  /** Another request had the same id at the same time, so no answer can be said to be this one's. */
  collided?: boolean;
  /** A server request that was put down to it has had no reply yet. */
  asking?: boolean;
}

export interface Attribution {
  request: OpenRequest | undefined;
  ambiguous?: boolean;
}

/** A server need never answer a cancelled request, so only this many are kept for a late answer. */
const MAX_CANCELLED = 1024;

/** The client's requests that await an answer, and which of them each message of the server belongs to. */
export class OpenRequests {
  readonly #byId = new Map<string, OpenRequest[]>();
  readonly #inOrder = new Set<OpenRequest>();
  readonly #cancelled = new Set<OpenRequest>();
  /** The last request that could have caused something. What the server says unprompted is put down to it. */
  #anchor: OpenRequest | undefined;

  all(): OpenRequest[] {
    return [...this.#inOrder];
  }

  /** Those that the client still expects an answer to. */
  awaited(): OpenRequest[] {
    return this.all().filter(
      (request) => !this.#cancelled.has(request) && request.message.method !== "subscriptions/listen",
    );
  }

  open(request: OpenRequest): void {
    const key = idKey(request.message.id);
    const namesakes = this.#byId.get(key);
    if (namesakes) namesakes.push(request);
    else this.#byId.set(key, [request]);
    this.#inOrder.add(request);
    const { method } = request.message;
    if (!LISTS.has(method) && method !== "ping" && method !== "server/discover") this.#anchor = request;
  }

  withId(id: string | undefined): OpenRequest | undefined {
    return id === undefined ? undefined : this.#byId.get(idKey(id))?.at(-1);
  }

  cancel(request: OpenRequest): void {
    const [oldest] = this.#cancelled.add(request);
    if (oldest && this.#cancelled.size > MAX_CANCELLED) this.close(oldest);
  }

  /** Closes the request that a response answers. */
  answer(id: string, channel: Channel | undefined): OpenRequest | undefined {
    let candidates = this.#byId.get(idKey(id)) ?? [];
    if (channel) {
      const same = candidates.filter((request) => request.channel === channel);
      // An HTTP error may come with no usable id.
      if (same.length > 0 || candidates.length === 0)
        candidates = same.length > 0 ? same : this.#on(channel).slice(0, 1);
    }
    if (candidates.length > 1) for (const request of candidates) request.collided = true;
    const [request] = candidates;
    if (request) this.close(request);
    return request;
  }

  close(request: OpenRequest): void {
    const key = idKey(request.message.id);
    const namesakes = this.#byId.get(key) ?? [];
    if (namesakes.length > 1)
      this.#byId.set(
        key,
        namesakes.filter((other) => other !== request),
      );
    else this.#byId.delete(key);
    this.#inOrder.delete(request);
    this.#cancelled.delete(request);
  }

  attribute({ kind, method, bytes }: Message, channel: Channel | undefined): Attribution {
    if (method === "notifications/progress") {
      const token = idKey(textAt(bytes, ["params", "progressToken"]) ?? "");
      const asked = (request: OpenRequest): string | undefined =>
        textAt(request.message.bytes, ["params", "_meta", "progressToken"]);
      return { request: this.all().findLast((request) => idKey(asked(request) ?? "none") === token) };
    }
    const subscription = textAt(bytes, ["params", "_meta", META.subscriptionId]);
    if (method === "notifications/subscriptions/acknowledged") return { request: this.withId(subscription) };
    const own = channel && subscription === undefined ? this.#on(channel)[0] : undefined;
    if (own) return { request: own };
    const calls = this.awaited().filter(({ message }) => isCall(message.method) || message.method === "tasks/result");
    if (kind !== "request") return { request: calls.at(-1) ?? this.#anchor };
    const free = calls.filter(({ asking }) => !asking);
    return { request: free[0] ?? calls[0] ?? this.#anchor, ambiguous: calls.length > 1 && method !== "ping" };
  }

  #on(channel: Channel): OpenRequest[] {
    return this.all().filter((request) => request.channel === channel);
  }
}
