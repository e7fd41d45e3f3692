/**
 * A stage is everything behind the daemon's routes: the cassette or live servers, the log, and the takes in progress.
 * It knows nothing of HTTP, so a run or a test can use one directly.
 */
import type { Dial } from "../transport/link.ts";
import type { JsonObject } from "../wire/json.ts";

export interface TakeRequest {
  name?: string;
  taskId?: string;
  /** The take of the cassette to replay from. */
  from?: string;
  world?: string;
}

export interface StageTake {
  readonly name: string;
  /** The servers that its agent may reach. */
  readonly servers: readonly string[];
  /** Each use of the dial is one more logged connection of this take. */
  dial(server: string): Dial;
  /** Closes its connections and frees what it held. If it was opened for a task, resolves to the line of `check --json`. */
  end(ending?: { answer?: string }): Promise<JsonObject | undefined>;
}

export interface Stage {
  readonly servers: readonly string[];
  /** Rejects with a `RepriseError` for a name in use, an unknown task or take, or a sandbox that fails. */
  openTake(request?: TakeRequest): Promise<StageTake>;
  /** Ends the takes that are still open, stops every child and closes every file. */
  close(): Promise<void>;
}
