import type { Call } from "../replay/call.ts";
import type { BaseTake } from "./base-take.ts";
import type { Answer } from "./live-connection.ts";
import { type LiveServers, objectionIn, type Withheld } from "./live-servers.ts";

/** Live servers that follow a history. They start, and start again from a fresh sandbox, whenever it takes that. */
export class HistoryFollower {
  readonly #base: BaseTake;
  #open: { servers: LiveServers; close(): Promise<void> } | undefined;
  /** The writes that the open servers have made. */
  #made: Call[] = [];

  constructor(base: BaseTake) {
    this.#base = base;
  }

  /** Asks and files one call. A server that nothing resets is asked as it is, at the take's final history. */
  async ask(history: readonly Call[], call: Call): Promise<Answer | Withheld> {
    const { reset } = this.#base;
    const wanted = reset ? history : [];
    const objection = this.objectionTo(history, call);
    if (objection) return { objection };
    if (this.#made.some((made, index) => made.ask.key !== wanted[index]?.ask.key)) await this.close();
    try {
      this.#open ??= this.#base.open((await this.#base.placement()).world, reset ? [] : this.#base.writes);
      const { servers } = this.#open;
      for (const write of wanted.slice(this.#made.length)) {
        const answer = await servers.ask(write);
        if ("objection" in answer || answer.failed || answer.wantedInput) {
          return { objection: `the earlier ${write.ask.server}.${write.ask.tool} failed when it was repeated` };
        }
        this.#made.push(write);
      }
      const answer = await servers.ask(call);
      if (call.effect !== "read" && "body" in answer && !answer.failed) this.#made.push(call);

      return answer;
    } catch (error) {
      // The state of a server that failed is not known. Its failure matters more than one in clearing up after it.
      await this.close().catch(() => {});
      throw error;
    }
  }

  /** What can be said against a call without starting anything. */
  objectionTo(history: readonly Call[], call: Call): string | undefined {
    const { reset, options } = this.#base;
    for (const write of reset ? history.slice(this.#made.length) : []) {
      const objection = objectionIn(options, write);
      if (objection) return `the earlier ${write.ask.server}.${write.ask.tool} cannot be repeated, since ${objection}`;
    }
    return objectionIn(options, call);
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    this.#made = [];
    await open?.close();
  }
}
