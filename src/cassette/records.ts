/** The shapes that a cassette stores and gives back. This file is pure, so that the checker can share it. */

import type { Json, JsonObject } from "../base/json/json.ts";
import type { SecretValues } from "../mcp/secrets/placeholder.ts";
import type { Note, Outcome } from "../mcp/wire/outcome.ts";
import { SERVED, type Served } from "../mcp/wire/served.ts";
import type { Origin } from "./origin.ts";

/** The position in this list is the stored value: only append. */
export const KINDS = ["request", "answer", "client", "server", "noise", "event"] as const;

/**
 * `request` opens an exchange and `answer` closes it. `client` and `server` are all other messages, by sender.
 * `noise` is a line that is no message. `event` is Reprise's own record of something that was not on the wire.
 */
export type Kind = (typeof KINDS)[number];

export interface Take {
  id: number;
  name: string;
  world: string;
  origin: Origin;
  taskId: string | undefined;
  /** Milliseconds since 1970, like `endedAt`. */
  startedAt: number;
  /** Undefined while it is live, and for good if its writer was killed. */
  endedAt: number | undefined;
  /** The agent's final message. */
  answer: string | undefined;
  /** `rules` holds the config's matching rules, and `cassette` and `from` what a log was served from. */
  meta: JsonObject;
}

export interface Connection {
  id: number;
  /** 0 for a process that only probed with `server/discover`. */
  take: number;
  server: string;
  /** A `probe` connection is Reprise's own: its calls are not the agent's. */
  role: "agent" | "probe";
  /** Its messages hold `${workdir}` in place of a real folder. */
  sandboxed: boolean;
  /** The process that has it open. */
  owner: string | undefined;
  closed: boolean;
}

/** One stored message. Ids give the order of arrival across all servers and processes. */
export interface Row extends Outcome {
  id: number;
  take: number;
  /** 0 for an event of the whole take. */
  connection: number;
  kind: Kind;
  /** The id of the request that it belongs to; 0 for none, and for a request itself. */
  exchange: number;
  /** Microseconds since 1970. */
  at: number;
  bytes: Buffer;
}

/** `failure` makes a verdict `error`. Other types belong to the parts that write them. */
export interface TakeEvent extends JsonObject {
  type: string;
}

/** A request with its answer, parsed. The rounds of a multi-round call are one exchange. */
export interface Exchange {
  /** The stored id of its first request. */
  id: number;
  /** Its place in the take, from 1, in order of arrival across servers. */
  seq: number;
  connection: number;
  server: string;
  method: string;
  tool: string | undefined;
  params: JsonObject;
  /** A tool's or prompt's arguments; for other methods, the params without `_meta`. */
  arguments: JsonObject;
  result: Json | undefined;
  error: Json | undefined;
  /** Undefined if no server and no recording answered. */
  served: Served | undefined;
  note: Note;
  /** The stored id of its answer, to compare with other exchanges' `id`. */
  answerId: number | undefined;
  /** Microseconds since 1970, like `answeredAt`. */
  at: number;
  answeredAt: number | undefined;
  cancelled: boolean;
  rounds: number;
  /** Made by Reprise to inspect the state, not by the agent. */
  probe: boolean;
}

/** All that the checker may know of a take. */
export interface TakeLog {
  take: Take;
  connections: Connection[];
  exchanges: Exchange[];
  events: TakeEvent[];
  /** What its placeholders stand for. Only the process that wrote the take knows, and it stores that nowhere. */
  secrets?: SecretValues;
}

/** A stored code as its name. One that a later release added counts as a stand-in, so it is never faithful. */
export function servedOf(code: number | null): Served | undefined {
  return code === null ? undefined : (SERVED[code] ?? "approximate");
}
