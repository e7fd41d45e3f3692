import { asObject, mapStrings } from "../base/json/json.ts";
import { hasCode, messageOf } from "../base/reprise-error.ts";
import { Caller } from "../mcp/client/caller.ts";
import type { Dial } from "../mcp/transport/link.ts";
import { expandWorkdir } from "../mcp/wire/workdir.ts";
import type { StateCondition } from "../scoring/task/task-spec.ts";

/** Makes the calls of tool probes, which the log then holds. Resolves to why one to a `live` server could not be made, if so. */
export async function runToolProbes(
  conditions: readonly StateCondition[],
  live: readonly string[],
  dial: (server: string) => Dial,
  workdir: string | undefined,
): Promise<string | undefined> {
  const expand = (text: string): string => (workdir === undefined ? text : expandWorkdir(text, workdir));
  for (const { checkpoint_id, probe } of conditions) {
    const { server_id, tool_name, timeout_s } = probe;
    if (server_id === undefined || tool_name === undefined) continue;
    let caller: Caller | undefined;
    try {
      caller = await Caller.connect(dial(server_id), { timeoutMs: timeout_s && timeout_s * 1000 });
      await caller.callTool(tool_name, asObject(mapStrings(probe.arguments ?? {}, expand)));
    } catch (error) {
      // What a recording cannot answer is only unknown.
      if (live.includes(server_id) || (live.length > 0 && hasCode(error, "server-missing")))
        return `probe "${checkpoint_id}" gave no outcome. ${messageOf(error)}`;
    } finally {
      await caller?.close();
    }
  }
  return undefined;
}
