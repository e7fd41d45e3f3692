import { mapStrings } from "../../src/base/json/json.ts";
import { Caller } from "../../src/mcp/client/caller.ts";
import type { StageTake } from "../../src/stage/stage.ts";

/** Makes a route's calls in a take, ends it with the route's answer, and gives the verdict. */
export async function play(take: StageTake, { calls, answer }, { listTools = false } = {}) {
  const callers = new Map<string, Caller>();
  try {
    for (const { server, tool, args } of calls) {
      if (!callers.has(server)) {
        callers.set(server, await Caller.connect(take.dial(server)));
        if (listTools) await callers.get(server).list("tools/list");
      }
      await callers.get(server).callTool(
        tool,
        mapStrings(args, (text) => text.replace("${workdir}", take.workdir)),
      );
    }
  } finally {
    await Promise.all([...callers.values()].map((caller) => caller.close()));
  }
  return take.end({ answer });
}
