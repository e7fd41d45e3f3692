/**
 * Which process holds which sandbox, so that one left by a killed process can be cleared by the next. Beside each
 * folder ID lies an empty file ID.HOST.OWNER.TEARDOWN. Renaming it claims the sandbox, which only one process can do.
 * It holds no command: a teardown is only ever run from the config of the process that runs it.
 */
import { createHash, randomBytes } from "node:crypto";
import { chmodSync, lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { isAlive, ownerOf } from "../../base/process/owner.ts";
import { codeOf, EXIT, RepriseError } from "../../base/reprise-error.ts";
import type { Place } from "../config/variables.ts";
import type { SandboxPlan } from "./sandbox-plan.ts";

export interface Claim extends Place {
  /** The file that marks it as this process's. */
  mark: string;
  needsTeardown: boolean;
}

const MARK = /^(reprise_[0-9a-f]+)\.([0-9a-f]+)\.(\d+-\w*)\.(none|[0-9a-f]+-[0-9a-f]+)$/;

export function claimNew(plan: SandboxPlan): Claim {
  const id = `reprise_${randomBytes(8).toString("hex")}`;
  const claim = claimOf(baseFolder(), id, plan.teardown ? teardownNames(plan).join("-") : "none");
  writeFileSync(claim.mark, "", { flag: "wx" });
  mkdirSync(claim.workdir);
  return claim;
}

/** The sandboxes of dead processes that need no teardown, or this plan's. */
export function* claimAbandoned(plan: SandboxPlan): Generator<Claim> {
  const base = baseFolder();
  const mine = plan.teardown ? ["none", ...teardownNames(plan)] : ["none"];
  for (const name of readdirSync(base)) {
    const [, id, host, owner = "", teardown = ""] = MARK.exec(name) ?? [];
    if (!id || host !== shortHash(hostname()) || !teardown.split("-").some((part) => mine.includes(part))) continue;
    if (owner === ownName() || isAlive(owner.replace("-", ":"))) continue;
    const claim = claimOf(base, id, teardown);
    try {
      renameSync(join(base, name), claim.mark);
    } catch (error) {
      if (codeOf(error) === "ENOENT") continue;
      throw error;
    }
    yield claim;
  }
}

export function scratchOf({ workdir }: Place): string {
  return `${workdir}-state`;
}

export function release(claim: Claim): void {
  const { workdir, mark } = claim;
  rmSync(scratchOf(claim), { recursive: true, force: true });
  try {
    rmSync(workdir, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    unlock(workdir);
    rmSync(workdir, { recursive: true, force: true, maxRetries: 3 });
  }
  rmSync(mark, { force: true });
}

/** A folder without write permission cannot be emptied. */
function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(folder, entry.name));
  }
}

/** The same teardown, known by its folder (its script may have been edited) or by its world (a pack's folder changes). */
function teardownNames({ dirs, teardown, world }: SandboxPlan): string[] {
  return [shortHash(JSON.stringify([dirs.teardown, teardown])), shortHash(world)];
}

function claimOf(base: string, id: string, teardown: string): Claim {
  const mark = join(base, [id, shortHash(hostname()), ownName(), teardown].join("."));
  return { id, workdir: join(base, id), mark, needsTeardown: teardown !== "none" };
}

function ownName(): string {
  return ownerOf().replace(":", "-");
}

function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** Servers report real paths, so the folder is named by its real path from the start. */
function baseFolder(): string {
  const user = process.getuid?.();
  const base = join(realpathSync.native(tmpdir()), `reprise-sandboxes${user === undefined ? "" : `-${user}`}`);
  // Others may pass through but not list, since a hook may hand its folder to a service that runs as another user.
  mkdirSync(base, { recursive: true, mode: 0o711 });
  const found = lstatSync(base);
  if (found.isDirectory() && (user === undefined || found.uid === user)) return base;
  const message = `${base} is not a folder of yours. Set TMPDIR to another place than ${dirname(base)}.`;
  throw new RepriseError("sandbox-folder", message, EXIT.setup);
}
