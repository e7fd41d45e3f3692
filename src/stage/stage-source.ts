import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { RepriseError } from "../base/reprise-error.ts";
import { CassetteReader } from "../cassette/cassette-reader.ts";
import { CassetteWriter } from "../cassette/cassette-writer.ts";
import { isDiallable } from "../engine/dial-server.ts";
import type { Gate } from "../mcp/secrets/gate.ts";
import type { Rules } from "../mcp/tools/rules.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import { type Config, defineConfig, loadConfig, rulesOf, type ServerConfig } from "../suite/config/config.ts";
import { gateFor } from "../suite/config/config-gate.ts";
import { openSource } from "../suite/pack/open-source.ts";
import { requireTrust } from "../suite/pack/trust.ts";
import { localServersOf } from "../suite/sandbox/local-servers.ts";
import type { SuiteConfig } from "../suite/sandbox/sandbox-plan.ts";
import { loadSuite, type Suite, suitePaths } from "../suite/suite.ts";
import { type BackendKind, type Mode, presetOf, replays } from "./mode.ts";

export interface SourceOptions {
  /** A cassette, a suite's folder, a pack or `starter`. */
  source: string;
  mode: Mode;
  /** A `reprise.yaml` or an agent's config, in place of the suite's. */
  config?: string;
  /** Live servers beside the config's. */
  servers?: Record<string, ServerConfig>;
  trust?: boolean;
  /** False serves the local servers from the cassette too. */
  local?: boolean;
  /** Refuses a bare cassette, before a mode that records would create it. */
  needsSuite?: boolean;
  onWarning?(text: string): void;
}

/** What a stage is built from, loaded and fit for its mode. */
export interface StageSource {
  mode: Mode;
  suite: Suite | undefined;
  config: SuiteConfig;
  rules: Rules;
  gate: Gate;
  /** The servers that are local for a task. None under `--no-local`. */
  localFor(task: TaskSpec | undefined): string[];
  /** Rejects if the suite came from a pack and was not trusted. */
  mayGoLive(): Promise<void>;
  /** Absent if nothing was recorded yet and the mode records nothing. */
  cassette: CassetteReader | undefined;
  /** The same cassette, in the modes that add to it. */
  writer: CassetteWriter | undefined;
  close(): void;
}

export async function openStageSource(options: SourceOptions): Promise<StageSource> {
  const { mode, trust } = options;
  const source = await openSource(options.source);
  try {
    if (options.needsSuite && source.kind !== "suite") {
      const folder = dirname(options.source);
      const cure = existsSync(suitePaths(folder).config)
        ? `Give the suite's folder, ${folder}`
        : 'Make a suite of it with "reprise init"';
      const found = existsSync(options.source) ? `holds no tasks. ${cure}` : "does not exist";
      throw new RepriseError(
        "suite-missing",
        `A suite's folder, a pack or "starter" is needed, and ${options.source} ${found}.`,
      );
    }
    const adding = mode === "record" || mode === "extend";
    if (adding && !source.writable) {
      const cure = `Make a copy of your own with "reprise unpack ${options.source} --out DIR"`;
      throw new RepriseError(
        "usage",
        `--mode ${mode} adds to a cassette, and that of ${options.source} cannot change. ${cure}.`,
      );
    }
    if (options.local === false && !replays(mode)) {
      throw new RepriseError(
        "usage",
        `--no-local serves from the cassette, and --mode ${mode} serves nothing from it.`,
      );
    }
    const suite = source.kind === "suite" ? await loadSuite(source.path) : undefined;
    const given = options.config === undefined ? (suite?.config ?? defineConfig({})) : await loadConfig(options.config);
    const config = { ...given, servers: { ...given.servers, ...options.servers }, suiteDir: suite?.config.dir };
    const localFor = (task: TaskSpec | undefined): string[] =>
      options.local === false ? [] : localServersOf(config, task?.sandbox);
    const hasLocal = [undefined, ...(suite?.tasks ?? [])].some((task) => localFor(task).length > 0);
    const otherWay =
      mode === "replay" ? " To run nothing, and serve its local servers from the cassette, add --no-local." : "";
    const requireAllTrusted = async (): Promise<void> => {
      for (const path of [suite && source.path, options.config])
        if (path) await requireTrust(path, trust, options.onWarning, otherWay);
    };
    // A task that a program brings later may make a server local too.
    let trusted: Promise<void> | undefined;
    const mayGoLive = (): Promise<void> => (trusted ??= requireAllTrusted());
    if (mode !== "replay" || hasLocal) await mayGoLive();
    if (mode !== "replay" && liveServersOf(config).length === 0) {
      const cure = suite ? `Give each a command or url in ${config.path}` : "Name them with --config";
      throw new RepriseError("usage", `--mode ${mode} needs live servers. ${cure}.`);
    }
    const gate = gateFor(config);
    const writer = adding ? CassetteWriter.open(source.cassette, gate) : undefined;
    const expected = (mode === "replay" && !suite && !hasLocal) || existsSync(source.cassette);
    const cassette = writer ?? (expected ? CassetteReader.open(source.cassette) : undefined);
    const close = (): void => {
      cassette?.close();
      source.close();
    };
    return { mode, suite, config, rules: rulesOf(config), gate, localFor, mayGoLive, cassette, writer, close };
  } catch (error) {
    source.close();
    throw error;
  }
}

export function liveServersOf(config: Config): string[] {
  return Object.keys(config.servers).filter((name) => isDiallable(config, name));
}

/** The backend that each server has in a take of this task. */
export function kindsFor(
  source: StageSource,
  task: TaskSpec | undefined,
  recorded: readonly string[],
): Map<string, BackendKind> {
  return presetOf(source.mode, { recorded, reachable: liveServersOf(source.config), local: source.localFor(task) });
}
