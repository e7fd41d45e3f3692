import { asObject, type JsonObject } from "../../base/json/json.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { cancelledBy } from "../../mcp/transport/awaited.ts";
import { failureFrame } from "../../mcp/transport/failure.ts";
import { type Channel, type Dial, type Ending, envelopeOf, type Link } from "../../mcp/transport/link.ts";
import { bodyOf, idKey, type Message, requestBytes } from "../../mcp/wire/message.ts";
import type { Outcome } from "../../mcp/wire/outcome.ts";

export interface Answer {
  message: Message;
  outcome: Outcome | undefined;
}

export interface MemberEvents {
  /** A request or a notification of the server's. */
  said(message: Message, channel: Channel | undefined, settle: boolean | undefined): void;
  closed(ending: Ending): void;
}

export function resultOf({ message }: Answer): JsonObject | undefined {
  return message.isError ? undefined : asObject(bodyOf(message));
}

/** One server behind the all-servers endpoint. */
export class Member {
  readonly name: string;
  /** From its handshake. Undefined before one, which the modern era does not need. */
  capabilities: JsonObject | undefined;
  ending: Ending | undefined;
  readonly #link: Link | undefined;
  readonly #waiting = new Map<string, { id: string; onAnswer(answer: Answer): void }>();
  #asked = 0;

  constructor(name: string, dial: Dial, events: MemberEvents) {
    this.name = name;
    const closed = (ending: Ending): void => {
      this.ending = ending;
      for (const { id, onAnswer } of [...this.#waiting.values()]) onAnswer(this.#failure(id, ending));
      this.#waiting.clear();
      events.closed(ending);
    };
    try {
      this.#link = dial({
        frame: (frame) => {
          for (const [index, message] of envelopeOf(frame).messages.entries()) {
            if (message.kind !== "response") events.said(message, frame.channel, frame.settle);
            else this.#answer({ message, outcome: frame.outcomes?.[index] });
          }
        },
        closed,
      });
    } catch (error) {
      queueMicrotask(() => closed({ cause: `could not start: ${messageOf(error)}`, asked: false, error }));
    }
  }

  get link(): Link | undefined {
    return this.ending ? undefined : this.#link;
  }

  offers(feature: string): boolean {
    return !this.capabilities || this.capabilities[feature] !== undefined;
  }

  /** Passes a client's request on under its own id. */
  forward(id: string, bytes: Buffer, channel: Channel | undefined, onAnswer: (answer: Answer) => void): void {
    if (this.ending) onAnswer(this.#failure(id, this.ending));
    else {
      this.#waiting.set(idKey(id), { id, onAnswer });
      this.#link?.send({ bytes, channel });
    }
  }

  /** A request of the endpoint's own. */
  ask(method: string, params: JsonObject): Promise<Answer> {
    const id = `"reprise-all-${this.#asked++}"`;
    return new Promise((resolve) => this.forward(id, requestBytes(id, method, params), undefined, resolve));
  }

  /** A cancellation goes only to the server that has the request. */
  notify(notification: Message, channel: Channel | undefined): void {
    const cancelled = cancelledBy(notification);
    if (cancelled === undefined || this.#waiting.delete(cancelled))
      this.link?.send({ bytes: notification.bytes, channel });
  }

  #answer(answer: Answer): void {
    const key = idKey(answer.message.id);
    const waiting = this.#waiting.get(key);
    this.#waiting.delete(key);
    waiting?.onAnswer(answer);
  }

  #failure(id: string, { cause }: Ending): Answer {
    const frame = failureFrame(id, `server "${this.name}" ${cause}`);
    return { message: envelopeOf(frame).messages[0] as Message, outcome: frame.outcomes?.[0] };
  }
}
