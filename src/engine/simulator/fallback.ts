import { existsSync } from "node:fs";
import { join } from "node:path";
import { isMiss } from "../../mcp/wire/served.ts";
import type { Fallback } from "../proxy/player.ts";
import type { Follower } from "./follower.ts";

/**
 * Answers tool calls that would miss from the simulators in a folder, as `simulated`. One serves any number of takes
 * and servers at once. Nothing is read or loaded before the first miss. Leave it out under `--strict`.
 */
export function simulatorFallback(folder: string): Fallback {
  const followers = new Map<string, Promise<Follower> | undefined>();
  return (call, history, choice, client) => {
    const { server, tool } = call.ask;
    if (!isMiss(choice.served) || !tool) return undefined;
    if (!followers.has(server)) {
      const load = async (): Promise<Follower> => new (await import("./follower.ts")).Follower(folder, server);
      followers.set(server, existsSync(join(folder, `${server}.js`)) ? load() : undefined);
    }
    return followers.get(server)?.then((follower) => follower.answer(call, history, choice, client));
  };
}
