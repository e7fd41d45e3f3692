import { relative, resolve } from "node:path";
import { isWithin } from "../../base/files/staged-output.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { Suite } from "../../suite/suite.ts";

/** A run's files hold every checkpoint. Among the suite's own they would be packed, read as tasks, or shown to the agent. */
export function refuseInsideSuite(out: string, { paths, config, tasks }: Suite): void {
  const copied = [config, ...tasks].flatMap(({ sandbox }) => (sandbox?.copy ? resolve(config.dir, sandbox.copy) : []));
  const holder = [paths.tasks, paths.world, ...copied].find((folder) => isWithin(resolve(folder), resolve(out)));
  if (holder === undefined && relative(paths.dir, out) !== "") return;
  const place = holder === undefined ? "is the suite's own folder" : `is in ${holder}, which is part of the suite`;
  throw new RepriseError("usage", `--out ${out} ${place}. Give the run a folder of its own, such as runs/mine.`);
}
