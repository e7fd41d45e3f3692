import { lookupOf } from "../../cassette/lookup.ts";
import { Library } from "../../replay/library.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { kindsFor, type StageSource } from "../../stage/stage-source.ts";
import { ToolSet } from "../../stage/tool-set.ts";
import type { RunTask } from "../run/run-format.ts";
import type { Agent } from "./agent.ts";

/** What the agent says of the tools that each task will show it. Only recorded lists are read, so no server starts for this. */
export function toolWarnings(
  source: StageSource,
  agent: Agent,
  tasks: readonly { spec: TaskSpec; record: RunTask }[],
): string[] {
  const { cassette } = source;
  if (!agent.warnOfTools || !cassette) return [];
  const library = new Library(lookupOf(cassette));
  const recorded = cassette.servers();
  const offers = new Map<string, string[]>();
  for (const { spec, record } of tasks) {
    const servers = Array.from(kindsFor(source, spec, recorded), ([server]) => server);
    const key = JSON.stringify([servers, record.tools]);
    if (offers.has(key)) continue;
    const shown = record.tools && new ToolSet(record.tools);
    const tools = servers.flatMap((server) =>
      library
        .world(server)
        .catalog(server)
        .all()
        .map(({ definition }) => ({ id: `${server}.${definition.name}`, inputSchema: definition.inputSchema })),
    );
    offers.set(key, agent.warnOfTools(tools.filter(({ id }) => shown?.has(id) ?? true)));
  }
  return [...new Set([...offers.values()].flat())];
}
