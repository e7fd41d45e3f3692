import { CassetteReader } from "../cassette/cassette-reader.ts";
import { CassetteWriter } from "../cassette/cassette-writer.ts";
import type { Take } from "../cassette/records.ts";
import { isDiallable } from "../engine/dial-server.ts";
import { groupOf } from "../mcp/tools/rules.ts";
import { shelfOf } from "../replay/cassette-lookup.ts";
import { Library } from "../replay/library.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import { type Config, rulesOf } from "../suite/config/config.ts";
import { gateFor } from "../suite/config/config-gate.ts";
import { planSandbox } from "../suite/sandbox/sandbox-plan.ts";
import { Site } from "./base-take.ts";
import { errandsForMisses } from "./misses.ts";
import { type Errand, errandsAround } from "./neighbourhood.ts";
import { Halt, Pace } from "./pace.ts";
import { capabilitiesIn, isOriginal, requireLiveServer, taskSandbox } from "./recorded-take.ts";
import { Moved, Walk } from "./walk.ts";

export const DEFAULT_BUDGET = 20_000;
/** Without a budget, the most that a server is asked if no sandbox resets it. */
const DEFAULT_BUDGET_UNRESET = 500;

export interface WidenOptions {
  /** The path of the cassette to add to. */
  cassette: string;
  config: Config;
  /** The suite's tasks, for those that have a sandbox of their own. */
  tasks?: readonly TaskSpec[];
  /** The names of the takes to widen. The default is all but those that `widen` and `extend` made. */
  takes?: readonly string[];
  /** A log or a run's folder. Only what it lacked is recorded. */
  misses?: string;
  /** After a write, record only the reads that it may have changed. The others then replay as `approximate`. */
  near?: boolean;
  budget?: number;
  rate?: number;
  signal?: AbortSignal;
  /** Called after each answer. */
  onProgress?(progress: Widening): void;
}

export interface Widening {
  /** Requests sent to live servers, which is what the budget counts. */
  sent: number;
  /** Answers that the cassette lacked and now has. */
  recorded: number;
  /** The walks that are done, out of `walks`. */
  walked: number;
  walks: number;
  /** Why it is not complete. The same command goes on from here. */
  stopped?: Halt["reason"];
  /** The takes that a fresh sandbox does not reproduce, which were left alone. */
  skipped: { take: string; reason: string }[];
  /** The takes whose servers have moved on, so that the answers formed a new world. */
  moved: { take: string; reason: string }[];
  /** Calls that could not be recorded: how many, by `SERVER.TOOL: reason`. */
  unasked: Map<string, number>;
}

/** Records the neighbourhood of a cassette's takes from the live servers. It never asks what the cassette answers. */
export async function widen(options: WidenOptions): Promise<Widening> {
  // A writer would make the file if it were missing.
  CassetteReader.open(options.cassette).close();
  const cassette = CassetteWriter.open(options.cassette, gateFor(options.config));
  try {
    requireLiveServer(cassette, options.config);
    return await new Widener(cassette, options).run();
  } finally {
    cassette.close();
  }
}

