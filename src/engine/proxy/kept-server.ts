import { messageOf } from "../../base/reprise-error.ts";
import { Awaited } from "../../mcp/transport/awaited.ts";
import { type Dial, type Ending, envelopeOf, type Frame, type Link, type Listener } from "../../mcp/transport/link.ts";
import { errorBytes, idKey, type Message, withId } from "../../mcp/wire/message.ts";
import { ERROR, isCall } from "../../mcp/wire/protocol.ts";

const LEFT: Ending = { cause: "was closed", asked: true, code: 0 };
const BORROWED = '"reprise-probe-';
const EXIT_MS = 1500;

/**
 * A live server whose process outlasts the agent's connection, so that Reprise can ask that very process about its
 * state. A server that keeps its state in memory would lose it in a restart.
 */
export class KeptServer {
  readonly #server: Dial;
  readonly #processes = new Set<KeptProcess>();
  #lastCalled: KeptProcess | undefined;

  constructor(server: Dial) {
    this.#server = server;
  }

  /** The agent's way in. A process that it has left ends before the next one starts, as it would have without this. */
  readonly dial: Dial = (listener) => {
    const left = [...this.#processes].filter((process) => !process.attended);
    const process: KeptProcess = new KeptProcess(this.#server, listener, left, () => {
      this.#lastCalled = process;
    });
    this.#processes.add(process);
    void process.gone.then(() => this.#processes.delete(process));
    return process;
  };

  /** A second client on the process that the agent last called. If there is none, it gets one of its own. */
  readonly borrow: Dial = (listener) => {
    const ready = [...this.#processes].filter((process) => process.usable);
    const process = ready.find((one) => one === this.#lastCalled) ?? ready.at(-1);
    return process ? process.lend(listener) : this.#server(listener);
  };

  async close(): Promise<void> {
    await Promise.all([...this.#processes].map((process) => process.stop()));
  }
}

class KeptProcess implements Link {
  readonly gone: Promise<void>;
  readonly #awaited = new Awaited();
  readonly #onCall: () => void;
  #agent: Listener | undefined;
  #borrower: Listener | undefined;
  #link: Link | undefined;
  /** What the agent sent before the process started. */
  readonly #early: Frame[] = [];
  /** The agent's `initialize`, with its answer once there is one. */
  #opening: { id: string; answer?: Message } | undefined;
  #heard = false;
  #ending = false;
  #stopped = false;
  #loans = 0;

  constructor(server: Dial, agent: Listener, earlier: readonly KeptProcess[], onCall: () => void) {
    this.#agent = agent;
    this.#onCall = onCall;
    this.gone = new Promise((resolve) => {
      const closed = (ending: Ending): void => {
        this.#stopped = true;
        this.#borrower?.closed(ending);
        this.#agent?.closed(ending);
        this.#agent = this.#borrower = undefined;
        resolve();
      };
      const start = (): void => {
        if (this.#stopped) {
          closed(LEFT);
          return;
        }
        this.#link = server({
          frame: (frame) => this.#receive(frame),
          closed,
          congested: (is) => this.#agent?.congested?.(is),
        });
        for (const frame of this.#early.splice(0)) this.#link.send(frame);
      };
      Promise.all(earlier.map((process) => process.stop()))
        .then(start)
        .catch((error: unknown) => closed({ cause: `could not start: ${messageOf(error)}`, asked: false, error }));
    });
  }

  get attended(): boolean {
    return this.#agent !== undefined;
  }

  get usable(): boolean {
    return this.#heard && !this.#stopped && (!this.#opening || this.#opening.answer !== undefined);
  }

  send(frame: Frame): void {
    this.#awaited.sent(frame);
    for (const { method, id } of envelopeOf(frame).messages) {
      if (method === "initialize") this.#opening = { id };
      else if (isCall(method)) this.#onCall();
    }
    if (this.#link) this.#link.send(frame);
    else this.#early.push(frame);
  }

  end(): void {
    this.#ending = true;
    if (this.#awaited.size === 0) this.close();
  }

  close(): void {
    const agent = this.#agent;
    this.#agent = undefined;
    this.#link?.congested?.(false);
    queueMicrotask(() => agent?.closed(LEFT));
  }

  congested(congested: boolean): void {
    if (this.#agent) this.#link?.congested?.(congested);
  }

  /** The borrower's ids get a prefix, and its handshake gets the answer that the agent's got. */
  lend(borrower: Listener): Link {
    this.#borrower = borrower;
    const loan = ++this.#loans;
    const leave = (): void => {
      if (this.#borrower !== borrower) return;
      this.#borrower = undefined;
      queueMicrotask(() => borrower.closed(LEFT));
    };
    const send = (frame: Frame): void => {
      for (const message of envelopeOf(frame).messages) {
        const { kind, method, id } = message;
        if (method === "initialize") {
          const answer = this.#opening?.answer;
          const bytes = answer ? withId(answer, id) : errorBytes(id, ERROR.unknownMethod, "Method not found");
          queueMicrotask(() => borrower.frame({ bytes }));
        } else if (kind === "request") this.#link?.send({ bytes: withId(message, `${BORROWED}${loan}-${id}"`) });
        else if (kind === "response") this.#link?.send(frame);
      }
    };
    return { send, end: leave, close: leave };
  }

  /** Ends it as a client would, and stops it if it stays. */
  async stop(): Promise<void> {
    if (!this.#stopped) this.#link?.end();
    this.#stopped = true;
    const timer = setTimeout(() => this.#link?.close(), EXIT_MS);
    await this.gone;
    clearTimeout(timer);
  }

  #receive(frame: Frame): void {
    const [first] = envelopeOf(frame).messages;
    if (first?.kind === "response" && first.id.startsWith(BORROWED)) {
      const [loan, id = ""] = first.id.slice(BORROWED.length, -1).split("-");
      if (Number(loan) === this.#loans) this.#borrower?.frame({ bytes: withId(first, id), outcomes: frame.outcomes });
      return;
    }
    if (first?.kind === "response") {
      this.#heard ||= !first.isError;
      if (this.#opening && idKey(first.id) === idKey(this.#opening.id)) this.#opening.answer ??= first;
    }
    this.#awaited.received(frame);
    if (this.#agent) this.#agent.frame(frame);
    else if (first?.kind === "request") this.#borrower?.frame(frame);
    if (this.#ending) this.end();
  }
}
