import { mapStrings } from "../../src/base/json/json.ts";
import { Caller } from "../../src/mcp/client/caller.ts";
import { textOf } from "../../src/mcp/wire/protocol.ts";
import type { SealableTake, StageTake } from "../../src/stage/stage.ts";

/** Makes a route's calls in a take, ends it with the route's answer, and gives the verdict. */
export async function play(take: StageTake, route, options = {}) {
  return take.end({ answer: await follow(take, route, options) });
}

export async function playAndLog(take: SealableTake, route, options = {}) {
  return take.seal({ answer: await follow(take, route, options) });
}

/** A route's answer may be a function of the results. */
async function follow(take: StageTake, { calls, answer }, { listTools = false }) {
  const callers = new Map<string, Caller>();
  const results = [];
  try {
    for (const { server, tool, args } of calls) {
      if (!callers.has(server)) {
        callers.set(server, await Caller.connect(take.dial(server)));
        if (listTools) await callers.get(server).list("tools/list");
      }
      const expanded = mapStrings(args, (text) => text.replace("${workdir}", take.workdir));
      results.push(await callers.get(server).callTool(tool, expanded));
    }
  } finally {
    await Promise.all([...callers.values()].map((caller) => caller.close()));
  }
  return typeof answer === "function" ? answer(results.map(({ result }) => textOf(result))) : answer;
}