class Widener {
  readonly #cassette: CassetteWriter;
  readonly #options: WidenOptions;
  readonly #library: Library;
  readonly #pace: Pace;
  readonly #sites = new Map<string, Site>();
  /** For a site whose servers have moved on, its take as if in their new world; null if it is left alone. */
  readonly #standIns = new Map<Site, Take | null>();
  readonly #progress: Widening = {
    sent: 0,
    recorded: 0,
    walked: 0,
    walks: 0,
    skipped: [],
    moved: [],
    unasked: new Map(),
  };

  constructor(cassette: CassetteWriter, options: WidenOptions) {
    const { budget, rate, signal, config } = options;
    this.#cassette = cassette;
    this.#options = options;
    this.#library = new Library(shelfOf(cassette), rulesOf(config));
    this.#pace = new Pace({
      budget: budget ?? DEFAULT_BUDGET,
      budgetUnreset: budget ?? DEFAULT_BUDGET_UNRESET,
      rate,
      signal,
    });
  }

  async run(): Promise<Widening> {
    const { misses, near = false } = this.#options;
    const progress = this.#progress;
    const missed = misses === undefined ? undefined : errandsForMisses(misses, this.#siteOfLog.bind(this));
    const sites = missed ? [...this.#sites.values()] : this.#sitesOfTakes();
    for (const site of sites) if (!(await this.#within(() => site.learnTools()))) return progress;
    const errands = missed ?? errandsAround(sites, near);
    progress.walks = errands.length;
    for (const errand of errands) {
      if (!(await this.#within(() => this.#walk(errand)))) break;
      progress.walked++;
    }
    return progress;
  }

  /** Returns whether there is budget for more. */
  async #within(action: () => Promise<void>): Promise<boolean> {
    try {
      await action();
      return true;
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      this.#progress.stopped = error.reason;
      return error.server !== undefined;
    } finally {
      this.#progress.sent = this.#pace.sent;
    }
  }

  async #walk(errand: Errand): Promise<void> {
    const { site } = errand;
    const { from, servers } = site;
    const standIn = this.#standIns.get(site);
    if (standIn === null || !from) return;
    const progress = this.#progress;
    const walk = new Walk(site, this.#library.world(servers[0] ?? "", standIn ?? from), {
      answered: (how) => {
        if (how === "recorded") progress.recorded++;
        progress.sent = this.#pace.sent;
        this.#options.onProgress?.(progress);
      },
      passedOver({ ask }, reason) {
        const key = `${ask.server}.${ask.tool || ask.method}: ${reason}`;
        progress.unasked.set(key, (progress.unasked.get(key) ?? 0) + 1);
      },
    });
    try {
      await errand.run(walk).finally(() => walk.close());
    } catch (error) {
      if (!(error instanceof Moved)) throw error;
      const { world, doubt = "" } = await site.placement();
      (site.reset ? progress.skipped : progress.moved).push({ take: from.name, reason: doubt });
      this.#standIns.set(site, site.reset ? null : { ...from, id: -from.id, world });
      await this.#walk(errand);
    }
  }

  /** A server that nothing resets is in one state now, so only the last take that called it is widened there. */
  #sitesOfTakes(): Site[] {
    const cassette = this.#cassette;
    const takes = this.#options.takes?.map((name) => cassette.take(name)) ?? [...cassette.takes()].filter(isOriginal);
    const sites = takes.flatMap((take) =>
      cassette.connections(take).flatMap(({ server }) => this.#siteOf(take, server) ?? []),
    );
    const calling = sites.filter(
      (site) =>
        !site.reset && site.recordings.some(({ call }) => call.ask.tool || call.ask.method === "resources/read"),
    );
    const isLast = (site: Site): boolean => calling.findLast(({ servers }) => servers[0] === site.servers[0]) === site;
    return [...new Set(sites)].filter(
      (site) => site.reset || (this.#options.takes ? calling.includes(site) : isLast(site)),
    );
  }

  #siteOfLog(logged: Take, from: string | undefined, server: string): Site | undefined {
    const name = from ?? this.#options.tasks?.find(({ task_id }) => task_id === logged.taskId)?.reference_take;
    const take = name === undefined ? this.#library.world(server).from : this.#cassette.take(name);
    return take && (this.#options.takes?.includes(take.name) ?? true) ? this.#siteOf(take, server) : undefined;
  }

  #siteOf(take: Take, server: string): Site | undefined {
    const { config, tasks = [] } = this.#options;
    const [cassette, library] = [this.#cassette, this.#library];
    const group = groupOf(library.rules, server);
    if (!group.some((member) => isDiallable(config, member))) return undefined;
    const key = `${take.id} ${group[0]}`;
    const known = this.#sites.get(key);
    if (known) return known;
    const capabilities = new Map(group.map((member) => [member, capabilitiesIn(library, take, member)]));
    const plan = planSandbox(config, taskSandbox(tasks, take));
    const setting = {
      config,
      rules: library.rules,
      plan,
      pace: this.#pace,
      capabilitiesFor: (name: string) => capabilities.get(name) ?? {},
    };
    const site = new Site({ ...setting, cassette, library, origin: "widen" }, server, take);
    this.#sites.set(key, site);
    return site;
  }
}
