import { errorBytes } from "../wire/message.ts";
import { ERROR } from "../wire/protocol.ts";
import type { Channel, Frame } from "./link.ts";

/** The error that stands in for an answer which will not come. It is marked, so that no cassette takes it for one. */
export function failureFrame(id: string, failure: string, channel?: Channel): Frame {
  const bytes = errorBytes(id, ERROR.upstream, `Reprise got no answer: ${failure}.`);
  return { bytes, channel, outcomes: [{ note: { failure } }] };
}
