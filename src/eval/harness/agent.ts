import type { Json, JsonObject } from "../../base/json/json.ts";
import type { Gate } from "../../mcp/secrets/gate.ts";
import type { Secret } from "../../mcp/secrets/secrets.ts";
import type { Stage, StageTake } from "../../stage/stage.ts";
import type { Attempt } from "../run/run-format.ts";

/** All that an agent is given for one attempt. */
export interface Assignment {
  taskId: string;
  /** From 1. */
  attempt: number;
  /** Complete, with `${workdir}` expanded. */
  prompt: string;
  /** Its servers and the way to each. Hidden tools, faults, the call limit and `roots/list` are dealt with behind them. */
  take: StageTake;
  /** Fires at a limit or when the run is stopped. The agent must then settle soon, with what it has. */
  signal: AbortSignal;
}

export interface AgentResult extends Partial<Pick<Attempt, "ended" | "error" | "tokens" | "cost" | "turns">> {
  /** Its final message. */
  answer?: string;
  /** How the set-up used up time that was the agent's. It makes a timeout an `error`. */
  heldUp?: string;
  /** Kept in the take's `meta`, such as the end of a command's stderr. */
  meta?: JsonObject;
}

export interface ToolOnOffer {
  /** `SERVER.TOOL`. */
  id: string;
  inputSchema: Json | undefined;
}

export interface Agent {
  /** What reports call it, unless `--name` is given. */
  readonly name: string;
  /** What makes it this agent. It is stored, and a run resumes only if it is unchanged. */
  readonly settings: JsonObject;
  /** What to keep out of the run's files, beside the secrets of the environment and the config. */
  readonly secrets?: readonly Secret[];
  /** What may keep it from working with these tools, in sentences. It is asked before the run starts. */
  warnOfTools?(tools: readonly ToolOnOffer[]): string[];
  /** Called once, before the first attempt. `gate` knows the run's secrets. */
  open?(stage: Stage, gate: Gate): Promise<void>;
  /** Called for several attempts at once. Rejecting, like `ended: "error"`, means that the set-up failed. */
  attempt(assignment: Assignment): Promise<AgentResult>;
  close?(): Promise<void>;
}
