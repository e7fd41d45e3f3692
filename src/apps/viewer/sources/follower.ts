import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../../base/reprise-error.ts";
import { type LoadedRun, loadRun } from "../../../eval/report/load-run.ts";
import { openRuns } from "../../../eval/report/shards.ts";
import { judgmentsPath } from "../../../eval/run/read-judgments.ts";
import { RUN_FILES } from "../../../eval/run/run-format.ts";
import { suitePaths } from "../../../suite/config/suite-paths.ts";
import { REVIEWS_FILE } from "../../../suite/reviews.ts";
import type { News } from "../api/api.ts";
import type { Archive } from "./archive.ts";

const NEWS_AT_ONCE = 50;

/** Keeps an archive up with its files. It polls, since watching fails on network mounts and in containers. */
export class Follower {
  readonly #archive: Archive;
  readonly #runPaths: readonly string[];
  readonly #stamps = new Map<string, string>();
  /** By cassette: the last message that has been told of. */
  readonly #reach = new Map<string, number>();

  constructor(archive: Archive, runPaths: readonly string[]) {
    this.#archive = archive;
    this.#runPaths = runPaths;
  }

  /** The first reading, in which a damaged file is an error. */
  async start(): Promise<void> {
    await this.#readRuns();
    for (const { id } of this.#archive.sources.listed) this.#readCalls(id, 0);
    for (const { id, suite } of this.#archive.sources.suites)
      this.#stamps.set(`suite ${id}`, suiteStamp(suite.source.path));
  }

  /** Undefined if nothing has changed. */
  async poll(): Promise<News | undefined> {
    const archive = this.#archive;
    const before = JSON.stringify([[...this.#stamps], archive.problems]);
    const news: News = { calls: [], verdicts: [] };
    const problems: string[] = [];
    const trying = async (read: () => unknown): Promise<unknown> => {
      try {
        return await read();
      } catch (error) {
        return problems.push(messageOf(error));
      }
    };
    await trying(async () => news.verdicts.push(...(await this.#readRuns())));
    for (const { id } of archive.sources.listed)
      await trying(() => news.calls.push(...this.#readCalls(id, NEWS_AT_ONCE)));
    for (const { id, suite } of archive.sources.suites) {
      await trying(async () => {
        const stamp = suiteStamp(suite.source.path);
        if (stamp !== this.#stamps.get(`suite ${id}`)) await suite.load();
        this.#stamps.set(`suite ${id}`, stamp);
      });
    }
    archive.problems = problems;
    return before === JSON.stringify([[...this.#stamps], problems]) ? undefined : news;
  }

  async #readRuns(): Promise<News["verdicts"]> {
    const earlier = new Map(this.#archive.runs.map((run) => [run.results.agent, run]));
    const [runs, verdicts, stamps]: [LoadedRun[], News["verdicts"], [string, string][]] = [[], [], []];
    for (const run of openRuns(this.#runPaths)) {
      const files = run.parts.flatMap(({ folder }) => [
        join(folder, RUN_FILES.tasks),
        join(folder, RUN_FILES.attempts),
        judgmentsPath(folder),
      ]);
      const [key, stamp, old] = [`run ${run.agent}`, stampOf(files), earlier.get(run.agent)];
      if (old && stamp === this.#stamps.get(key)) runs.push(old);
      else {
        const loaded = await loadRun(run, { keepAttempts: true });
        runs.push(loaded);
        stamps.push([key, stamp]);
        verdicts.push(...verdictsSince(old, loaded));
      }
    }
    if (stamps.length > 0) await this.#archive.show(runs);
    for (const [key, stamp] of stamps) this.#stamps.set(key, stamp);
    return verdicts;
  }

  #readCalls(id: string, limit: number): News["calls"] {
    const cassette = this.#archive.sources.cassette(id);
    const stamp = stampOf([cassette.path, `${cassette.path}-wal`]);
    if (stamp === this.#stamps.get(id)) return [];
    const { calls, reach } = cassette.callsAfter(this.#reach.get(id) ?? 0, limit);
    this.#reach.set(id, reach);
    // A commit shows in the WAL's size a moment before readers see it, so a fresh file is read once more.
    this.#stamps.set(id, calls.length > 0 || !this.#stamps.get(id)?.startsWith(`${stamp}?`) ? `${stamp}?` : stamp);
    return calls;
  }
}

function verdictsSince(old: LoadedRun | undefined, { results, attempts }: LoadedRun): News["verdicts"] {
  return [...attempts]
    .filter(([key, { take }]) => old?.attempts.get(key)?.take !== take)
    .slice(-NEWS_AT_ONCE)
    .map(([, { task_id, attempt, verdict }]) => ({
      of: results.agent,
      task: task_id,
      attempt: `${attempt}`,
      status: verdict,
    }));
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
