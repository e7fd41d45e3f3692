/** What a log says about an answer besides its bytes. */

import type { JsonObject } from "../../base/json/json.ts";
import { isServersOwn, type Served } from "./served.ts";

/** Why an answer is not faithful. */
export type Reason =
  | "history"
  | "world"
  | "option"
  | "query"
  | "free-text"
  | "overlap"
  | "unanswered"
  | "after-approximate"
  | "after-assumed"
  | "after-failure"
  | "after-reads"
  | "defaults"
  | "session"
  | "key-order"
  | "schema"
  | "reply"
  | "secret"
  | "era"
  | "capability"
  | "used-up"
  | "unrecorded";

/** The recording closest to a request that missed. None of it is shown to the agent. */
export interface Nearest {
  take: string;
  exchange: number;
  tool?: string;
  /** The first path that differs, with both values shortened. Absent if the requests are the same. */
  path?: string;
  recorded?: string;
  asked?: string;
}

/** What was tried against a call that was not served faithfully, and would serve it next time. */
export interface Cure {
  /** A rule for its tool, as a config has it. */
  rule?: JsonObject;
  /** `unrecorded_writes: assume` would acknowledge it. */
  assume?: true;
  /** Whether `widen --misses` may record its answer. A read known only by its name must first be declared one. */
  widen: boolean | "if-declared";
}

export interface Note {
  /** The gate replaced a secret in this message. */
  redacted?: true;
  /** Which exchange this message belongs to could not be told for certain. */
  ambiguous?: true;
  /** Copied from another take, so that this one stands alone. */
  carried?: true;
  /** The tool schemas in this list were inferred from calls; no server gave them. */
  inferred?: true;
  /** Reprise wrote this error because the server could not answer. */
  failure?: string;
  /** The exchange of the cassette that was replayed. */
  source?: number;
  reasons?: Reason[];
  /** One sentence for a person on why it was served this way. */
  detail?: string;
  nearest?: Nearest;
  cure?: Cure;
  /** The schema's defaults for the arguments that the call left out. */
  defaults?: JsonObject;
  /** The call joined the take's history. */
  wrote?: true;
  /** One of several recorded answers that are served in order, or a failed write: later answers may depend on it. */
  queued?: true;
  /** This very read was recorded in this world under another history, and no write that differs touches it. */
  untouched?: true;
  /** The read that missed only told the server something, as `think` does, so the miss kept nothing from the agent. */
  remark?: true;
}

/** How an answer was served. An answer that Reprise wrote for a dead server has no `served`. */
export interface Outcome {
  served?: Served;
  note?: Note;
}

/** Whether an answer showed the agent what the live server would have, as far as a verdict is concerned. */
export function isEvidence({ served, note }: Outcome): boolean {
  return isServersOwn(served) || note?.untouched === true;
}
