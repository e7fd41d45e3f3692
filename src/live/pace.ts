import { setTimeout as sleep } from "node:timers/promises";

/** Requests per second to a server that no sandbox resets, which is usually someone else's. */
export const DEFAULT_RATE = 5;

export interface PaceOptions {
  /** The most requests to send, handshakes aside. */
  budget?: number;
  /** The most of those for each server that no sandbox resets. */
  budgetUnreset?: number;
  /** Requests per second to each server. */
  rate?: number;
  signal?: AbortSignal;
}

/** Thrown in place of a request that must not be sent now. A later run may send it. */
export class Halt extends Error {
  readonly reason: "budget" | "interrupted";
  /** Set if other servers may still be asked. */
  readonly server: string | undefined;

  constructor(reason: Halt["reason"], server?: string) {
    super(reason);
    this.reason = reason;
    this.server = server;
  }
}

/** Counts and spaces the requests that Reprise makes on its own initiative. */
export class Pace {
  sent = 0;
  readonly #options: PaceOptions;
  readonly #servers = new Map<string, { sent: number; due: number }>();

  constructor(options: PaceOptions = {}) {
    this.#options = options;
  }

  /** Resolves when one more request may go. */
  async admit(server: string, reset: boolean): Promise<void> {
    const {
      budget = Infinity,
      budgetUnreset = Infinity,
      rate = reset ? Infinity : DEFAULT_RATE,
      signal,
    } = this.#options;
    const state = this.#servers.get(server) ?? { sent: 0, due: 0 };
    if (this.sent >= budget) throw new Halt("budget");
    if (!reset && state.sent >= budgetUnreset) throw new Halt("budget", server);
    const now = performance.now();
    const start = Math.max(now, state.due);
    this.#servers.set(server, { sent: state.sent + 1, due: start + 1000 / rate });
    if (start > now) await sleep(start - now, undefined, { signal }).catch(() => {});
    if (signal?.aborted) throw new Halt("interrupted");
    this.sent++;
  }
}
