import { statSync } from "node:fs";
import { join } from "node:path";
import { asString, canonicalJson } from "../base/json/json.ts";
import { readCassette } from "../cassette/cassette-reader.ts";
import type { Exchange, Take } from "../cassette/records.ts";
import { type Ask, askOf } from "../mcp/wire/key.ts";
import { isCall, LISTS } from "../mcp/wire/protocol.ts";
import { isGap, isWithheld } from "../mcp/wire/served.ts";
import type { BaseTake } from "./base-take.ts";
import { madeInTake } from "./made-in-take.ts";
import type { WalkPlan } from "./neighbourhood.ts";

/** The base that a log's take was served from, given the name that it stored. Undefined leaves the take out, and a clause says why there is none. */
export type FindBase = (logged: Take, from: string | undefined, server: string) => BaseTake | string | undefined;

/** Hears what became of each call that was a gap. */
export interface GapListener {
  cured(): void;
  /** `reason` is a clause. It is absent if the walk has given one. */
  uncured(ask: Ask, reason?: string): void;
}

/**
 * For each take of a log that met a gap, its calls again, in order. A write that missed succeeds
 * this time, so the calls after it are recorded under the history that the agent will have on its next attempt.
 */
export function plansForMisses(logOrRun: string, findBase: FindBase, listener: GapListener): WalkPlan[] {
  const isRun = statSync(logOrRun, { throwIfNoEntry: false })?.isDirectory();
  const plans = new Map<BaseTake, Map<string, WalkPlan>>();
  readCassette(isRun ? join(logOrRun, "run.cassette") : logOrRun, (log) => {
    for (const take of log.takes()) {
      const exchanges = [...log.exchanges(take)].filter(({ method, served }) => {
        return (isCall(method) || LISTS.has(method)) && served !== undefined && !isWithheld(served);
      });
      const gapped = new Set(exchanges.filter(({ served }) => isGap(served)).map(({ server }) => server));
      const bases = new Map([...gapped].map((server) => [server, findBase(take, asString(take.meta.from), server)]));
      for (const exchange of exchanges) {
        const reason = bases.get(exchange.server);
        if (typeof reason === "string" && isGap(exchange.served)) listener.uncured(askIn(exchange), reason);
      }
      for (const base of new Set(bases.values())) {
        if (typeof base !== "object") continue;
        const own = exchanges.filter(({ server }) => base.servers.includes(server));
        const known = plans.get(base) ?? new Map<string, WalkPlan>();
        plans.set(
          base,
          known.set(canonicalJson(own.map((exchange) => askIn(exchange).key)), planFor(base, own, listener)),
        );
      }
    }
  });
  return [...plans.values()].flatMap((ofBase) => [...ofBase.values()]);
}

function askIn({ server, method, params }: Exchange): Ask {
  return askOf(server, method, params);
}

function planFor(base: BaseTake, exchanges: readonly Exchange[], listener: GapListener): WalkPlan {
  return {
    base,
    async run(walk) {
      const steps = exchanges.map((exchange) => ({
        exchange,
        call: walk.call(askIn(exchange)),
        body: exchange.result,
        wrote: exchange.note.wrote === true,
      }));
      for (const [{ call, exchange }, made] of madeInTake(steps)) {
        const isMade = !base.reset && base.writes.some((write) => write.call.normalKey === call.normalKey);
        const answer = isMade ? undefined : await walk.ask(call, made);
        if (!isGap(exchange.served) || !isCall(exchange.method)) continue;
        const isOutOfReach = isMade || (answer && !base.reset && exchange.note.cure?.widen === false);
        if (isOutOfReach)
          listener.uncured(
            call.ask,
            `no sandbox resets ${call.ask.server}, so it cannot be put into the state in which it was asked`,
          );
        else if (answer) listener.cured();
        else listener.uncured(call.ask);
      }
    },
  };
}
