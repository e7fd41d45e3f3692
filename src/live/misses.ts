import { statSync } from "node:fs";
import { join } from "node:path";
import { asString, canonicalJson } from "../base/json/json.ts";
import { readCassette } from "../cassette/cassette-reader.ts";
import { isFaithful, type Take } from "../cassette/records.ts";
import { type Ask, askOf } from "../mcp/wire/key.ts";
import { isCall, LISTS } from "../mcp/wire/protocol.ts";
import type { Site } from "./base-take.ts";
import type { Errand } from "./neighbourhood.ts";

/** The site that a log's take was served from, given the name that it stored. Undefined leaves the take out. */
export type FindSite = (logged: Take, from: string | undefined, server: string) => Site | undefined;

/**
 * For each take of a log that met a gap, its calls again, in order. A write that missed succeeds
 * this time, so the calls after it are recorded under the history that the agent will have on its next attempt.
 */
export function errandsForMisses(logOrRun: string, findSite: FindSite): Errand[] {
  const isRun = statSync(logOrRun, { throwIfNoEntry: false })?.isDirectory();
  const errands = new Map<Site, Map<string, Errand>>();
  readCassette(isRun ? join(logOrRun, "run.cassette") : logOrRun, (log) => {
    for (const take of log.takes()) {
      const exchanges = [...log.exchanges(take)].filter(({ method, served }) => {
        return (
          (isCall(method) || LISTS.has(method)) && served !== undefined && served !== "fault" && served !== "rejected"
        );
      });
      const gapped = new Set(
        exchanges.filter(({ served = "miss" }) => !isFaithful(served)).map(({ server }) => server),
      );
      for (const site of new Set([...gapped].map((server) => findSite(take, asString(take.meta.from), server)))) {
        if (!site) continue;
        const asks = exchanges
          .filter(({ server }) => site.servers.includes(server))
          .map(({ server, method, params }) => askOf(server, method, params));
        const known = errands.get(site) ?? new Map<string, Errand>();
        errands.set(site, known.set(canonicalJson(asks.map(({ key }) => key)), errandFor(site, asks)));
      }
    }
  });
  return [...errands.values()].flatMap((ofSite) => [...ofSite.values()]);
}

function errandFor(site: Site, asks: readonly Ask[]): Errand {
  return {
    site,
    async run(walk) {
      for (const ask of asks) {
        const call = walk.call(ask);
        const made = !site.reset && site.writes.some((write) => write.call.normalKey === call.normalKey);
        if (!made) await walk.ask(call);
      }
    },
  };
}
