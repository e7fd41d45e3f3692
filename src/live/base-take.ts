import { randomBytes } from "node:crypto";
import type { CassetteWriter } from "../cassette/cassette-writer.ts";
import { lookupOf } from "../cassette/lookup.ts";
import { SUPPLEMENTS, type SupplementOrigin } from "../cassette/origin.ts";
import type { Take } from "../cassette/records.ts";
import { isDiallable } from "../engine/dial-server.ts";
import type { LogTarget } from "../engine/open-take.ts";
import { groupOf } from "../mcp/tools/rules.ts";
import { isLive } from "../mcp/wire/served.ts";
import type { Library } from "../replay/library.ts";
import type { Recording } from "../replay/recording.ts";
import { writtenRules } from "../suite/config/config.ts";
import { isReset, LiveServers, type Setting } from "./live-servers.ts";
import { carryWrite, recordingsOf } from "./recorded-take.ts";
import { doubtAbout } from "./still-true.ts";

export interface BaseTakeOptions extends Setting {
  cassette: CassetteWriter;
  library: Library;
  origin: SupplementOrigin;
}

/** The world in which new answers belong. */
export interface Placement {
  world: string;
  /** Why that is not the take's own, as a clause. */
  doubt?: string;
}

/** One recorded take on one group of servers: the place from which Reprise goes live, and where it files the answers. */
export class BaseTake {
  readonly options: BaseTakeOptions;
  readonly from: Take | undefined;
  readonly servers: readonly string[];
  readonly reset: boolean;
  /** The takes that were added from here. */
  readonly added: Take[] = [];
  #recordings: Recording[] | undefined;
  #placement: Promise<Placement> | undefined;

  constructor(options: BaseTakeOptions, server: string, from: Take | undefined) {
    this.options = options;
    this.from = from;
    this.servers = groupOf(options.rules, server);
    this.reset = isReset(options, server);
  }

  get recordings(): Recording[] {
    const { cassette, library } = this.options;
    this.#recordings ??= this.from ? recordingsOf(cassette, library, this.from, this.servers) : [];
    return this.#recordings;
  }

  /** The take's final history. */
  get writes(): Recording[] {
    return this.recordings.filter(({ wrote }) => wrote);
  }

  /** Makes what was filed since the last time count in replay. */
  reload(): void {
    this.options.library.reload(lookupOf(this.options.cassette));
  }

  /** Records the tools of each server whose list the cassette lacks, since nothing can be classified without it. */
  async learnTools(): Promise<void> {
    const { library, config } = this.options;
    for (const server of this.servers) {
      const world = library.world(server, this.from);
      const listed = [...world.recordings(world.lane(server, "tools/list").slice(0, 8))].some(({ answer }) => answer);
      if (listed || !isDiallable(config, server)) continue;
      const { servers, close } = this.open(this.from ? newWorld() : (await this.placement()).world, []);
      await servers.tools(server).finally(close);
      this.#recordings = undefined;
      this.reload();
    }
  }

  /** May ask the live servers some of the take's requests again, once. Nothing of that is filed. */
  placement(): Promise<Placement> {
    this.#placement ??= this.#place().catch((error: unknown) => {
      this.#placement = undefined;
      throw error;
    });
    return this.#placement;
  }

  /** Fresh servers whose exchanges go into a new take, after the writes that it carries over. */
  open(world: string, carried: readonly Recording[]): { servers: LiveServers; close(): Promise<void> } {
    const { cassette, origin, config } = this.options;
    let take: Take | undefined;
    const start = (): Take => {
      const meta = { from: this.from?.name, rules: writtenRules(config) };
      const started = cassette.startTake({ origin, world, meta });
      for (const write of carried) carryWrite(cassette, write, cassette, started);
      const name = `${origin}-${started.id}`;
      return cassette.findTake(name) ? started : cassette.updateTake(started, { name });
    };
    const log: LogTarget = { cassette, take: () => (take ??= cassette.transaction(start)) };
    const servers = new LiveServers(this.options, log);
    const close = (): Promise<void> =>
      servers.close().finally(() => {
        const filed = take;
        take = undefined;
        if (!filed) return;
        // A server that did not start leaves nothing to replay.
        if (hasAnswer(cassette, filed)) this.added.push(cassette.endTake(filed));
        else cassette.dropTakes([filed]);
      });
    return { servers, close };
  }

  async #place(): Promise<Placement> {
    const { from, options } = this;
    if (!from) return { world: (this.reset && options.plan?.world) || newWorld() };
    const doubt = await doubtAbout(options, from, this.servers, this.recordings);
    if (!doubt) return { world: from.world };
    // The last visit from here may have found the same change, and then the world that it formed goes on.
    const latest = { origins: SUPPLEMENTS, exceptWorld: from.world, from: from.name, newestFirst: true, limit: 4 };
    for (const earlier of this.reset ? [] : options.cassette.findTakes(latest)) {
      const recordings = recordingsOf(options.cassette, options.library, earlier, this.servers);
      if (!recordings.some(({ call }) => call.ask.tool)) continue;
      if (!(await doubtAbout(options, earlier, this.servers, recordings))) return { world: earlier.world, doubt };
      break;
    }
    return { world: newWorld(), doubt };
  }
}

export function newWorld(prefix = "live"): string {
  return `${prefix}-${randomBytes(6).toString("hex")}`;
}

function hasAnswer(cassette: CassetteWriter, take: Take): boolean {
  for (const { kind, served } of cassette.rows(take)) if (kind === "answer" && isLive(served)) return true;
  return false;
}
