/**
 * The one interface of the proxy. Whatever acts as a server is a `Dial`: a child process, a remote URL, the player.
 * Whatever sits in between wraps one `Dial` in another. A face accepts a client and connects it to a `Dial`.
 */

import type { Oversized } from "../../base/json/line-splitter.ts";
import { type Envelope, readEnvelope } from "../wire/message.ts";
import type { Outcome } from "../wire/outcome.ts";

/** One HTTP exchange. Frames that share a channel belong together, whatever their ids. */
export interface Channel {
  /** The client's `Mcp-Param-*` headers, which an intermediary must pass on. */
  paramHeaders?: Record<string, string>;
  /** The error status that a remote server gave with its answer. */
  status?: number;
}

/** One line, event or body, as its sender wrote it. */
export interface Frame {
  bytes: Buffer;
  channel?: Channel;
  /** How each answer in it was served, by its place among the messages. An answer without one is `live`. */
  outcomes?: (Outcome | undefined)[];
  /** The stream ended before this line did. */
  unterminated?: boolean;
  /** It was too big to hold, and `bytes` is empty. */
  oversized?: Oversized;
  /** A byte stream should leave a gap after it: SDK 1.x drops progress that it reads in one chunk with the answer. */
  settle?: boolean;
  /** Kept by `envelopeOf`. */
  envelope?: Envelope;
}

export function envelopeOf(frame: Frame): Envelope {
  frame.envelope ??= readEnvelope(frame.bytes);
  return frame.envelope;
}

export interface Ending {
  /** Completes the sentence "The server ...". */
  cause: string;
  /** It ended because the client's side asked. */
  asked: boolean;
  code?: number;
  signal?: NodeJS.Signals;
  /** The end of what the server wrote to stderr, not yet redacted. */
  stderr?: string;
  /** The set-up itself failed. */
  error?: unknown;
}

export interface Listener {
  frame(frame: Frame): void;
  /** Called once, and last. */
  closed(ending: Ending): void;
  /** The server is reading slower than the client writes, or has caught up. */
  congested?(congested: boolean): void;
}

export interface Link {
  send(frame: Frame): void;
  /** The client will send no more. Answers that are on their way still arrive, and then the link closes. */
  end(): void;
  /** Stops the server now. Safe to call twice. */
  close(signal?: NodeJS.Signals): void;
  /** The client is reading slower than the server writes, or has caught up. */
  congested?(congested: boolean): void;
}

export type Dial = (listener: Listener) => Link;
