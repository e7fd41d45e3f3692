import { Memo } from "../base/memo.ts";
import type { Lookup } from "../cassette/lookup.ts";
import type { Take } from "../cassette/records.ts";
import { groupOf, NO_RULES, type Rules } from "../mcp/tools/rules.ts";
import { History } from "./history.ts";
import { World } from "./world.ts";

/** A cassette under one set of rules. One library serves any number of takes at once. */
export class Library {
  readonly rules: Rules;
  #lookup: Lookup;
  #worlds = new Memo<string, World>(16);

  constructor(lookup: Lookup, rules: Rules = NO_RULES) {
    this.#lookup = lookup;
    this.rules = rules;
  }

  get lookup(): Lookup {
    return this.#lookup;
  }

  /** Takes in a cassette that has grown. Live takes keep their histories. */
  reload(lookup: Lookup): void {
    this.#lookup = lookup;
    this.#worlds = new Memo(16);
  }

  world(server: string, from?: Take): World {
    const servers = groupOf(this.rules, server);
    return this.#worlds.get(`${from?.id ?? ""}\n${servers[0]}`, () => {
      return new World(this.#lookup, this.rules, servers, from ?? this.#lookup.newestTake(servers));
    });
  }

  /** A world by its name alone, in which no take comes before the others. */
  worldNamed(server: string, name: string): World {
    const servers = groupOf(this.rules, server);
    return this.#worlds.get(
      `world ${name}\n${servers[0]}`,
      () => new World(this.#lookup, this.rules, servers, undefined, name),
    );
  }
}

/** The state of one live take: a history for each group of servers. */
export class Histories {
  readonly library: Library;
  readonly #from: Take | undefined;
  readonly #byServer = new Map<string, History>();

  constructor(library: Library, from?: Take) {
    this.library = library;
    this.#from = from;
  }

  of(server: string): History {
    let history = this.#byServer.get(server);
    if (!history) {
      history = new History(this.library.world(server, this.#from));
      for (const member of groupOf(this.library.rules, server)) this.#byServer.set(member, history);
    } else if (history.world.lookup !== this.library.lookup)
      history.moveTo(this.library.world(server, history.world.from));
    return history;
  }

  /** Starts again, as a new take. */
  reset(): void {
    this.#byServer.clear();
  }
}
