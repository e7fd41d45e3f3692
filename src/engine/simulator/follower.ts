import { messageOf } from "../../base/reprise-error.ts";
import { isToolError } from "../../mcp/wire/protocol.ts";
import { resultFor } from "../../mcp/wire/translate.ts";
import type { Call } from "../../replay/call.ts";
import type { Choice } from "../../replay/choice.ts";
import type { Client } from "../../replay/client.ts";
import type { History } from "../../replay/history.ts";
import { DEFAULT_NOW, type Program, type Simulated, Simulation } from "./simulation.ts";
import { isFaithfulEnough, readCode, readFidelity, readState, simulatorPaths } from "./simulator-files.ts";

/** How far a simulator has followed one take. */
interface Progress {
  /** How many of the history's writes it has taken in. */
  writes: number;
  /** The state after them, or why it has none. */
  simulation: Promise<Simulation | string>;
}

/** One server's simulator, kept in step with every take that asks it. */
export class Follower {
  readonly #server: string;
  /** The simulator, or why it is not used. */
  readonly #loaded: (Omit<Program, "now"> & { world?: string }) | string;
  readonly #places = new WeakMap<History, Progress>();

  constructor(folder: string, server: string) {
    const paths = simulatorPaths(folder, server);
    this.#server = server;
    try {
      const fidelity = readFidelity(paths);
      this.#loaded =
        fidelity && !isFaithfulEnough(fidelity)
          ? `its fidelity is below the threshold of ${fidelity.threshold}`
          : { code: readCode(paths), state: readState(paths.state) ?? {}, world: fidelity?.world };
    } catch (error) {
      this.#loaded = messageOf(error);
    }
  }

  /** A simulated answer, or the miss with the reason why there is none. */
  async answer(call: Call, history: History, miss: Choice, client: Client): Promise<Choice> {
    const simulation = await this.#catchUp(history);
    const simulated: Simulated =
      typeof simulation === "string" ? { fault: simulation } : await simulation.call(call.ask.tool, call.arguments);
    if ("fault" in simulated) {
      const detail = `${miss.note.detail ?? ""} The simulator gave no answer: ${simulated.fault}.`.trim();
      return { ...miss, note: { ...miss.note, detail } };
    }
    const wrote = call.effect !== "read" && !isToolError(simulated.result);
    const result = resultFor(client.era, call.ask.method, simulated.result);
    return { served: "simulated", result, note: { ...miss.note, ...(wrote && { wrote }) } };
  }

  /** The history alone decides the state, so writes that the cassette or another process served count too. */
  #catchUp(history: History): Promise<Simulation | string> {
    const place = this.#places.get(history) ?? { writes: 0, simulation: Promise.resolve(this.#start(history)) };
    this.#places.set(history, place);
    const writes = history.writes.slice(place.writes).filter(({ ask }) => ask.server === this.#server);
    place.writes = history.writes.length;
    for (const { ask, arguments: args } of writes) {
      place.simulation = place.simulation.then((before) =>
        typeof before === "string" ? before : before.after(ask.tool, args),
      );
    }
    return place.simulation;
  }

  #start({ world: { from } }: History): Simulation | string {
    const loaded = this.#loaded;
    if (typeof loaded === "string") return loaded;
    if (loaded.world !== undefined && loaded.world !== from?.world) return "it was made for another world";
    return new Simulation({ ...loaded, now: from?.startedAt ?? DEFAULT_NOW });
  }
}
