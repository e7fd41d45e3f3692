import { randomUUID } from "node:crypto";
import { spliceAt, textAt } from "../../base/json/scan.ts";
import { cancelledBy } from "../transport/awaited.ts";
import { failureFrame } from "../transport/failure.ts";
import { type Dial, type Ending, envelopeOf, type Frame, type Link } from "../transport/link.ts";
import { Pacer } from "../transport/pacer.ts";
import { batchBytes, idKey, type Message, withId } from "../wire/message.ts";
import { META } from "../wire/protocol.ts";
import { ReplyStream } from "./reply-stream.ts";

const TOKEN = ["params", "_meta", "progressToken"];
const PROGRESS = ["params", "progressToken"];

/** A request that awaits its answer. Its id and progress token are as the server sees them. */
export interface Pending {
  request: Message;
  reply: ReplyStream;
  id: string;
  token: string | undefined;
}

export interface SwitchboardEvents {
  /** Called before the answer is written. */
  answered(pending: Pending, answer: Message): void;
  /** A message of the server's that names no request and came on no open stream. */
  stray(message: Message): void;
  closed(ending: Ending): void;
}

/**
 * Carries many POSTs over one link, and sends each of the server's messages to the reply that it belongs to.
 * Bytes pass unchanged, except where an id or a progress token is already in use: a server on stdio could not keep the
 * two apart, so the later one is renamed on the way in and restored on the way out.
 */
export class Switchboard {
  readonly #link: Link;
  readonly #events: SwitchboardEvents;
  readonly #byId = new Map<string, Pending>();
  readonly #byToken = new Map<string, Pending>();
  /** Ids of cancelled requests, which a late answer may still bear. */
  readonly #spent = new Set<string>();

  constructor(dial: Dial, events: SwitchboardEvents) {
    this.#events = events;
    // The gap matters here too, since a bridge such as `connect` passes it on to a client on stdio.
    const pacer = new Pacer((frame) => this.#receive(frame));
    this.#link = dial({
      frame: (frame) => pacer.write(frame),
      closed: (ending) => pacer.after(() => this.#finish(ending)),
    });
  }

  /** In order of arrival. */
  get pending(): Pending[] {
    return [...this.#byId.values()];
  }

  send(frame: Frame, reply?: ReplyStream): void {
    const { messages, batch } = envelopeOf(frame);
    const members = messages.map((message) =>
      reply && message.kind === "request" ? this.#open(message, reply) : this.#notice(message),
    );
    const same = members.every((bytes, index) => bytes === messages[index]?.bytes);
    this.#link.send(
      same ? { ...frame, channel: reply } : { bytes: (!batch && members[0]) || batchBytes(members), channel: reply },
    );
  }

  /** Tells the server to stop work on what a reply still waits for. */
  abandon(reply: ReplyStream): void {
    for (const pending of this.pending.filter((other) => other.reply === reply)) {
      this.#giveUp(pending);
      const params = `{"requestId":${pending.id},"reason":"The client closed the stream."}`;
      const bytes = Buffer.from(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":${params}}`);
      this.#link.send({ bytes, channel: reply });
    }
  }

  close(signal?: NodeJS.Signals): void {
    this.#link.close(signal);
  }

  #open(request: Message, reply: ReplyStream): Buffer {
    const key = idKey(request.id);
    const id = this.#byId.has(key) || this.#spent.has(key) ? freshName() : request.id;
    let bytes = withId(request, id);
    let token = bytes.includes("progressToken") ? textAt(bytes, TOKEN) : undefined;
    if (token !== undefined && (this.#byToken.has(idKey(token)) || id !== request.id)) {
      token = freshName();
      bytes = spliceAt(bytes, TOKEN, token);
    }
    const pending = { request, reply, id, token };
    this.#byId.set(idKey(id), pending);
    if (token !== undefined) this.#byToken.set(idKey(token), pending);
    return bytes;
  }

  #notice(message: Message): Buffer {
    const key = cancelledBy(message);
    const pending = key === undefined ? undefined : this.pending.findLast(({ request }) => idKey(request.id) === key);
    if (!pending) return message.bytes;
    this.#giveUp(pending);
    return pending.id === pending.request.id
      ? message.bytes
      : spliceAt(message.bytes, ["params", "requestId"], pending.id);
  }

  #giveUp(pending: Pending): void {
    this.#forget(pending);
    if (pending.id === pending.request.id) this.#spent.add(idKey(pending.id));
    pending.reply.forgo(1);
  }

  #forget({ id, token }: Pending): void {
    this.#byId.delete(idKey(id));
    if (token !== undefined) this.#byToken.delete(idKey(token));
  }

  #receive(frame: Frame): void {
    const { messages, batch } = envelopeOf(frame);
    const own = frame.channel instanceof ReplyStream && !frame.channel.done ? frame.channel : undefined;
    const answers = new Map<ReplyStream, Buffer[]>();
    for (const message of messages) {
      if (message.kind !== "response") {
        this.#route(message, own);
        continue;
      }
      this.#spent.delete(idKey(message.id));
      const pending = this.#byId.get(idKey(message.id));
      if (!pending) continue;
      this.#forget(pending);
      this.#events.answered(pending, message);
      const bytes = restored(withId(message, pending.request.id), "result", pending);
      answers.get(pending.reply)?.push(bytes) ?? answers.set(pending.reply, [bytes]);
    }
    for (const [reply, members] of answers) {
      const whole = messages.every(({ bytes }, index) => bytes === members[index]);
      reply.write(whole ? frame.bytes : (!batch && members[0]) || batchBytes(members), members.length);
    }
  }

  #route(message: Message, own: ReplyStream | undefined): void {
    const { method, bytes } = message;
    const listen = textAt(bytes, ["params", "_meta", META.subscriptionId]);
    const token = method === "notifications/progress" ? textAt(bytes, PROGRESS) : undefined;
    const progressing = token === undefined ? undefined : this.#byToken.get(idKey(token));
    if (listen !== undefined) {
      const pending = this.#byId.get(idKey(listen));
      pending?.reply.write(restored(bytes, "params", pending));
    } else if (progressing) {
      const asked = textAt(progressing.request.bytes, TOKEN) ?? "";
      progressing.reply.write(asked === progressing.token ? bytes : spliceAt(bytes, PROGRESS, asked));
    } else if (!this.#endsListen(message)) {
      if (own) own.write(bytes);
      else this.#events.stray(message);
    }
  }

  /** A server may end a subscription by cancelling it. */
  #endsListen(message: Message): boolean {
    const pending = this.#byId.get(cancelledBy(message) ?? "");
    if (pending?.request.method !== "subscriptions/listen") return false;
    pending.reply.write(spliceAt(message.bytes, ["params", "requestId"], pending.request.id));
    this.#giveUp(pending);
    return true;
  }

  #finish(ending: Ending): void {
    for (const pending of this.pending) {
      this.#forget(pending);
      pending.reply.write(failureFrame(pending.request.id, `the server ${ending.cause}`).bytes, 1);
    }
    this.#events.closed(ending);
  }
}

function freshName(): string {
  return `"reprise-${randomUUID()}"`;
}

/** A subscription is known by the id of the request that opened it. */
function restored(bytes: Buffer, body: string, { id, request }: Pending): Buffer {
  return id === request.id ? bytes : spliceAt(bytes, [body, "_meta", META.subscriptionId], request.id);
}
