import { asObject, type Json } from "../base/json/json.ts";
import { isServerFailure } from "../mcp/client/caller.ts";
import { hasDefaults } from "../mcp/tools/arguments.ts";
import { Binding, type Made } from "../mcp/tools/binding.ts";
import type { Ask } from "../mcp/wire/key.ts";
import { isFaithful } from "../mcp/wire/served.ts";
import type { Call } from "../replay/call.ts";
import type { Client } from "../replay/client.ts";
import { UNREPEATED } from "../replay/doubts.ts";
import { History } from "../replay/history.ts";
import { isStanding, standingAnswer } from "../replay/housekeeping.ts";
import { underOtherValues, underSameHistory } from "../replay/same-history.ts";
import type { World } from "../replay/world.ts";
import type { BaseTake } from "./base-take.ts";
import { HistoryFollower } from "./history-follower.ts";
import type { Answer } from "./live-connection.ts";

/** A server that fails this often in a row is not failing over one bad call. */
const MAX_FAILURES = 3;

export interface WalkListener {
  answered(how: "known" | "recorded", call: Call): void;
  /** A call that could not be recorded, and why, as a clause. */
  passedOver(call: Call, reason: string): void;
}

/** Thrown when the live servers turn out to be in another world than the one being walked. */
export class Moved extends Error {}

/** One path through a world, as an agent might take it. Only what replay cannot answer faithfully is asked live. */
export class Walk {
  readonly history: History;
  readonly base: BaseTake;
  readonly #follower: HistoryFollower;
  readonly #listener: WalkListener;
  /** What was answered under the present history. */
  readonly #answers = new Map<string, Answer | undefined>();
  #failures = 0;

  constructor(base: BaseTake, world: World, listener: WalkListener) {
    this.base = base;
    this.history = new History(world);
    this.#follower = new HistoryFollower(base);
    this.#listener = listener;
    for (const { call, id } of base.reset ? [] : base.writes) this.#joinHistory(call, id);
  }

  call(ask: Ask): Call {
    return this.history.world.call(ask);
  }

  /**
   * Undefined if it may not be sent, or got no answer. `made` is what this call made in the take that the walk follows.
   * The walk goes on in those values, since that take's later calls use them.
   */
  async ask(call: Call, made: readonly Made[] = []): Promise<Answer | undefined> {
    // Tools that are the same still refuse under their own names.
    const key = `${call.ask.tool}\n${call.normalKey}`;
    for (const held of [call.normalKey, key]) if (this.#answers.has(held)) return this.#answers.get(held);
    const known = this.#known(call);
    const got = known ?? (await this.#live(call));
    const binding = new Binding();
    if (got?.failed === false) binding.learn(made, got.body);
    const answer = got && { ...got, body: binding.backward(got.body) };
    if (answer) this.#listener.answered(known ? "known" : "recorded", call);
    if (answer && call.effect !== "read" && !answer.failed) this.#joinHistory(call, answer.exchange, answer.body);
    else this.#answers.set(answer?.failed ? key : call.normalKey, answer);
    return answer;
  }

  async close(): Promise<void> {
    const added = this.base.added.length;
    await this.#follower.close().finally(() => this.base.added.length > added && this.base.reload());
  }

  #known(call: Call): Answer | undefined {
    const { history } = this;
    const { world } = history;
    const { key, method, server } = call.ask;
    const client: Client = { era: "legacy", capabilities: this.base.options.capabilitiesFor(server), replies: [] };
    const searches = [() => underSameHistory(history, call, client, world.withKey(key))];
    if (isStanding(method)) searches.push(() => standingAnswer(history, call, client));
    else if (hasEquivalents(call)) searches.push(() => underSameHistory(history, call, client, world.withTarget(call)));
    searches.push(() => underOtherValues(history, call, client));
    for (const search of searches) {
      const { recording, served, result, note } = search() ?? {};
      // A write that cannot be made here must not move the walk on.
      if (!recording || recording.inferred || (recording.wrote && !this.base.reset)) continue;
      const isSettled =
        isFaithful(served) || note?.reasons?.every((reason) => UNREPEATED.has(reason) && reason !== "session");
      if (isSettled)
        return { body: result ?? recording.body ?? null, failed: recording.failed, exchange: recording.id };
    }
    return undefined;
  }

  async #live(call: Call): Promise<Answer | undefined> {
    let reason = this.#follower.objectionTo(this.history.written, call);
    if (!reason && (await this.base.placement()).world !== this.history.world.name) throw new Moved();
    try {
      const answer = reason ? { objection: reason } : await this.#follower.ask(this.history.written, call);
      if ("body" in answer) this.#failures = 0;
      if ("body" in answer && !answer.wantedInput) return answer;
      reason = "objection" in answer ? answer.objection : "the server asked its client for input";
    } catch (error) {
      if (!isServerFailure(error) || ++this.#failures === MAX_FAILURES) throw error;
      reason =
        error.code === "server-timeout" ? "the server did not answer in time" : "the server ended without answering";
    }
    this.#listener.passedOver(call, reason);
    return undefined;
  }

  #joinHistory(call: Call, source: number | undefined, result?: Json): void {
    this.history.observe(call, { served: "exact", note: { wrote: true, source }, result });
    this.#answers.clear();
  }
}

/** Whether another request could be the same as this one. Looking for those is the slow part of a walk. */
function hasEquivalents({ rule, schema, ask }: Call): boolean {
  return hasDefaults(schema) || rule.sameAs !== undefined || Object.keys(asObject(ask.params.arguments)).length === 0;
}
