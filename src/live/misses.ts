import { statSync } from "node:fs";
import { join } from "node:path";
import { asString, canonicalJson } from "../base/json/json.ts";
import { readCassette } from "../cassette/cassette-reader.ts";
import type { Take } from "../cassette/records.ts";
import { type Ask, askOf } from "../mcp/wire/key.ts";
import { isCall, LISTS } from "../mcp/wire/protocol.ts";
import { isGap, isWithheld } from "../mcp/wire/served.ts";
import type { BaseTake } from "./base-take.ts";
import type { WalkPlan } from "./neighbourhood.ts";

/** The base that a log's take was served from, given the name that it stored. Undefined leaves the take out. */
export type FindBase = (logged: Take, from: string | undefined, server: string) => BaseTake | undefined;

/**
 * For each take of a log that met a gap, its calls again, in order. A write that missed succeeds
 * this time, so the calls after it are recorded under the history that the agent will have on its next attempt.
 */
export function plansForMisses(logOrRun: string, findBase: FindBase): WalkPlan[] {
  const isRun = statSync(logOrRun, { throwIfNoEntry: false })?.isDirectory();
  const plans = new Map<BaseTake, Map<string, WalkPlan>>();
  readCassette(isRun ? join(logOrRun, "run.cassette") : logOrRun, (log) => {
    for (const take of log.takes()) {
      const exchanges = [...log.exchanges(take)].filter(({ method, served }) => {
        return (isCall(method) || LISTS.has(method)) && served !== undefined && !isWithheld(served);
      });
      const gapped = new Set(exchanges.filter(({ served }) => isGap(served)).map(({ server }) => server));
      for (const base of new Set([...gapped].map((server) => findBase(take, asString(take.meta.from), server)))) {
        if (!base) continue;
        const asks = exchanges
          .filter(({ server }) => base.servers.includes(server))
          .map(({ server, method, params }) => askOf(server, method, params));
        const known = plans.get(base) ?? new Map<string, WalkPlan>();
        plans.set(base, known.set(canonicalJson(asks.map(({ key }) => key)), planFor(base, asks)));
      }
    }
  });
  return [...plans.values()].flatMap((ofBase) => [...ofBase.values()]);
}

function planFor(base: BaseTake, asks: readonly Ask[]): WalkPlan {
  return {
    base,
    async run(walk) {
      for (const ask of asks) {
        const call = walk.call(ask);
        const made = !base.reset && base.writes.some((write) => write.call.normalKey === call.normalKey);
        if (!made) await walk.ask(call);
      }
    },
  };
}
