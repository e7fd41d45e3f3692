/** Sends the same calls to a real server and to replay, and counts where they agree. */
import { copyFileSync } from "node:fs";
import { canonicalJson, mapStrings } from "../../src/base/json/json.ts";
import { CassetteReader } from "../../src/cassette/cassette-reader.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { widen } from "../../src/live/widen.ts";
import { Library } from "../../src/replay/library.ts";
import { rulesOf } from "../../src/suite/config/config.ts";
import { liveAgent, makeSuite, recordTake, replayAgent, type Step } from "./live-suite.ts";
import { seeded } from "./random.ts";
import { RECONNECT, type Scenario } from "./random-agents.ts";

/** What a server reads from its clock or from a fresh copy of the files. */
const CLOCK =
  /(?:created|modified|accessed): [^\\"]*|\d{4}-\d\d-\d\dT[\d:.]+Z|\w{3} \w{3} +\d+ [\d:]{8} \d{4}|\b1\d{9}\b/g;
const withoutTimes = (text: string) => text.replace(CLOCK, "TIME");
const isRead = ([tool]: Step) =>
  !/write|edit|move|create|add|delete|update|close|commit|checkout|login|set_/.test(tool);

/** An agent that numbers the ids which its writes make, so that two runs can be compared with no help from replay. */
function numbering(agent, { made: form }: Scenario, workdir: string) {
  const ids: string[] = [];
  return async (step: Step) => {
    if (step === RECONNECT) return void (await agent.reconnect());
    const reply = await agent.call(
      step[0],
      mapStrings(step[1] ?? {}, (text) => (text === "$0" ? (ids[0] ?? "none") : text)),
    );
    const text = canonicalJson(reply.error ?? reply.result).replaceAll(workdir, "${workdir}");
    if (form && !isRead(step) && !reply.failed)
      ids.push(...new Set(text.match(form)?.filter((id) => !ids.includes(id))));
    // Git also shows the start of a hash.
    const numbered = ids.reduce(
      (rest, id, at) => rest.replaceAll(id, `$${at}`).replaceAll(id.slice(0, id.length === 40 ? 7 : 99), `$${at}`),
      text,
    );
    return { ...reply, said: withoutTimes(numbered), ids: ids.length };
  };
}

/** A cassette under comparison, with what a cache that keeps each call's first answer would hold. */
function contestant(path: string, config) {
  const cassette = CassetteReader.open(path);
  const firstAnswers = new Map<string, string>();
  for (const take of cassette.takes()) {
    for (const { server, tool, arguments: args, result, error } of cassette.exchanges(take)) {
      const key = canonicalJson([`${server}.${tool}`, args]);
      if (!firstAnswers.has(key)) firstAnswers.set(key, withoutTimes(canonicalJson(error ?? result)));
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
    /** Answers that are not faithful but count as evidence, and those of them that were wrong. */
    evidence: 0,
    misleading: [] as object[],
    lies: [] as object[],
  };
}

/** Records the scenario's take and widens it. `compare` then runs agents on the cassette as it was before and after. */
export async function differential(scenario: Scenario, { near = false, live: openLive = liveAgent } = {}) {
  const suite = await makeSuite(scenario.fields, scenario.files);
  await recordTake(suite, async (agent) => {
    const call = numbering(agent, scenario, agent.workdir);
    for (const step of scenario.take) await call(step);
  });
  const narrow = `${suite.cassette}.before`;
  copyFileSync(suite.cassette, narrow);
  const widening = await widen({ ...suite, near });
  const sides = [contestant(narrow, suite.config), contestant(suite.cassette, suite.config)];

  async function runAgent(seed: number, calls: number, strayShare: number, { library, firstAnswers }, tally) {
    const random = seeded(seed);
    const live = await openLive(suite);
    const agent = replayAgent(library, { workdir: live.workdir });
    const [ask, askLive] = [agent, live].map((one) => numbering(one, scenario, live.workdir ?? "/sandbox"));
    const [pending, made] = [random.shuffle(scenario.writes), [] as Step[]];
    const trail: Step[] = [];
    for (let left = calls; left > 0; left--) {
      const isWrite = random.below(left) < pending.length;
      const step = isWrite ? pending.shift() : scenario[random.next() < strayShare ? "stray" : "read"](random, made);
      const reply = await ask(step);
      const claimsSame = reply?.served === "exact" || reply?.served === "equivalent";
      const isFaithful = claimsSame || reply?.served === "rejected";
      if (reply) tally.served[reply.served] = (tally.served[reply.served] ?? 0) + 1;
      // Replay tells the agent that such a write was not made, so it is not made live either.
      if (reply?.failed && !isFaithful && !isRead(step)) continue;
      const truth = await askLive(step);
      if (!reply || (!isRead(step) && (!truth.failed || claimsSame))) trail.push(step);
      if (!reply) continue;
      tally.calls++;
      const cached = firstAnswers.get(canonicalJson(step));
      if (cached !== undefined) tally.cacheHits++;
      if (cached !== undefined && cached !== truth.said) tally.cacheWrong++;
      const found = { seed, after: trail, step, served: reply.served, replay: reply.said, live: truth.said };
      // The SQLite server refuses in words alone, without `isError`.
      const isRefused = truth.failed || truth.text.startsWith("Error: ");
      if (isFaithful) tally.faithful++;
      if (claimsSame ? reply.said !== truth.said : isFaithful && !isRefused)
        tally.lies.push({ ...found, after: [...trail] });
      // An answer that is put together from several recordings claims only their parts.
      const isEvidence = reply.note?.untouched && reply.note.source !== undefined;
      if (isEvidence) tally.evidence++;
      if (isEvidence && reply.said !== truth.said) tally.misleading.push({ ...found, after: [...trail] });
      if (isRead(step)) continue;
      // The server did otherwise than replay had guessed, and had said that it was guessing.
      if (reply.failed !== truth.failed || reply.ids !== truth.ids) break;
      if (!truth.failed) made.push(step);
    }
    await Promise.all([live.close(), agent.close()]);
  }

  return {
    suite,
    widening,
    async compare({ agents, before = agents, calls, strayShare, seed }) {
      const tallies = [emptyTally(), emptyTally()];
      for (const [index, count] of [before, agents].entries()) {
        for (let agent = 0; agent < count; agent++)
          await runAgent(seed + agent, calls, strayShare, sides[index], tallies[index]);
      }
      return { before: tallies[0], after: tallies[1] };
    },
    close() {
      for (const { cassette } of sides) cassette.close();
    },
  };
}
