import { textAt } from "../../base/json/scan.ts";
import { idKey, type Message } from "../wire/message.ts";
import { failureFrame } from "./failure.ts";
import { envelopeOf, type Frame } from "./link.ts";

/** The `idKey` of the request that a message cancels, if it is a cancellation. */
export function cancelledBy({ method, bytes }: Message): string | undefined {
  return method === "notifications/cancelled" ? idKey(textAt(bytes, ["params", "requestId"]) ?? "") : undefined;
}

/** The requests on one link whose client still expects an answer. */
export class Awaited {
  readonly #requests = new Map<string, { id: string; channel: Frame["channel"] }>();

  get size(): number {
    return this.#requests.size;
  }

  sent(frame: Frame): void {
    for (const message of envelopeOf(frame).messages) {
      const { kind, id, method } = message;
      if (kind === "notification") this.#requests.delete(cancelledBy(message) ?? "");
      else if (kind === "request" && method !== "subscriptions/listen")
        this.#requests.set(idKey(id), { id, channel: frame.channel });
    }
  }

  received(frame: Frame): void {
    for (const { kind, id } of envelopeOf(frame).messages) if (kind === "response") this.#requests.delete(idKey(id));
  }

  /** Gives up on them all, with an error for each. */
  fail(failure: string): Frame[] {
    const errors = [...this.#requests.values()].map(({ id, channel }) => failureFrame(id, failure, channel));
    this.#requests.clear();
    return errors;
  }
}
