import { setMaxListeners } from "node:events";
import { resolve } from "node:path";
import { RepriseError } from "../base/reprise-error.ts";
import { CassetteWriter } from "../cassette/cassette-writer.ts";
import type { LiveOptions } from "./live-backend.ts";
import { LoadedStage } from "./loaded-stage.ts";
import { replays } from "./mode.ts";
import { openReplayer, type ReplayOptions } from "./replayer.ts";
import { kindsFor, openStageSource, type SourceOptions, type StageSource } from "./stage-source.ts";
import { Turns } from "./turns.ts";

export interface ServingOptions extends ReplayOptions, LiveOptions {
  /** Where takes are written. In record mode the default is the cassette, and with a log each is added once whole. */
  log?: string;
  /** Cuts short the probes that are running. */
  signal?: AbortSignal;
}

export type StageOptions = SourceOptions & ServingOptions;

export async function openStage(options: StageOptions): Promise<LoadedStage> {
  const source = await openStageSource(options);
  try {
    return await stageOn(source, options);
  } catch (error) {
    source.close();
    throw error;
  }
}

/** The stage closes the source with itself. */
export async function stageOn(source: StageSource, options: ServingOptions): Promise<LoadedStage> {
  const { mode, cassette, gate } = source;
  if (options.log !== undefined && cassette && resolve(options.log) === resolve(cassette.path)) {
    throw new RepriseError("usage", "--log must be another file than the cassette.");
  }
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  options.signal?.addEventListener("abort", () => stopping.abort());
  const recorded = cassette?.servers() ?? [];
  const tasks = [undefined, ...(source.suite?.tasks ?? [])];
  const servers = [...new Set(tasks.flatMap((task) => [...kindsFor(source, task, recorded).keys()]))];
  const replayer = replays(mode) ? await openReplayer(source, options) : undefined;
  if (servers.length === 0) {
    const place = cassette?.path ?? source.suite?.paths.dir;
    throw new RepriseError("cassette-empty", `${place} holds no recording. Make one with --mode record.`);
  }
  const log = options.log === undefined ? undefined : CassetteWriter.open(options.log, gate);
  const setup = { source, options, recorded, replayer, turns: new Turns(), stopping: stopping.signal };
  // Every take would say the same again.
  const warned = new Set<string>();
  const onWarning = (text: string): void => {
    if (!warned.has(text) && warned.add(text)) options.onWarning?.(text);
  };
  return new LoadedStage({ source, servers, setup, log, stopping, onWarning });
}
