/** What `widen` records around the takes, as errands in order of worth, so that a small budget buys the most. */

import type { Json } from "../base/json/json.ts";
import { isCall } from "../mcp/wire/protocol.ts";
import type { Call } from "../replay/call.ts";
import { spokenText, touches } from "../replay/touch.ts";
import type { Site } from "./base-take.ts";
import { Exploration } from "./exploration.ts";
import { askInvalid } from "./invalid-calls.ts";
import { offerAt } from "./offer.ts";
import { otherOrders } from "./other-orders.ts";
import type { Walk } from "./walk.ts";

/** One walk from a site. Running it again asks only what is still lacking. */
export interface Errand {
  site: Site;
  run(walk: Walk): Promise<void>;
}

const MAX_DEPTH = 12;
const MAX_SPOKEN = 8192;

/** The sites that start from one state, and what has been done for them. */
class Neighbourhood {
  readonly #sites: Site[] = [];
  readonly #done = new Set<string>();
  /** Every read that was answered before any write, with what it said. */
  readonly #atStart: { call: Call; spoken: string }[] = [];

  add(site: Site): void {
    this.#sites.push(site);
  }

  /** Makes the writes in one order, and explores before the first and after each. */
  async along(walk: Walk, writes: readonly Call[], far: boolean, recorded: boolean): Promise<void> {
    await this.#once(walk, "start", () => this.#start(walk));
    for (const write of writes) {
      if ((await walk.ask(write))?.failed !== false) continue;
      if (far) await this.#once(walk, "far", () => this.#far(walk, recorded));
      else await this.#once(walk, `near ${walk.site.from?.id}`, () => this.#near(walk, recorded));
    }
  }

  async invalid(walk: Walk): Promise<void> {
    await this.#once(walk, "invalid", async () => askInvalid(walk, await offerAt(walk, this.#known(true))));
  }

  async #start(walk: Walk): Promise<void> {
    const seeds = this.#known();
    const offer = await offerAt(walk, this.#known(true));
    const onAnswer = (call: Call, body: Json): void => {
      this.#atStart.push({ call, spoken: spokenText(body).slice(0, MAX_SPOKEN).toLowerCase() });
    };
    this.#atStart.length = 0;
    await new Exploration(walk, offer, { seeds, named: [], depth: MAX_DEPTH, onAnswer }).run();
    // These are recorded only here, where every attempt starts. After each write too they would treble the cassette.
    await new Exploration(walk, offer, { seeds, named: seeds, depth: MAX_DEPTH, everySpelling: true }).run();
  }

  /** What replay could not even approximate: the take's own targets, and the reads that a write may have changed. */
  async #near(walk: Walk, recorded: boolean): Promise<void> {
    const seeds = callsOf(walk.site);
    const offer = await offerAt(walk, this.#known(true));
    await new Exploration(walk, offer, { seeds, named: recorded ? seeds : [], depth: 0 }).run();
    for (const { call, spoken } of this.#atStart) {
      if (walk.history.writes.some((write) => touches(write, call, spoken))) await walk.ask(call);
    }
  }

  async #far(walk: Walk, recorded: boolean): Promise<void> {
    const offer = await offerAt(walk, this.#known(true));
    const named = recorded ? callsOf(walk.site) : [];
    await new Exploration(walk, offer, { seeds: this.#known(), named, depth: MAX_DEPTH }).run();
  }

  #known(onlySuccessful = false): Call[] {
    const calls = this.#sites.flatMap((site) => callsOf(site, onlySuccessful));
    return [...new Map(calls.map((call) => [call.normalKey, call])).values()];
  }

  async #once({ history }: Walk, step: string, action: () => Promise<void>): Promise<void> {
    const key = JSON.stringify([step, history.world.from?.world, history.writes.map(({ normalKey }) => normalKey)]);
    if (this.#done.has(key)) return;
    await action();
    this.#done.add(key);
  }
}

function callsOf({ recordings }: Site, onlySuccessful = false): Call[] {
  return recordings
    .filter(({ call, failed }) => isCall(call.ask.method) && !(onlySuccessful && failed))
    .map(({ call }) => call);
}

/** With `near`, the reads that a write cannot have changed are not recorded again after it. */
export function errandsAround(sites: readonly Site[], near: boolean): Errand[] {
  const neighbourhoods = new Map<string, Neighbourhood>();
  const rounds: Errand[][] = [[], [], [], [], []];
  for (const site of sites) {
    const key = JSON.stringify([site.from?.world, site.servers]);
    const around = neighbourhoods.get(key) ?? new Neighbourhood();
    neighbourhoods.set(key, around);
    around.add(site);
    const writes = site.reset ? site.writes.map(({ call }) => call) : [];
    const along = (order: readonly Call[], far: boolean): Errand => ({
      site,
      run: (walk) => around.along(walk, order, far, order === writes),
    });
    const orders = otherOrders(writes);
    rounds[0]?.push(along(writes, false));
    rounds[1]?.push({ site, run: (walk) => around.invalid(walk) });
    rounds[2]?.push(...orders.map((order) => along(order, false)));
    if (near || writes.length === 0) continue;
    rounds[3]?.push(along(writes, true));
    rounds[4]?.push(...orders.map((order) => along(order, true)));
  }
  return rounds.flat();
}
