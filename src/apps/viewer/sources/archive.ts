import { RepriseError } from "../../../base/reprise-error.ts";
import type { LoadedRun, LoadedTask } from "../../../eval/report/load-run.ts";
import type { SummaryOptions } from "../../../eval/report/summary.ts";
import { type Attempt, attemptKey } from "../../../eval/run/run-format.ts";
import type { Action, Answerer, AttemptView, ExchangeView, Params, TakeView } from "../api/api.ts";
import { Grid } from "../api/grid.ts";
import { exchangeKey } from "../api/snapshot.ts";
import { attemptDetail } from "./attempt-detail.ts";
import { Labeller } from "./labeller.ts";
import { liveView } from "./live-view.ts";
import { overviewFigures } from "./overview-figures.ts";
import type { Sources } from "./sources.ts";
import type { ViewedCassette } from "./viewed-cassette.ts";
import type { ViewedSuite } from "./viewed-suite.ts";

export interface ArchiveOptions extends SummaryOptions {
  /** It stands in for the suite that the runs name. */
  suite?: string;
}

/** Answers the page's questions from the files that the user named. */
export class Archive {
  readonly sources: Sources;
  /** What went wrong when changed files were last read. The page then shows their earlier state. */
  problems: string[] = [];
  /** The folders in which no run has started yet. */
  awaited: string[] = [];
  readonly #labeller: Labeller;
  #runs: readonly LoadedRun[] = [];
  #grid = new Grid([]);
  readonly #options: ArchiveOptions;
  #figures = overviewFigures([], {});
  /** The exchanges of unlisted cassettes that an attempt's timeline has shown. */
  readonly #references = new Set<string>();

  readonly answerer: Answerer = {
    overview: () => ({
      ...this.#figures,
      cassettes: this.sources.listed,
      suites: this.sources.suites.map(({ id, name }) => ({ id, name })),
      notices: this.problems,
      awaited: this.awaited,
    }),
    grid: async (params) => this.#grid.page(params, await this.#labeller.filter(params)),
    neighbours: async (params) => this.#grid.neighbours(params, await this.#labeller.filter(params)),
    attempt: async (params) => ({ ...this.attempt(params), ...(await this.#labeller.ofAttempt(params)) }),
    takes: (params) => this.#listed(params).takes(params),
    take: async (params) => {
      const take = this.#take(params);
      return { ...take, ...(await this.#labeller.ofTake(this.#listed(params), take)) };
    },
    calls: (params) => this.#listed(params).calls(params),
    tools: (params) => this.#listed(params).tools(),
    exchange: (params) => this.#exchange(params),
    reviews: (params) => this.#suite(params).list(params),
    review: (params) => this.#suite(params).review(params),
    live: () => liveView(this.sources, this.#runs),
  };

  readonly actions: Record<Action, (params: Params) => void | Promise<void>> = {
    decide: (params) => this.#suite(params).decide(params),
    label: (params) =>
      params.cassette === undefined
        ? this.#labeller.labelAttempt(params)
        : this.#labeller.labelTake(this.#listed(params), this.#take(params), params),
  };

  constructor(sources: Sources, options: ArchiveOptions = {}) {
    this.#options = options;
    this.sources = sources;
    this.#labeller = new Labeller(sources, () => this.#runs);
  }

  get runs(): readonly LoadedRun[] {
    return this.#runs;
  }

  /** The runs must have been loaded with their attempts. */
  async show(runs: readonly LoadedRun[]): Promise<void> {
    for (const { results, parts } of runs) {
      for (const reader of parts) {
        const { shard } = reader.manifest;
        const name = `Log of ${results.agent}${shard ? `, shard ${shard.index}/${shard.count}` : ""}`;
        await this.sources.addRun(reader, name, this.#options.suite);
      }
    }
    this.#runs = runs;
    this.#grid = new Grid(runs.map(({ results }) => results));
    this.#figures = overviewFigures(runs, this.#options);
  }

  #take(params: Params): TakeView {
    return this.#listed(params).take(params.take ?? "") ?? notFound("take");
  }

  /** Without its label. */
  attempt(params: Params): AttemptView {
    const view = this.#grid.attempt(params);
    const record = this.#record(params);
    if (!record) return view;
    const [attempt, { reader, task }] = record;
    const log = this.sources.logOf(reader);
    const detail = attemptDetail({ attempt, result: view.result, task, log, recording: this.sources.recordingOf(log) });
    for (const { reference } of detail.trace?.steps ?? []) if (reference) this.#references.add(exchangeKey(reference));
    return { ...view, ...detail };
  }

  #record({ of, task = "", attempt }: Params): [Attempt, LoadedTask] | undefined {
    const run = this.#runs.find(({ results }) => results.agent === of);
    const record = run?.attempts.get(attemptKey({ task_id: task, attempt: Number(attempt) }));
    const planned = run?.tasks.get(task);
    return record && planned && [record, planned];
  }

  #exchange(params: Params): ExchangeView {
    const cassette = this.#references.has(exchangeKey(params))
      ? this.sources.cassette(params.cassette)
      : this.#listed(params);
    const recording = this.sources.recordingOf(cassette);
    const others = this.sources.listed
      .filter(({ id }) => id !== cassette.id)
      .map(({ id }) => this.sources.cassette(id));
    return cassette.exchange(params, recording ? [recording] : others);
  }

  #listed({ cassette }: Params): ViewedCassette {
    return this.sources.isListed(cassette) ? this.sources.cassette(cassette) : notFound("cassette");
  }

  #suite({ suite }: Params): ViewedSuite {
    return this.sources.suites.find(({ id }) => id === suite)?.suite ?? notFound("suite");
  }
}

function notFound(what: string): never {
  throw new RepriseError("not-found", `There is no such ${what} among the paths that were given.`);
}
