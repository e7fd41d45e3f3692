/**
 * A redaction changes several files that must agree. Each is staged whole, then a plan is renamed into place, and only
 * then are they moved. Whenever the process is killed, every file is whole and the next `redact` finishes or forgets.
 */
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { readBytesIfPresent } from "../../base/files/read-bytes.ts";
import { isWithin } from "../../base/files/staged-output.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { isAlive, ownerOf } from "../../base/process/owner.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import type { Source } from "../../suite/pack/open-source.ts";

/** Renames, in order, between names relative to the suite. */
const planSchema = z.array(z.tuple([z.string(), z.string()]));
export type Plan = z.infer<typeof planSchema>;

function stagingOf({ kind, path }: Source): string {
  if (kind === "suite") return join(path, ".reprise-redact");
  const file = existsSync(path) ? realpathSync(path) : path;
  return join(dirname(file), `.reprise-redact-${basename(file)}`);
}

export function refuseHalfRedacted(source: Source): void {
  if (!existsSync(join(stagingOf(source), "plan"))) return;
  const message = `A redaction of ${source.path} was cut short. Run "reprise redact" on it again to finish.`;
  throw new RepriseError("half-redacted", message);
}

/** Makes the folder to stage in, after settling what a killed redaction left there. */
export function beginRedaction(source: Source): string {
  const staging = stagingOf(source);
  const owner = readBytesIfPresent(join(staging, "owner"))?.toString();
  if (isAlive(owner)) {
    throw new RepriseError("redact-running", `Another process is redacting ${source.path}. Wait for it.`, EXIT.setup);
  }
  endRedaction(staging);
  mkdirSync(staging, 0o700);
  writeAtomically(join(staging, "owner"), ownerOf());
  return staging;
}

export function commitRedaction(staging: string, plan: Plan): void {
  writeAtomically(join(staging, "plan"), JSON.stringify(plan));
}

/** Carries out the plan if there is one, and removes the folder. */
export function endRedaction(staging: string): void {
  const dir = dirname(staging);
  const plan = join(staging, "plan");
  for (const names of existsSync(plan) ? planSchema.parse(JSON.parse(readFileSync(plan, "utf8"))) : []) {
    const [from = "", to = ""] = names.map((name) => join(dir, name));
    if (isWithin(dir, from) && isWithin(dir, to) && existsSync(from)) renameSync(from, to);
  }
  rmSync(plan, { force: true });
  rmSync(staging, { recursive: true, force: true });
}
