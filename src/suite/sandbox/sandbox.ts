import { cpSync, realpathSync } from "node:fs";
import { EXIT, messageOf, RepriseError } from "../../base/reprise-error.ts";
import { expandVariables, type Place } from "../config/variables.ts";
import { environmentOf, runHook } from "./hook.ts";
import { type Claim, claimAbandoned, claimNew, release, scratchOf } from "./sandbox-ledger.ts";
import type { SandboxPlan } from "./sandbox-plan.ts";

/** A fresh folder, filled and set up, for one take. */
export interface Sandbox extends Place {
  world: string;
  /** The servers that it resets. */
  servers: readonly string[];
  /** The folder that it was copied from, if any. */
  original: Original | undefined;
  /** A place beside it for Reprise's own copies, which goes with it. It is not made until it is needed. */
  scratch: string;
  /** What hooks and command probes get beside the environment. */
  env: Record<string, string>;
  /** Expands `${workdir}`, `${sandbox_id}` and `${env:NAME}` in a word of the user's config. */
  expand(text: string): string;
  /** Runs `teardown` and removes the folder, even if that fails; then it rejects. Safe to call twice. */
  close(): Promise<void>;
}

const cleared = new WeakMap<SandboxPlan, Promise<void>>();

/** Rejects with a set-up error if the copy or `setup` fails, once `teardown` has run and the folder is gone. */
export async function openSandbox(plan: SandboxPlan): Promise<Sandbox> {
  if (!cleared.has(plan)) cleared.set(plan, clearAbandoned(plan));
  await cleared.get(plan);
  const claim = claimNew(plan);
  const place = { workdir: claim.workdir, id: claim.id };
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= clear(plan, claim);
    return closing;
  };
  let original: Original | undefined;
  try {
    const options = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };
    if (plan.copy) {
      const folder = realpathSync(plan.copy);
      // The asynchronous `cp` takes four times as long.
      cpSync(folder, place.workdir, options);
      original = { folder, copiedAt: Date.now(), altered: plan.setup !== undefined };
    }
    await runHook(plan, "setup", place);
  } catch (error) {
    const cause = error instanceof RepriseError ? error.message : `Cannot make the sandbox: ${messageOf(error)}`;
    const also = await close().then(
      () => "",
      (second: unknown) => `\n${messageOf(second)}`,
    );
    throw new RepriseError("sandbox-setup", cause + also, EXIT.setup);
  }
  const expand = (text: string): string => expandVariables(text, "The suite", place);
  return {
    ...place,
    original,
    scratch: scratchOf(place),
    world: plan.world,
    servers: plan.servers,
    env: environmentOf(place),
    expand,
    close,
  };
}

async function clear(plan: SandboxPlan, claim: Claim): Promise<void> {
  try {
    if (claim.needsTeardown) await runHook(plan, "teardown", claim);
  } finally {
    release(claim);
  }
}

async function clearAbandoned(plan: SandboxPlan): Promise<void> {
  // Its owner may have died before `setup` made anything, so a teardown that fails here says nothing of this run.
  for (const claim of claimAbandoned(plan)) await clear(plan, claim).catch(() => {});
}

/** The folder that a sandbox was copied from, and when the copy was done. */
export interface Original {
  folder: string;
  copiedAt: number;
  /** A hook has run since. */
  altered: boolean;
}
