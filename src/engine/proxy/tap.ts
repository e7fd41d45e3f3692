import { textAt } from "../../base/json/scan.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { nowMicros } from "../../cassette/cassette-writer.ts";
import { failureFrame } from "../../mcp/transport/failure.ts";
import { type Dial, type Ending, envelopeOf, type Frame, type Link, type Listener } from "../../mcp/transport/link.ts";
import { refusalOf } from "../../mcp/transport/refusal.ts";
import { idKey, type Message } from "../../mcp/wire/message.ts";
import type { Outcome } from "../../mcp/wire/outcome.ts";
import type { ConnectionLog, Stored } from "./connection-log.ts";
import { type OpenRequest, OpenRequests } from "./open-requests.ts";

export interface TapOptions {
  /**
   * For a server that answers at once from state that other processes share. It is called before each frame is
   * passed on, and no other process writes until the frame and its answers are in the log.
   */
  synchronize?(frame: Frame): void;
  /** Hears of each answer once it is committed. */
  onAnswer?(request: Stored, outcome: Outcome): void;
}

/** After the client's last message: how long a busy server may stay silent, and an idle one may take to exit. */
const DRAIN_MS = 10_000;
const EXIT_MS = 1500;
const STDERR_IN_ERROR = 2000;
const LIVE: Outcome = { served: "live" };

/** Passes every frame on unchanged and writes it to a log. An answer is committed before the client gets it. */
export function tap(server: Dial, openLog: () => ConnectionLog, options: TapOptions = {}): Dial {
  return (listener) => new Tap(server, openLog(), listener, options);
}

class Tap implements Link {
  readonly #server: Link;
  readonly #log: ConnectionLog;
  readonly #client: Listener;
  readonly #options: TapOptions;
  readonly #requests = new OpenRequests();
  /** The server's own requests have their own ids. */
  readonly #serverRequests = new Map<string, OpenRequest | undefined>();
  /** What the server said while a frame was being passed to it. */
  #held: Frame[] | undefined;
  #stopTimer: NodeJS.Timeout | undefined;
  #ended = false;
  #closed = false;
  #broken: { error: unknown } | undefined;

  constructor(server: Dial, log: ConnectionLog, client: Listener, options: TapOptions) {
    this.#log = log;
    this.#client = client;
    this.#options = options;
    this.#server = server({
      frame: (frame) => (this.#held ? this.#held.push(frame) : this.#receive(frame)),
      closed: (ending) => (this.#held ? queueMicrotask(() => this.#finish(ending)) : this.#finish(ending)),
      congested: (congested) => client.congested?.(congested),
    });
  }

