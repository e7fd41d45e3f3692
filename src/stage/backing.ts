import type { JsonObject } from "../base/json/json.ts";
import type { Origin, TakeLog } from "../cassette/records.ts";
import type { Gate } from "../mcp/secrets/gate.ts";
import type { Dial } from "../mcp/transport/link.ts";
import type { ProbeEvent } from "../scoring/check/probe-event.ts";
import type { StateCondition, TaskSpec } from "../scoring/task/task-spec.ts";
import type { TakeRequest } from "./stage.ts";

/** What answers a stage's takes: the cassette, or live servers. */
export interface Backing {
  readonly servers: readonly string[];
  open(request: TakeRequest, task: TaskSpec | undefined): Promise<TakeBacking>;
}

/** One take's private state: its histories, or its sandbox. */
export interface TakeBacking {
  origin: Extract<Origin, "record" | "replay">;
  world: string | undefined;
  meta: JsonObject;
  workdir: string | undefined;
  gate: Gate;
  /** One connection, with the gate that it is logged through. */
  connect(server: string): { dial: Dial; gate: Gate };
  /** Undefined if the outcome cannot be known. `soFar` reads the take, with the agent's answer. */
  commandProbe(checkpoint: StateCondition, soFar: () => TakeLog): Promise<ProbeEvent | undefined>;
  close(): Promise<void>;
}
