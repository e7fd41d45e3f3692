/** Sends the same calls to a real server and to replay, and counts where they agree. */
import { copyFileSync } from "node:fs";
import { canonicalJson } from "../../src/base/json/json.ts";
import { CassetteReader } from "../../src/cassette/cassette-reader.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { widen } from "../../src/live/widen.ts";
import { Library } from "../../src/replay/library.ts";
import { rulesOf } from "../../src/suite/config/config.ts";
import { liveAgent, replayAgent, type Step } from "./live-suite.ts";
import { seeded } from "./random.ts";
import { recordScenario, type Scenario } from "./random-agents.ts";

/** The one thing that a fresh copy of the files may change. */
const withoutFileTimes = (text: string) => text.replace(/(created|modified|accessed): [^\\"]*/g, "$1");

/** A cassette under comparison, with what a cache that keeps each call's first answer would hold. */
function contestant(path: string, config) {
  const cassette = CassetteReader.open(path);
  const firstAnswers = new Map<string, string>();
  for (const take of cassette.takes()) {
    for (const { server, tool, arguments: args, result, error } of cassette.exchanges(take)) {
      const key = canonicalJson([`${server}.${tool}`, args]);
      if (!firstAnswers.has(key)) firstAnswers.set(key, withoutFileTimes(canonicalJson(error ?? result)));
    }
  }
  return { cassette, firstAnswers, library: new Library(lookupOf(cassette), rulesOf(config)) };
}

export function emptyTally() {
  return {
    calls: 0,
    faithful: 0,
    served: {} as Record<string, number>,
    cacheHits: 0,
    cacheWrong: 0,
    lies: [] as object[],
    gaps: [] as Step[],
  };
}

/** Records the scenario's take and widens it. `compare` then runs agents on the cassette as it was before and after. */
export async function differential(scenario: Scenario) {
  const suite = await recordScenario(scenario);
  const narrow = `${suite.cassette}.before`;
  copyFileSync(suite.cassette, narrow);
  const widening = await widen(suite);
  const sides = [contestant(narrow, suite.config), contestant(suite.cassette, suite.config)];

  async function runAgent(seed: number, calls: number, strayShare: number, tallies) {
    const random = seeded(seed);
    const live = await liveAgent(suite);
    const agents = sides.map(({ library }) => replayAgent(library, { workdir: live.workdir }));
    const ended = new Set<number>();
    const [pending, made] = [random.shuffle(scenario.writes), [] as Step[]];
    const trail: Step[] = [];
    for (let left = calls; left > 0 && ended.size < sides.length; left--) {
      const isWrite = random.below(left) < pending.length;
      const step = isWrite ? pending.shift() : scenario[random.next() < strayShare ? "stray" : "read"](random, made);
      const truth = await live.call(...step);
      const said = (reply) =>
        withoutFileTimes(canonicalJson(reply.error ?? reply.result).replaceAll(live.workdir, "${workdir}"));
      const wrote = !truth.failed && /write|edit|move|create|add|delete/.test(step[0]);
      for (const [index, agent] of agents.entries()) {
        const tally = tallies[index];
        tally.calls++;
        const cached = sides[index].firstAnswers.get(canonicalJson(step));
        if (cached !== undefined) tally.cacheHits++;
        if (cached !== undefined && cached !== said(truth)) tally.cacheWrong++;
        // Once a write has missed, the two are in different states. The rest of that agent's calls count as unserved.
        const reply = ended.has(index) ? { served: "ended" } : await agent.call(...step);
        tally.served[reply.served] = (tally.served[reply.served] ?? 0) + 1;
        const claimsSame = reply.served === "exact" || reply.served === "equivalent";
        if (claimsSame || reply.served === "rejected") tally.faithful++;
        else if (!ended.has(index)) tally.gaps.push(step);
        if (claimsSame ? said(reply) !== said(truth) : reply.served === "rejected" && !truth.failed) {
          tally.lies.push({
            seed,
            after: [...trail],
            step,
            served: reply.served,
            replay: said(reply),
            live: said(truth),
          });
        }
        if (wrote && reply.served === "miss") ended.add(index);
      }
      if (wrote) made.push(step);
      if (wrote) trail.push(step);
    }
    await Promise.all([live, ...agents].map((agent) => agent.close()));
  }

  return {
    suite,
    widening,
    async compare({ agents, calls, strayShare, seed }) {
      const tallies = [emptyTally(), emptyTally()];
      for (let agent = 0; agent < agents; agent++) await runAgent(seed + agent, calls, strayShare, tallies);
      return { before: tallies[0], after: tallies[1] };
    },
    close() {
      for (const { cassette } of sides) cassette.close();
    },
  };
}
