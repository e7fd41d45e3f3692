import { existsSync, realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { RepriseError } from "../../../base/reprise-error.ts";
import { labelsPathOf } from "../../../eval/calibrate/labels.ts";
import type { RunReader } from "../../../eval/run/run-reader.ts";
import { suitePaths } from "../../../suite/config/suite-paths.ts";
import { isPack, isStarter, openSource, type Source } from "../../../suite/pack/open-source.ts";
import type { Named } from "../api/api.ts";
import { cureSettingOf } from "./cures.ts";
import { ViewedCassette } from "./viewed-cassette.ts";
import { ViewedSuite } from "./viewed-suite.ts";

/**
 * The files behind the page, known to it only by number, so that no request can name a path. The suite that a run
 * points to is unlisted unless the user named it too: of its cassette, only the references of the run's tasks show.
 */
export class Sources {
  readonly listed: Named[] = [];
  readonly suites: (Named & { location: string; suite: ViewedSuite })[] = [];
  readonly #cassettes = new Map<string, ViewedCassette>();
  readonly #opened = new Map<string, Source>();
  /** By a run's log: the cassette of its suite. */
  readonly #recordings = new Map<ViewedCassette, ViewedCassette>();

  /** A cassette, log, suite or pack that the user named. */
  async add(location: string): Promise<void> {
    if (!existsSync(location) && !isStarter(location) && !/^https?:/i.test(location)) {
      throw new RepriseError("path-missing", `${location} does not exist. Give a run, log, cassette, suite or pack.`);
    }
    const source = await this.#open(location);
    const { config, tasks } = suitePaths(source.path);
    if (source.kind === "suite" && !existsSync(config) && !existsSync(tasks)) {
      const found = "it has no run.json, reprise.yaml or tasks/";
      throw new RepriseError("path-unknown", `${location} is neither a run nor a suite: ${found}.`);
    }
    const name = basename(resolve(location));
    const cassette = this.#list(source.cassette, name);
    // Refuses a file that is no cassette now, not at the first question.
    cassette.read(() => {});
    if (source.kind === "cassette" && source.writable) cassette.labelsPath = labelsPathOf(source.path);
    if (source.kind !== "suite" || this.suites.some(({ suite }) => suite.cassette === cassette)) return;
    const suite = new ViewedSuite(source, cassette);
    await suite.load();
    this.suites.push({ id: cassette.id, name, location, suite });
  }

  /** `instead` is a suite to use in place of the one that the run names. */
  async addRun(reader: RunReader, name: string, instead?: string): Promise<void> {
    const log = this.#list(reader.logPath, name);
    if (this.#recordings.has(log)) return;
    const location = instead ?? reader.suitePath;
    const named = isStarter(location) || isPack(location) || existsSync(suitePaths(location).cassette);
    const source = named ? await this.#open(location).catch(() => undefined) : undefined;
    const moved =
      this.suites.find(({ name }) => name.replace(/\.pack$/, "") === reader.manifest.suite.name) ??
      (this.suites.length === 1 ? this.suites[0] : undefined);
    const found = source ?? moved?.suite.source;
    log.cureSetting = cureSettingOf(reader, source ? location : (moved?.location ?? location), found);
    if (found) this.#recordings.set(log, this.#cassetteAt(found.cassette));
  }

  logOf(reader: RunReader): ViewedCassette {
    return this.#cassetteAt(reader.logPath);
  }

  recordingOf(log: ViewedCassette): ViewedCassette | undefined {
    return this.#recordings.get(log);
  }

  isListed(id: string | undefined): boolean {
    return this.listed.some((named) => named.id === id);
  }

  /** Listed or not. */
  cassette(id: string | undefined): ViewedCassette {
    const cassette = [...this.#cassettes.values()].find((one) => one.id === id);
    if (!cassette) throw new RepriseError("not-found", "There is no such cassette.");
    return cassette;
  }

  close(): void {
    for (const source of this.#opened.values()) source.close();
  }

  async #open(location: string): Promise<Source> {
    const key = existsSync(location) ? realpathSync(location) : location;
    const source = this.#opened.get(key) ?? (await openSource(location));
    this.#opened.set(key, source);
    return source;
  }

  #list(path: string, name: string): ViewedCassette {
    const cassette = this.#cassetteAt(path);
    if (!this.isListed(cassette.id)) this.listed.push({ id: cassette.id, name });
    return cassette;
  }

  #cassetteAt(path: string): ViewedCassette {
    const cassette = this.#cassettes.get(resolve(path)) ?? new ViewedCassette(`${this.#cassettes.size + 1}`, path);
    this.#cassettes.set(resolve(path), cassette);
    return cassette;
  }
}
