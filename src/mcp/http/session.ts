import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { asObject, asString } from "../../base/json/json.ts";
import { type Dial, envelopeOf, type Frame } from "../transport/link.ts";
import { bodyOf, type Message } from "../wire/message.ts";
import { isCall } from "../wire/protocol.ts";
import { HttpError, sendAccepted } from "./http-error.ts";
import type { Limits } from "./limits.ts";
import { SESSION_HEADER } from "./mcp-headers.ts";
import { ReplyStream } from "./reply-stream.ts";
import { type Pending, Switchboard } from "./switchboard.ts";

const STANDALONE = "0";
const MAX_FINISHED = 64;
const MAX_FINISHED_BYTES = 32 * 1024 * 1024;
const MAX_UNASKED = 100;

/** A legacy client's session on Streamable HTTP, with a link of its own. */
export class Session {
  readonly id: string = randomUUID();
  /** The protocol version that the handshake agreed. */
  version: string | undefined;
  /** When its last connection closed; undefined while one is open. */
  idleSince: number | undefined;
  readonly #board: Switchboard;
  readonly #limits: Limits;
  readonly #onEnd: () => void;
  readonly #standalone: ReplyStream;
  readonly #streams = new Map<string, ReplyStream>();
  readonly #finished: string[] = [];
  /** The server's requests that came while no stream was open. Some clients never open one of their own accord. */
  readonly #unasked: Buffer[] = [];
  readonly #expiry: NodeJS.Timeout;
  #opening: ServerResponse | undefined;
  #posts = 0;
  #connections = 0;
  #ended = false;

  constructor(dial: Dial, limits: Limits, onEnd: () => void) {
    this.#limits = limits;
    this.#onEnd = onEnd;
    this.#standalone = new ReplyStream(undefined, { due: Infinity, keepAliveMs: limits.keepAliveMs, name: STANDALONE });
    this.#streams.set(STANDALONE, this.#standalone);
    this.#expiry = setTimeout(() => this.#connections === 0 && this.end(), limits.idleMs).unref();
    this.#board = new Switchboard(dial, {
      answered: (pending, answer) => this.#answered(pending, answer),
      stray: (message) => this.#place(message),
      closed: () => this.end(),
    });
  }

  /** The `initialize` that starts it. */
  open(frame: Frame, response: ServerResponse): void {
    this.#opening = response.setHeader(SESSION_HEADER, this.id);
    // Without the answer its client has no use for it.
    response.on("close", () => this.version === undefined && this.end());
    this.post(frame, response);
  }

  post(frame: Frame, response: ServerResponse): void {
    this.#hold(response);
    const due = envelopeOf(frame).messages.filter(({ kind }) => kind === "request").length;
    if (due === 0) {
      this.#board.send(frame);
      sendAccepted(response);
      return;
    }
    const name = String(++this.#posts);
    const { keepAliveMs } = this.#limits;
    const reply = new ReplyStream(response, { due, keepAliveMs, name, onDone: () => this.#retire(name) });
    this.#streams.set(name, reply);
    for (const request of this.#unasked.splice(0)) reply.write(request);
    this.#board.send(frame, reply);
  }

  /** A GET: the stream for what the server says unprompted, or the rest of one that was cut. */
  listen(response: ServerResponse, lastEventId: string | undefined): void {
    this.#hold(response);
    const [, name = "", after] = lastEventId ? (/^(\d+)-(\d+)$/.exec(lastEventId) ?? []) : ["", STANDALONE];
    if (!this.#streams.get(name)?.resume(response, after === undefined ? undefined : Number(after)))
      throw new HttpError(400, "The events after that Last-Event-ID are not kept.");
    if (name === STANDALONE) for (const request of this.#unasked.splice(0)) this.#standalone.write(request);
  }

  /** The one way out, whoever ends it. Safe to call twice. */
  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    clearTimeout(this.#expiry);
    this.#standalone.forgo(Infinity);
    this.#board.close();
    this.#onEnd();
  }

  #hold(response: ServerResponse): void {
    this.#connections++;
    this.idleSince = undefined;
    response.on("close", () => {
      if (--this.#connections > 0 || this.#ended) return;
      this.idleSince = performance.now();
      this.#expiry.refresh();
    });
  }

  #answered({ request }: Pending, answer: Message): void {
    if (request.method !== "initialize" || !this.#opening) return;
    if (!answer.isError) this.version = asString(asObject(bodyOf(answer)).protocolVersion) ?? "";
    else if (!this.#opening.headersSent) this.#opening.removeHeader(SESSION_HEADER);
    this.#opening = undefined;
  }

  /** A server on stdio does not say which request a message is for, so the newest call in flight carries it. */
  #place({ kind, method, bytes }: Message): void {
    const open = this.#board.pending.filter(({ reply }) => reply.connected || reply.resumable);
    const reachable = open.some(({ reply }) => reply.connected) ? open.filter(({ reply }) => reply.connected) : open;
    const carrier = (reachable.findLast(({ request }) => isCall(request.method)) ?? reachable.at(-1))?.reply;
    const general = /\/(?:list_changed|updated)$/.test(method);
    if (this.#standalone.connected && (general || !carrier?.connected)) this.#standalone.write(bytes);
    else if (carrier) carrier.write(bytes);
    else if (kind !== "request") this.#standalone.write(bytes);
    else if (this.#unasked.length < MAX_UNASKED) this.#unasked.push(bytes);
  }

  /** A stream that ended may not have reached its client, so the latest few stay to be resumed. */
  #retire(name: string): void {
    if (!this.#streams.get(name)?.resumable) {
      this.#streams.delete(name);
      return;
    }
    const finished = this.#finished;
    finished.push(name);
    const bytes = (): number => finished.reduce((sum, kept) => sum + (this.#streams.get(kept)?.keptBytes ?? 0), 0);
    while (finished.length > MAX_FINISHED || (finished.length > 1 && bytes() > MAX_FINISHED_BYTES))
      this.#streams.delete(finished.shift() ?? "");
  }
}
