/**
 * A stage is everything behind the daemon's routes: the cassette or live servers, the log, and the takes in progress.
 * It knows nothing of HTTP, so a run or a test can use one directly.
 */

import type { JsonObject } from "../base/json/json.ts";
import type { TakeLog } from "../cassette/records.ts";
import type { Dial } from "../mcp/transport/link.ts";
import type { Verdict } from "../scoring/check/verdict.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";

export interface TakeRequest {
  name?: string;
  taskId?: string;
  /** In place of `taskId`, for a task that need not be in the suite. */
  task?: TaskSpec;
  /** The take of the cassette to replay from. */
  from?: string;
  world?: string;
  /** The only tools that its agent may see, each as `SERVER.TOOL` or `SERVER.*`. The default is the task's `enabled_tools`. */
  tools?: readonly string[];
  /** Chooses where the task's faults fall. */
  seed?: string;
  /** Tool calls beyond `calls` are refused, and `reached` hears of each. */
  limit?: { calls: number; reached(): void };
}

export interface TakeEnding {
  answer?: string;
  /** The set-up failed around the agent. No probe is run, and the verdict is `error`. */
  failure?: string;
  meta?: JsonObject;
}

export interface StageTake {
  readonly name: string;
  /** The servers that its agent may reach. */
  readonly servers: readonly string[];
  /** Those that run for real in this take. */
  readonly live?: readonly string[];
  readonly task?: TaskSpec;
  /** What `${workdir}` stands for, if anything. */
  readonly workdir?: string;
  /** Each use of the dial is one more logged connection of this take. */
  dial(server: string): Dial;
  /** Logs a call to a server that is hidden from its agent, with the refusal that it got. Returns false for any other server. */
  logHidden?(server: string, request: Buffer, refusal: Buffer): boolean;
  warn?(text: string): void;
  /** Closes its connections and frees what it held. If it was opened for a task, resolves to the line of `check --json`. */
  end(ending?: TakeEnding): Promise<Verdict | undefined>;
}

export interface Stage {
  readonly servers: readonly string[];
  /** Rejects with a `RepriseError` for a name in use, an unknown task or take, or a sandbox that fails. */
  openTake(request?: TakeRequest): Promise<StageTake>;
  /** Ends the takes that are still open, stops every child and closes every file. */
  close(): Promise<void>;
}

/** A take as a run needs it, which scores the log itself. */
export interface SealableTake extends StageTake {
  /** Ends it as `end` does. If it was opened for a task, resolves to what was logged. */
  seal(ending?: TakeEnding): Promise<TakeLog | undefined>;
}
