import type { Json } from "../base/json/json.ts";
import { Binding } from "../mcp/tools/binding.ts";
import type { Call } from "../replay/call.ts";
import { madeIn, type Written } from "../replay/written.ts";
import type { BaseTake } from "./base-take.ts";
import type { Answer } from "./live-connection.ts";
import { type LiveServers, objectionIn, type Withheld } from "./live-servers.ts";

/** Live servers that follow a history. They start, and start again from a fresh sandbox, whenever it takes that. */
export class HistoryFollower {
  readonly #base: BaseTake;
  #open: { servers: LiveServers; close(): Promise<void> } | undefined;
  /** The writes that the open servers have made, as the history spells them, each with the answer that it got here. */
  #made: { call: Call; body: Json; isBound?: boolean }[] = [];
  /** From the made values that the history was given to those that the open servers made. */
  #binding = new Binding();

  constructor(base: BaseTake) {
    this.#base = base;
  }

  /** Asks and files one call. A server that nothing resets is asked as it is, at the take's final history. The answer is in the history's made values. */
  async ask(history: readonly Written[], call: Call): Promise<Answer | Withheld> {
    const { reset } = this.#base;
    const wanted = reset ? history : [];
    const objection = this.objectionTo(history, call);
    if (objection) return { objection };
    if (this.#made.some((made, index) => made.call.ask.key !== wanted[index]?.call.ask.key)) await this.close();
    try {
      this.#open ??= this.#base.open((await this.#base.placement()).world, reset ? [] : this.#base.writes);
      const { servers } = this.#open;
      const send = (asked: Call): Promise<Answer | Withheld> =>
        servers.ask(asked.with(this.#binding.forward(asked.ask.params)));
      for (const [index, write] of wanted.entries()) {
        const made = this.#made[index] ?? (await send(write.call));
        if ("objection" in made || ("failed" in made && (made.failed || made.wantedInput))) {
          return {
            objection: `the earlier ${write.call.ask.server}.${write.call.ask.tool} failed when it was repeated`,
          };
        }
        if (!("isBound" in made)) this.#binding.learn(madeIn(write, made, true), made.body);
        this.#made[index] = { call: write.call, body: made.body, isBound: true };
      }
      const answer = await send(call);
      if ("objection" in answer) return answer;
      if (call.effect !== "read" && !answer.failed) this.#made.push({ call, body: answer.body });
      return { ...answer, body: this.#binding.backward(answer.body) };
    } catch (error) {
      // The state of a server that failed is not known. Its failure matters more than one in clearing up after it.
      await this.close().catch(() => {});
      throw error;
    }
  }

  /** What can be said against a call without starting anything. */
  objectionTo(history: readonly Written[], call: Call): string | undefined {
    const { reset, options } = this.#base;
    for (const { call: write } of reset ? history.slice(this.#made.length) : []) {
      const objection = objectionIn(options, write);
      if (objection) return `the earlier ${write.ask.server}.${write.ask.tool} cannot be repeated, since ${objection}`;
    }
    return objectionIn(options, call);
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    this.#made = [];
    this.#binding = new Binding();
    await open?.close();
  }
}
