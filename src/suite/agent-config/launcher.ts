import { join, resolve } from "node:path";
import { PACKAGE_ROOT } from "../../base/package-root.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { Launcher } from "./wrapped-entry.ts";

export interface WrapOptions {
  mode: "record" | "replay";
  cassette: string;
  log?: string;
  take?: string;
  world?: string;
  /** A reprise.yaml, for the `--config` of each command. */
  rules?: string;
}

/** Replay always has a log, since that is how the processes of several servers share one take. */
export function logOf({ cassette, log }: WrapOptions): string {
  return resolve(log ?? `${cassette.replace(/\.cassette$/, "")}.log.cassette`);
}

/** Every path is absolute: an app started from the desktop has a bare PATH and a working folder of its own. */
export function launcherFor(options: WrapOptions): Launcher {
  const { mode, take, world, rules } = options;
  const cassette = resolve(options.cassette);
  if (mode === "replay" && logOf(options) === cassette) {
    throw new RepriseError("usage", "--log must be another file than the cassette, which replay never changes.");
  }
  return (server, remoteFlags) => [
    process.execPath,
    join(PACKAGE_ROOT, "bin", "reprise.js"),
    mode,
    cassette,
    ...flag("--server", server),
    ...flag("--take", take),
    ...flag("--config", rules && resolve(rules)),
    ...(mode === "record" ? [...flag("--world", world), ...remoteFlags] : flag("--log", logOf(options))),
  ];
}

function flag(name: string, value: string | undefined): string[] {
  if (value === undefined) return [];
  return value.startsWith("-") ? [`${name}=${value}`] : [name, value];
}
