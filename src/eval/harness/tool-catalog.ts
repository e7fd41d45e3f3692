import { asString, type JsonObject } from "../../base/json/json.ts";
import { lookupOf } from "../../cassette/lookup.ts";
import { dialServer } from "../../engine/dial-server.ts";
import { OpenTake } from "../../engine/open-take.ts";
import { Caller } from "../../mcp/client/caller.ts";
import { Library } from "../../replay/library.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { kindsFor, type StageSource } from "../../stage/stage-source.ts";
import { ToolSet } from "../../stage/tool-set.ts";
import { gateFor } from "../../suite/config/config-gate.ts";
import { planSandbox } from "../../suite/sandbox/sandbox-plan.ts";
import type { PoolTool } from "./distractors.ts";

/** Every tool of the servers that these tasks can reach: from the recorded lists, and from live servers that have none. */
export async function toolCatalog(source: StageSource, tasks: readonly TaskSpec[]): Promise<PoolTool[]> {
  const { mode, config, cassette } = source;
  const enabled = tasks.map(({ enabled_tools }) => enabled_tools && new ToolSet(enabled_tools));
  const recorded = cassette?.servers() ?? [];
  const kinds = tasks.flatMap((task) => [...kindsFor(source, task, recorded)]);
  const servers = new Set(kinds.map(([server]) => server));
  const library = cassette && new Library(lookupOf(cassette));
  const tools: PoolTool[] = [];
  for (const server of servers) {
    if (enabled.every((set) => set && !set.hasAnyOf(server))) continue;
    let definitions = (library?.world(server).catalog(server).all() ?? []).map(({ definition }) => definition);
    const isLive = mode !== "replay" || kinds.some(([name, kind]) => name === server && kind === "live");
    if (definitions.length === 0 && isLive) definitions = await liveTools(config, server);
    const tags = config.servers[server]?.tags ?? [];
    for (const { name, description } of definitions) {
      tools.push({
        id: `${server}.${name}`,
        server,
        name: String(name),
        description: asString(description) ?? "",
        tags,
      });
    }
  }
  return tools;
}

async function liveTools(config: StageSource["config"], server: string): Promise<JsonObject[]> {
  const plan = planSandbox(config);
  const take = new OpenTake(gateFor(config));
  let caller: Caller | undefined;
  try {
    const sandbox = plan && (await take.useSandbox(plan));
    caller = await Caller.connect((await dialServer(config, server, { sandbox, gate: take.gate })).dial);
    return await caller.list("tools/list");
  } finally {
    await caller?.close();
    await take.close();
  }
}
