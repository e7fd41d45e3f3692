import type { Mode } from "../../stage/mode.ts";
import type { Agent } from "./agent.ts";
import type { Filters } from "./select-tasks.ts";
import type { Shard } from "./shard.ts";
import type { Exposure } from "./tool-pool.ts";

export interface RunOptions extends Filters, Exposure {
  /** A suite's folder, a pack or `starter`. */
  suite: string;
  out: string;
  agent: Agent | "reference";
  name?: string;
  mode: Mode;
  k: number;
  jobs: number;
  shard?: Shard;
  timeoutS: number;
  maxCalls?: number;
  paragraphs?: number;
  strict?: boolean;
  /** Discards the results that `out` holds, instead of resuming them. */
  fresh?: boolean;
  config?: string;
  trust?: boolean;
  /** False serves the local servers from the cassette too. */
  local?: boolean;
  /** Stops the run. Attempts that it cuts short leave no result. */
  signal: AbortSignal;
  warn(text: string): void;
}
