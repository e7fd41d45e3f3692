import { didYouMean } from "../../base/document/likely.ts";
import type { SandboxSpec } from "../../scoring/task/sandbox-spec.ts";
import type { Config } from "../config/config.ts";

/** The servers that are local for a task, sorted. It reads no file, so it is safe before a suite is trusted. */
export function localServersOf(config: Config, own?: SandboxSpec): string[] {
  return [...new Set(own?.local ?? config.sandbox?.local)].sort();
}

/** Why a sandbox cannot have these local servers and sources, with the cure. `reset` are the servers that it resets. */
export function localProblem(
  { servers, shared_state }: Config,
  { local = [], state = {} }: SandboxSpec,
  reset: readonly string[],
): string | undefined {
  for (const name of local) {
    const server = Object.hasOwn(servers, name) ? servers[name] : undefined;
    const start = `sandbox.local names "${name}", which`;
    if (!server) return `${start} is no server.${didYouMean(name, Object.keys(servers))}`;
    if (!server.command && !server.url) return `${start} has no command or url. Add one.`;
    if (!reset.includes(name)) {
      return `${start} the sandbox does not reset, so an agent would change its real data. Point it at \${workdir} or \${sandbox_id}, or list it under sandbox.servers if a hook resets it.`;
    }
    const other = shared_state
      .filter((group) => group.includes(name))
      .flat()
      .find((member) => !local.includes(member));
    if (other) return `${start} shares its state with "${other}". Make both local, or neither.`;
  }
  for (const [source, { server_id }] of Object.entries(state)) {
    if (server_id === undefined || (local.length > 0 ? local.includes(server_id) : Object.hasOwn(servers, server_id)))
      continue;
    return `sandbox.state.${source} asks "${server_id}", which is not local, so its state is unknown offline. Add it to sandbox.local.`;
  }
  return undefined;
}
