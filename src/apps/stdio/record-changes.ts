import { messageOf } from "../../base/reprise-error.ts";
import type { ChangesEvent } from "../../cassette/changes.ts";
import type { Sandbox } from "../../suite/sandbox/sandbox.ts";
import type { SandboxPlan } from "../../suite/sandbox/sandbox-plan.ts";
import { watchState } from "../../suite/state/watch-state.ts";

/** Resolves to the function that gives the changes of a `record` process's own sandbox. Neither ever rejects. */
export async function watchRecording(
  plan: SandboxPlan,
  sandbox: Sandbox,
  server: string,
): Promise<() => Promise<ChangesEvent>> {
  const event = { type: "changes" as const, servers: plan.local.filter((name) => name === server) };
  const asksTool = Object.values(plan.state).some(({ server_id }) => server_id === server);
  const watch = asksTool
    ? 'A tool source is read only by "reprise capture", "run" and "serve".'
    : await watchState(plan, sandbox).catch(messageOf);
  return async () => {
    const found = typeof watch === "string" ? watch : await watch.changes().catch(messageOf);
    return typeof found === "string" ? { ...event, unknown: found } : { ...event, changes: found };
  };
}