  send(frame: Frame): void {
    const at = nowMicros();
    const { messages } = envelopeOf(frame);
    const opened = messages.map((message) =>
      message.kind === "request" ? { message, channel: frame.channel, at } : undefined,
    );
    if (this.#broken || this.#closed) {
      for (const request of opened) if (request) this.#client.frame(failureFor(request, "the connection has closed"));
      return;
    }
    for (const request of opened) if (request) this.#requests.open(request);
    const held: Frame[] = [];
    const write = (): void => {
      if (messages.length === 0) this.#log.noise(frame.bytes);
      for (const [index, message] of messages.entries()) this.#writeClient(message, opened[index]);
    };
    try {
      const { synchronize } = this.#options;
      if (synchronize) {
        this.#log.cassette.transaction(() => {
          write();
          synchronize(frame);
          this.#pass(frame, held);
          for (const answer of held) this.#writeServer(answer);
        });
        for (const answer of held) this.#client.frame(answer);
        return;
      }
      // Alone, the commit can run while the server works. Beside other writers it must come first, to keep the order true.
      const first = this.#log.cassette.contended || !this.#log.joined;
      if (first) write();
      this.#pass(frame, held);
      if (!first) write();
    } catch (error) {
      this.#break(error, opened);
      return;
    }
    for (const answer of held) this.#receive(answer);
  }

  end(): void {
    this.#ended = true;
    this.#scheduleStop();
    this.#server.end();
  }

  close(signal?: NodeJS.Signals): void {
    this.#server.close(signal);
  }

  congested(congested: boolean): void {
    this.#server.congested?.(congested);
    if (congested) clearTimeout(this.#stopTimer);
    else this.#scheduleStop();
  }

  #pass(frame: Frame, held: Frame[]): void {
    this.#held = held;
    try {
      this.#server.send(frame);
    } finally {
      this.#held = undefined;
    }
  }

  #writeClient(message: Message, opened: OpenRequest | undefined): void {
    if (opened) {
      opened.stored = this.#log.request(message.bytes, message.method, opened.at);
      return;
    }
    let request: OpenRequest | undefined;
    if (message.kind === "response") {
      request = this.#serverRequests.get(idKey(message.id));
      this.#serverRequests.delete(idKey(message.id));
      if (request) request.asking = false;
    } else if (message.method === "notifications/cancelled") {
      request = this.#requests.withId(textAt(message.bytes, ["params", "requestId"]));
      if (request) this.#requests.cancel(request);
    }
    this.#log.part("client", message.bytes, request?.stored);
  }

  #receive(frame: Frame): void {
    if (this.#broken) return;
    const refusal = refusalOf(frame);
    if (refusal) {
      for (const error of refusal.back) this.#server.send(error);
      const lost = refusal.anonymous
        ? this.#requests.awaited().map((request) => failureFor(request, refusal.cause))
        : [];
      for (const error of [...refusal.onward, ...lost]) this.#receive(error);
      return;
    }
    const { messages } = envelopeOf(frame);
    const answered: (OpenRequest | undefined)[] = [];
    try {
      if (messages.length > 1) this.#log.cassette.transaction(() => this.#writeServer(frame, answered));
      else this.#writeServer(frame, answered);
    } catch (error) {
      this.#break(error, answered);
      return;
    }
    this.#scheduleStop();
    // Half a line from a dying server would only garble the errors that follow it.
    if (frame.unterminated && messages.length === 0 && this.#requests.awaited().length > 0) return;
    this.#client.frame(frame);
  }

  #writeServer(frame: Frame, answered: (OpenRequest | undefined)[] = []): void {
    const { messages } = envelopeOf(frame);
    if (messages.length === 0) this.#log.noise(frame.bytes);
    for (const [index, message] of messages.entries()) {
      if (message.kind === "response") {
        const request = this.#requests.answer(message.id, frame.channel);
        answered.push(request);
        this.#writeAnswer(message, request, frame.outcomes?.[index]);
        continue;
      }
      const { request, ambiguous } = this.#requests.attribute(message, frame.channel);
      if (message.kind === "request") this.#serverRequests.set(idKey(message.id), request);
      if (message.kind === "request" && request) request.asking = true;
      this.#log.part("server", message.bytes, request?.stored, ambiguous ? { note: { ambiguous } } : {});
    }
  }

  #writeAnswer({ bytes }: Message, request: OpenRequest | undefined, known: Outcome | undefined): void {
    if (!request?.stored || (request.collided && !known)) {
      this.#log.part("server", bytes, undefined, { note: { ambiguous: true } });
      return;
    }
    this.#log.part("answer", bytes, request.stored, known ?? LIVE);
    this.#options.onAnswer?.(request.stored, known ?? LIVE);
  }

  #scheduleStop(): void {
    if (!this.#ended || this.#closed) return;
    clearTimeout(this.#stopTimer);
    this.#stopTimer = setTimeout(() => this.close(), this.#requests.awaited().length > 0 ? DRAIN_MS : EXIT_MS);
  }

  /** An answer that cannot be committed is never delivered, so the recording stops loudly. */
  #break(error: unknown, also: (OpenRequest | undefined)[]): void {
    this.#broken = { error };
    for (const request of new Set([...this.#requests.all(), ...also])) {
      if (request) this.#client.frame(failureFor(request, messageOf(error).replace(/\.$/, "")));
    }
    this.#server.close();
  }

  #finish(ending: Ending): void {
    this.#closed = true;
    clearTimeout(this.#stopTimer);
    const stderr = this.#log.gate
      .passText(ending.stderr ?? "")
      .trim()
      .slice(-STDERR_IN_ERROR);
    const cause = `server "${this.#log.server}" ${ending.cause}${stderr && `. Its stderr ended with: ${stderr}`}`;
    const awaited = this.#broken ? [] : this.#requests.awaited();
    // A server that its client stopped has not failed, but one that gave up with calls in hand has.
    const failed =
      ending.error !== undefined ||
      (ending.asked ? awaited.length > 0 && !!ending.code : awaited.length > 0 || ending.code !== 0);
    for (const request of awaited) {
      if (failed) this.#receive(failureFor(request, cause));
      else this.#client.frame(failureFor(request, cause));
    }
    try {
      if (failed && !this.#broken && this.#log.joined) this.#log.event({ type: "failure", cause });
      if (!this.#broken) this.#log.close();
    } catch (error) {
      this.#broken = { error };
    }
    this.#client.closed({ ...ending, ...this.#broken });
  }
}

function failureFor({ message, channel }: OpenRequest, failure: string): Frame {
  return failureFrame(message.id, failure, channel);
}
