import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Argv } from "yargs";
import { RepriseError } from "../../base/reprise-error.ts";
import { DEFAULT_RATE } from "../../live/pace.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { loadConfig } from "../../suite/config/config.ts";
import { isPack, isStarter } from "../../suite/pack/open-source.ts";
import { isTrusted, requireTrust, TRUST_OPTION } from "../../suite/pack/trust.ts";
import type { SuiteConfig } from "../../suite/sandbox/sandbox-plan.ts";
import { suitePaths, tasksIn } from "../../suite/suite.ts";
import { stopSignal } from "../terminal/stop-signal.ts";
import { warn } from "../terminal/terminal.ts";

export interface LiveFlags {
  cassette: string;
  config?: string;
  take?: string[];
  rate?: number;
  trust?: boolean;
  json?: boolean;
}

export interface LiveInput {
  cassette: string;
  config: SuiteConfig;
  tasks: TaskSpec[];
  takes: string[] | undefined;
  rate: number | undefined;
  /** Aborted by the first signal to stop, so that sandboxes are torn down. A second one ends the process. */
  signal: AbortSignal;
}

/** The flags that `widen` and `refresh` share. */
export function liveOptions(yargs: Argv): Argv<LiveFlags> {
  return yargs
    .positional("cassette", { type: "string", demandOption: true, describe: "A cassette, or a suite's folder" })
    .option("config", {
      type: "string",
      describe: "A reprise.yaml or an agent's MCP config",
      defaultDescription: "the reprise.yaml beside the cassette",
    })
    .option("take", { type: "string", array: true, nargs: 1, describe: "Only this take; may be repeated" })
    .option("rate", {
      type: "number",
      describe: "Requests per second to each server",
      defaultDescription: `${DEFAULT_RATE}, or no limit in a sandbox`,
    })
    .option("json", { type: "boolean", describe: "Print JSON Lines" })
    .option("trust", TRUST_OPTION);
}

export async function liveInput({ cassette: given, config: named, take, rate, trust }: LiveFlags): Promise<LiveInput> {
  if (rate !== undefined && !(rate > 0)) throw new RepriseError("usage", "--rate must be above 0.");
  if (isStarter(given) || isPack(given)) {
    throw new RepriseError("usage", `${given} is a pack. Make it a folder first: reprise unpack ${given} --out DIR`);
  }
  const isFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const paths = suitePaths(isFolder ? given : dirname(given));
  if (!existsSync(given))
    throw new RepriseError("cassette-missing", `${given} does not exist. Give a cassette or a suite.`);
  if (named === undefined && !existsSync(paths.config)) {
    throw new RepriseError("usage", `Give --config, to say how the servers start. There is no ${paths.config}.`);
  }
  const config = await loadConfig(named ?? paths.config);
  const cassette = isFolder ? paths.cassette : given;
  // An unpacked cassette is another's too: its writes are made again, and its tasks bring hooks.
  await requireTrust(isTrusted(config.path) ? cassette : config.path, trust, warn);
  const isSuite =
    resolve(cassette) === resolve(paths.cassette) && (existsSync(paths.config) || config.dir === resolve(paths.dir));
  const suiteDir = isSuite ? resolve(paths.dir) : undefined;
  return {
    cassette,
    config: { ...config, suiteDir },
    tasks: suiteDir ? tasksIn(suiteDir) : [],
    takes: take,
    rate,
    signal: stopSignal(),
  };
}
