import { CassetteReader } from "../cassette/cassette-reader.ts";
import { CassetteWriter } from "../cassette/cassette-writer.ts";
import { lookupOf } from "../cassette/lookup.ts";
import { isOriginal } from "../cassette/origin.ts";
import type { Take } from "../cassette/records.ts";
import { isDiallable } from "../engine/dial-server.ts";
import { groupOf } from "../mcp/tools/rules.ts";
import type { Ask } from "../mcp/wire/key.ts";
import { Library } from "../replay/library.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import { type Config, rulesOf } from "../suite/config/config.ts";
import { gateFor } from "../suite/config/config-gate.ts";
import { localServersOf } from "../suite/sandbox/local-servers.ts";
import { planSandbox } from "../suite/sandbox/sandbox-plan.ts";
import { withSharedStores } from "../suite/sandbox/shared-stores.ts";
import { BaseTake } from "./base-take.ts";
import { type GapListener, plansForMisses } from "./misses.ts";
import { plansAround, type WalkPlan } from "./neighbourhood.ts";
import { Halt, Pace } from "./pace.ts";
import { capabilitiesIn, requireLiveServer, taskSandbox } from "./recorded-take.ts";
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
  /** Leave out the servers that `sandbox.local` names, which are replayed only under `--no-local`. */
  skipLocal?: boolean;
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
  /** With `misses`: how many of the log's gaps now have an answer, and how many cannot be given one. */
  cured: number;
  uncured: number;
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
  readonly #bases = new Map<string, BaseTake>();
  /** The new world of each base whose servers have moved on. */
  readonly #movedTo = new Map<BaseTake, string>();
  readonly #skipped = new Set<BaseTake>();
  readonly #progress: Widening = {
    sent: 0,
    recorded: 0,
    walked: 0,
    walks: 0,
    skipped: [],
    moved: [],
    unasked: new Map(),
    cured: 0,
    uncured: 0,
  };

  constructor(cassette: CassetteWriter, options: WidenOptions) {
    const { budget, rate, signal, config } = options;
    this.#cassette = cassette;
    this.#options = options;
    this.#library = new Library(lookupOf(cassette), withSharedStores(rulesOf(config), config));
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
    const gaps: GapListener = {
      cured: () => void progress.cured++,
      uncured: (ask, reason) => {
        progress.uncured++;
        if (reason) this.#passOver(ask, reason);
      },
    };
    const missed = misses === undefined ? undefined : plansForMisses(misses, this.#baseOfLog.bind(this), gaps);
    const bases = missed ? [...this.#bases.values()] : this.#basesOfTakes();
    for (const base of bases) if (!(await this.#within(() => base.learnTools()))) return progress;
    const plans = missed ?? plansAround(bases, near);
    progress.walks = plans.length;
    for (const plan of plans) {
      if (!(await this.#within(() => this.#walk(plan)))) break;
      progress.walked++;
    }
    return progress;
  }

  #passOver({ server, tool, method }: Ask, reason: string): void {
    const { unasked } = this.#progress;
    const key = `${server}.${tool || method}: ${reason}`;
    unasked.set(key, (unasked.get(key) ?? 0) + 1);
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

  async #walk(plan: WalkPlan): Promise<void> {
    const { base } = plan;
    const { from, servers } = base;
    if (this.#skipped.has(base) || !from) return;
    const [server = ""] = servers;
    const movedTo = this.#movedTo.get(base);
    const world = movedTo === undefined ? this.#library.world(server, from) : this.#library.worldNamed(server, movedTo);
    const progress = this.#progress;
    const walk = new Walk(base, world, {
      answered: (how) => {
        if (how === "recorded") progress.recorded++;
        progress.sent = this.#pace.sent;
        this.#options.onProgress?.(progress);
      },
      passedOver: ({ ask }, reason) => this.#passOver(ask, reason),
    });
    try {
      await plan.run(walk).finally(() => walk.close());
    } catch (error) {
      if (!(error instanceof Moved)) throw error;
      const { world, doubt = "" } = await base.placement();
      (base.reset ? progress.skipped : progress.moved).push({ take: from.name, reason: doubt });
      if (base.reset) this.#skipped.add(base);
      else this.#movedTo.set(base, world);
      await this.#walk(plan);
    }
  }

  /** A server that nothing resets is in one state now, so only the last take that called it is widened there. */
  #basesOfTakes(): BaseTake[] {
    const cassette = this.#cassette;
    const takes = this.#options.takes?.map((name) => cassette.take(name)) ?? [...cassette.takes()].filter(isOriginal);
    const bases = takes.flatMap((take) =>
      cassette.connections(take).flatMap(({ server }) => this.#baseOf(take, server) ?? []),
    );
    const calling = bases.filter(
      (base) =>
        !base.reset && base.recordings.some(({ call }) => call.ask.tool || call.ask.method === "resources/read"),
    );
    const isLast = (base: BaseTake): boolean =>
      calling.findLast(({ servers }) => servers[0] === base.servers[0]) === base;
    return [...new Set(bases)].filter(
      (base) => base.reset || (this.#options.takes ? calling.includes(base) : isLast(base)),
    );
  }

  #baseOfLog(logged: Take, from: string | undefined, server: string): BaseTake | string | undefined {
    const { config } = this.#options;
    if (!groupOf(this.#library.rules, server).some((member) => isDiallable(config, member)))
      return `${config.path} has no command or url for ${server}`;
    const name = from ?? this.#options.tasks?.find(({ task_id }) => task_id === logged.taskId)?.reference_take;
    const take = name === undefined ? this.#library.world(server).from : this.#cassette.take(name);
    return take && (this.#options.takes?.includes(take.name) ?? true) ? this.#baseOf(take, server) : undefined;
  }

  #baseOf(take: Take, server: string): BaseTake | undefined {
    const { config, tasks = [] } = this.#options;
    const [cassette, library] = [this.#cassette, this.#library];
    const group = groupOf(library.rules, server);
    if (!group.some((member) => isDiallable(config, member))) return undefined;
    const own = taskSandbox(tasks, take);
    if (this.#options.skipLocal && localServersOf(config, own).includes(server)) return undefined;
    const key = `${take.id} ${group[0]}`;
    const known = this.#bases.get(key);
    if (known) return known;
    const capabilities = new Map(group.map((member) => [member, capabilitiesIn(library, take, member)]));
    const setting = {
      config,
      rules: library.rules,
      plan: planSandbox(config, own),
      pace: this.#pace,
      capabilitiesFor: (name: string) => capabilities.get(name) ?? {},
    };
    const base = new BaseTake({ ...setting, cassette, library, origin: "widen" }, server, take);
    this.#bases.set(key, base);
    return base;
  }
}
