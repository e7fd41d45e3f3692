/** What `widen` records around the takes, as plans in order of worth, so that a small budget buys the most. */

import type { Json } from "../base/json/json.ts";
import type { Made } from "../mcp/tools/binding.ts";
import { isCall } from "../mcp/wire/protocol.ts";
import type { Call } from "../replay/call.ts";
import type { Recording } from "../replay/recording.ts";
import { spokenText, touches } from "../replay/touch.ts";
import type { BaseTake } from "./base-take.ts";
import { Exploration } from "./exploration.ts";
import { askInvalid } from "./invalid-calls.ts";
import { madeInTake } from "./made-in-take.ts";
import { offerAt } from "./offer.ts";
import { otherOrders } from "./other-orders.ts";
import type { Walk } from "./walk.ts";

/** One walk from a base. Running it again asks only what is still lacking. */
export interface WalkPlan {
  base: BaseTake;
  run(walk: Walk): Promise<void>;
}

type Write = [recording: Recording, made: Made[]];

const MAX_DEPTH = 12;
const MAX_SPOKEN = 8192;

/** The bases that start from one state, and what has been done for them. */
class Neighbourhood {
  readonly #bases: BaseTake[] = [];
  readonly #done = new Set<string>();
  /** Every read that was answered before any write, with what it said. */
  readonly #atStart: { call: Call; spoken: string }[] = [];

  add(base: BaseTake): void {
    this.#bases.push(base);
  }

  /** Makes the writes in one order, and explores before the first and after each. */
  async along(walk: Walk, writes: readonly Write[], far: boolean, recorded: boolean): Promise<void> {
    await this.#once(walk, "start", () => this.#start(walk));
    for (const [{ call }, made] of writes) {
      if ((await walk.ask(call, made))?.failed !== false) continue;
      if (far) await this.#once(walk, "far", () => this.#far(walk, recorded));
      else await this.#once(walk, `near ${walk.base.from?.id}`, () => this.#near(walk, recorded));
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
    const seeds = callsOf(walk.base);
    const offer = await offerAt(walk, this.#known(true));
    await new Exploration(walk, offer, { seeds, named: recorded ? seeds : [], depth: 0 }).run();
    for (const { call, spoken } of this.#atStart) {
      if (walk.history.writes.some((write) => touches(write, call, spoken))) await walk.ask(call);
    }
  }

  async #far(walk: Walk, recorded: boolean): Promise<void> {
    const offer = await offerAt(walk, this.#known(true));
    const named = recorded ? callsOf(walk.base) : [];
    await new Exploration(walk, offer, { seeds: this.#known(), named, depth: MAX_DEPTH }).run();
  }

  #known(onlySuccessful = false): Call[] {
    const calls = this.#bases.flatMap((base) => callsOf(base, onlySuccessful));
    return [...new Map(calls.map((call) => [call.normalKey, call])).values()];
  }

  async #once({ history }: Walk, step: string, action: () => Promise<void>): Promise<void> {
    const key = JSON.stringify([step, history.world.name, history.writes.map(({ normalKey }) => normalKey)]);
    if (this.#done.has(key)) return;
    await action();
    this.#done.add(key);
  }
}

function callsOf({ recordings }: BaseTake, onlySuccessful = false): Call[] {
  return recordings
    .filter(({ call, failed }) => isCall(call.ask.method) && !(onlySuccessful && failed))
    .map(({ call }) => call);
}

/** With `near`, the reads that a write cannot have changed are not recorded again after it. */
export function plansAround(bases: readonly BaseTake[], near: boolean): WalkPlan[] {
  const neighbourhoods = new Map<string, Neighbourhood>();
  const rounds: WalkPlan[][] = [[], [], [], [], []];
  for (const base of bases) {
    const key = JSON.stringify([base.from?.world, base.servers]);
    const around = neighbourhoods.get(key) ?? new Neighbourhood();
    neighbourhoods.set(key, around);
    around.add(base);
    const writes = base.reset ? [...madeInTake(base.recordings)].filter(([{ wrote }]) => wrote) : [];
    const along = (order: readonly Write[], far: boolean): WalkPlan => ({
      base,
      run: (walk) => around.along(walk, order, far, order === writes),
    });
    const orders = otherOrders(writes);
    rounds[0]?.push(along(writes, false));
    rounds[1]?.push({ base, run: (walk) => around.invalid(walk) });
    rounds[2]?.push(...orders.map((order) => along(order, false)));
    if (near || writes.length === 0) continue;
    rounds[3]?.push(along(writes, true));
    rounds[4]?.push(...orders.map((order) => along(order, true)));
  }
  return rounds.flat();
}
