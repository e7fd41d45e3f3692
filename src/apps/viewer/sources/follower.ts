import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../../base/reprise-error.ts";
import { labelsPathOf } from "../../../eval/calibrate/labels.ts";
import { type LoadedRun, loadRun } from "../../../eval/report/load-run.ts";
import { openRuns, runsInside } from "../../../eval/report/shards.ts";
import { judgmentsPath } from "../../../eval/run/read-judgments.ts";
import { RUN_FILES } from "../../../eval/run/run-format.ts";
import { isRun } from "../../../eval/run/run-reader.ts";
import { suitePaths } from "../../../suite/config/suite-paths.ts";
import { REVIEWS_FILE } from "../../../suite/reviews.ts";
import type { Archive } from "./archive.ts";
import { runningAmong } from "./live-view.ts";
import type { ViewedSuite } from "./viewed-suite.ts";

export function holdsRun(path: string): boolean {
  return isRun(path) || runsInside(path).length > 0;
}

/** Keeps an archive up with its files. It polls, since watching fails on network mounts and in containers. */
export class Follower {
  readonly #archive: Archive;
  readonly #runPaths: readonly string[];
  readonly #stamps = new Map<string, string>();
  #state = "";
  #changed = false;

  /** A run's folder may be one in which no run has started yet. */
  constructor(archive: Archive, runPaths: readonly string[]) {
    this.#archive = archive;
    this.#runPaths = runPaths;
  }

  /** The first reading, in which a damaged file is an error. */
  async start(): Promise<void> {
    await this.#readRuns();
    for (const { id, suite } of this.#archive.sources.suites)
      this.#stamps.set(`suite ${id}`, suiteStamp(suite.source.path));
    this.#state = this.#presentState();
  }

  /** Whether the page should ask again. */
  async poll(): Promise<boolean> {
    const problems: string[] = [];
    const trying = (reading: Promise<void>): Promise<unknown> =>
      reading.catch((error) => problems.push(messageOf(error)));
    await trying(this.#readRuns());
    for (const { id, suite } of this.#archive.sources.suites) await trying(this.#readSuite(id, suite));
    this.#archive.problems = problems;
    const [before, changedBefore] = [this.#state, this.#changed];
    this.#state = this.#presentState();
    this.#changed = this.#state !== before;
    // A commit shows in the WAL's size a moment before readers see it, so each change is told of twice.
    return this.#changed || changedBefore;
  }

  #presentState(): string {
    const { sources, runs, problems, awaited } = this.#archive;
    const cassettes = sources.listed.map(({ id }) => sources.cassette(id));
    const files = [
      ...cassettes.flatMap(({ path, labelsPath }) => [path, `${path}-wal`, ...(labelsPath ? [labelsPath] : [])]),
      ...runs.flatMap(({ parts }) => parts.map(({ folder }) => labelsPathOf(folder))),
    ];
    return JSON.stringify([[...this.#stamps], stampOf(files), problems, awaited, runningAmong(runs)]);
  }

  async #readRuns(): Promise<void> {
    const archive = this.#archive;
    const earlier = new Map(archive.runs.map((run) => [run.results.agent, run]));
    const started = this.#runPaths.filter(holdsRun);
    const [runs, stamps]: [LoadedRun[], [string, string][]] = [[], []];
    for (const run of openRuns(started)) {
      const files = run.parts.flatMap(({ folder }) => [
        ...[RUN_FILES.manifest, RUN_FILES.tasks, RUN_FILES.attempts].map((name) => join(folder, name)),
        judgmentsPath(folder),
      ]);
      const [key, stamp, old] = [`run ${run.agent}`, stampOf(files), earlier.get(run.agent)];
      if (old && stamp === this.#stamps.get(key)) runs.push(old);
      else {
        runs.push(await loadRun(run, { keepAttempts: true }));
        stamps.push([key, stamp]);
      }
    }
    if (stamps.length > 0 || runs.length !== earlier.size) await archive.show(runs);
    archive.awaited = this.#runPaths.filter((path) => !started.includes(path));
    for (const [key, stamp] of stamps) this.#stamps.set(key, stamp);
  }

  async #readSuite(id: string, suite: ViewedSuite): Promise<void> {
    const stamp = suiteStamp(suite.source.path);
    if (stamp !== this.#stamps.get(`suite ${id}`)) await suite.load();
    this.#stamps.set(`suite ${id}`, stamp);
  }
}

function suiteStamp(folder: string): string {
  const { config, tasks } = suitePaths(folder);
  const names = statSync(tasks, { throwIfNoEntry: false })
    ? readdirSync(tasks, { recursive: true, encoding: "utf8" })
    : [];
  return stampOf([config, join(folder, REVIEWS_FILE), ...names.map((name) => join(tasks, name))]);
}

function stampOf(files: readonly string[]): string {
  return files
    .map((file) => statSync(file, { throwIfNoEntry: false }))
    .map((stats) => (stats ? `${stats.size}@${stats.mtimeMs}` : "-"))
    .join();
}
