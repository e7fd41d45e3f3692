import { MAX_DEPTH, MAX_MESSAGE_BYTES } from "../../base/json/limits.ts";
import { errorBytes } from "../wire/message.ts";
import { guessEnvelope } from "../wire/oversized.ts";
import { ERROR } from "../wire/protocol.ts";
import { envelopeOf, type Frame } from "./link.ts";

/** What takes the place of a frame that is over a limit, so that neither side is left waiting. */
export interface Refusal {
  cause: string;
  /** Errors for the requests in it, to go back to its sender. */
  back: Frame[];
  /** Errors in place of the answers in it, to go on to whoever waits for them. */
  onward: Frame[];
  /** It may have been an answer, but to what is not known. */
  anonymous: boolean;
}

export function refusalOf(frame: Frame): Refusal | undefined {
  if (frame.oversized) {
    const guess = guessEnvelope(frame.oversized);
    const cause = `a message of ${frame.oversized.size} bytes is over Reprise's limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MiB`;
    return { ...refuse(frame, cause, guess.id ? [guess] : []), anonymous: !guess.id };
  }
  const { depth, messages } = envelopeOf(frame);
  if (depth <= MAX_DEPTH) return undefined;
  const awaited = messages.filter(({ id }) => id).map(({ id, kind }) => ({ id, isResponse: kind === "response" }));
  return refuse(frame, `a message nested ${depth} deep is over Reprise's limit of ${MAX_DEPTH}`, awaited);
}

function refuse({ channel }: Frame, cause: string, messages: { id: string; isResponse: boolean }[]): Refusal {
  const refusal: Refusal = { cause, back: [], onward: [], anonymous: false };
  for (const { id, isResponse } of messages) {
    const bytes = errorBytes(id, ERROR.refused, `Refused: ${cause}.`);
    (isResponse ? refusal.onward : refusal.back).push({ bytes, channel, outcomes: [{ note: { failure: cause } }] });
  }
  return refusal;
}
