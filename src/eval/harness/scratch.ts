import { defineConfig } from "../../suite/config/config.ts";
import { openSandbox, type Sandbox } from "../../suite/sandbox/sandbox.ts";
import { planSandbox, type SandboxPlan } from "../../suite/sandbox/sandbox-plan.ts";

/** An empty folder. It is a sandbox so that, if this process is killed, the next to open one clears it. */
export function openScratch(): Promise<Sandbox> {
  return openSandbox(planSandbox(defineConfig({ sandbox: {} })) as SandboxPlan);
}
