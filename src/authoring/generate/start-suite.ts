import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { RepriseError } from "../../base/reprise-error.ts";
import { isDiallable } from "../../engine/dial-server.ts";
import type { Config } from "../../suite/config/config.ts";
import { suitePaths } from "../../suite/config/suite-paths.ts";
import { isTrusted, markUntrusted } from "../../suite/pack/trust.ts";
import { initSuite } from "../init/init.ts";

/** Makes `out` a suite unless it is one. Gives the way to remove what it made, together with any `others`. */
export function startSuite(
  config: Config,
  out: string,
  tell: (text: string) => void,
): ((others: readonly string[]) => void) | undefined {
  if (!Object.keys(config.servers).some((name) => isDiallable(config, name)))
    throw new RepriseError("usage", `${config.path} has no server with a command or url to make tasks from.`);
  if (existsSync(suitePaths(out).config)) return undefined;
  const hadFolder = existsSync(out);
  const { files, notes } = initSuite(out, { config });
  for (const note of notes) tell(note);
  if (!isTrusted(config.path)) markUntrusted(out);
  // The folder of tasks is listed even if it was there before.
  const made = hadFolder ? files.filter((name) => name !== "tasks/").map((name) => join(out, name)) : [out];
  return (others) => {
    for (const path of [...made, ...others]) rmSync(path, { recursive: true, force: true });
  };
}
