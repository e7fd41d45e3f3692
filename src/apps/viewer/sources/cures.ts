import { join, relative } from "node:path";
import type { Exchange } from "../../../cassette/records.ts";
import type { RunReader } from "../../../eval/run/run-reader.ts";
import { type CurePaths, curesFor, quoted } from "../../../replay/cure.ts";
import { isStarter, type Source } from "../../../suite/pack/open-source.ts";

/** What a cure must know of the suite and the run to be followed as it is printed. */
export interface CureSetting {
  paths: CurePaths;
  /** The steps that come before any cure. */
  before?: string[];
  /** The suite came from a pack, so nothing of it starts without `--trust`. */
  untrusted?: boolean;
  /** How to run again, if the log is a run's. */
  rerun?: string;
}

/** `location` is the suite as a command would take it, and `source` is absent if it is no longer there. */
export function cureSettingOf(run: RunReader, location: string, source: Source | undefined): CureSetting {
  const shown = isStarter(location) ? location : relative(".", location) || ".";
  const copy =
    source?.writable === false
      ? `${run.manifest.suite.name.replace(/[^\w.]+/g, "-").replace(/^\W+/, "")}-copy`
      : undefined;
  const folder = copy ?? shown;
  const before = copy
    ? [
        `${shown} cannot be changed, so make a copy, once. Its reprise.yaml names the servers that widen needs.`,
        `reprise unpack ${quoted(shown)} --out ${copy}`,
      ]
    : source
      ? []
      : [`The suite is no longer at ${shown}. Put it back, or give its new path to "reprise view" too.`];
  return {
    paths: { log: run.folder, cassette: join(folder, "suite.cassette"), config: join(folder, "reprise.yaml") },
    before,
    untrusted: source?.trusted === false,
    rerun: `Then give the run command again${copy ? `, with ${copy} as its suite` : ""}`,
  };
}

/** Each cure with the steps before and after it. */
export function cureSteps(exchange: Exchange, { paths, before = [], untrusted, rerun }: CureSetting): string[][] {
  return curesFor(exchange, paths).map((cure) => {
    const [, lead = cure, widen] = /^(.*?) ?(reprise widen .*)$/s.exec(cure) ?? [];
    const caution = `It came from a pack, so read ${paths.config} first: --trust lets it start what that names.`;
    const command = widen === undefined ? [] : untrusted ? [caution, `${widen} --trust`] : [widen];
    const own = [...(lead ? [lead] : []), ...command];
    const after =
      lead === ""
        ? `${rerun}. Only the attempts that had a gap run again.`
        : `${rerun}, and add --fresh: a run cannot be resumed under other rules or recordings.`;
    return [...before, ...own, ...(rerun ? [after] : [])];
  });
}
