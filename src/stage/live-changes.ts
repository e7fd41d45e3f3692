import { messageOf } from "../base/reprise-error.ts";
import type { ChangesEvent } from "../cassette/changes.ts";
import type { OpenTake } from "../engine/open-take.ts";
import type { Guard } from "../engine/proxy/guard.ts";
import type { Config } from "../suite/config/config.ts";
import type { Sandbox } from "../suite/sandbox/sandbox.ts";
import type { SandboxPlan } from "../suite/sandbox/sandbox-plan.ts";
import { mayOverlap, storesOf } from "../suite/sandbox/shared-stores.ts";
import { ToolSources } from "./tool-sources.ts";

/** The changes of one take with a live sandbox. */
export interface LiveChanges {
  guard(inner: Guard | undefined): Guard | undefined;
  /** Stops the servers that were kept for probes, since some save their state only as they end. */
  event(): Promise<ChangesEvent>;
}

/**
 * Call it before the agent starts. A state that cannot be read is a set-up error, except in a suite that has asked for
 * no local server and no source: there the changes are only unknown.
 */
export async function watchChanges(
  take: OpenTake,
  plan: SandboxPlan,
  sandbox: Sandbox,
  config: Config,
): Promise<LiveChanges> {
  const servers = [...plan.local].sort();
  const tolerated = (error: unknown): string => {
    if (servers.length + Object.keys(plan.state).length > 0) throw error;
    return messageOf(error);
  };
  const { watchState } = await import("../suite/state/watch-state.ts");
  const watch = await watchState({ ...plan, ignore: [...plan.ignore, ...replayedPaths(plan, config)] }, sandbox).catch(
    tolerated,
  );
  const tools = new ToolSources(take, plan.state);
  return {
    guard: (inner) => tools.guard(inner),
    async event() {
      const answers = await tools.answers();
      await take.stopServers();
      const found = typeof watch === "string" ? watch : await watch.changes(answers).catch(tolerated);
      return { type: "changes", servers, ...(typeof found === "string" ? { unknown: found } : { changes: found }) };
    },
  };
}

/** Beside local servers, the others are judged by their writes. Their own files change live and not offline. */
function replayedPaths({ servers, local }: SandboxPlan, config: Config): string[] {
  const stores = (server: string): string[] => storesOf(config.servers[server] ?? {});
  return (local.length > 0 ? servers : [])
    .flatMap(stores)
    .filter((store) => store.startsWith("/") && local.every((server) => !mayOverlap([store], stores(server))))
    .map((store) => store.slice(1, -1));
}
