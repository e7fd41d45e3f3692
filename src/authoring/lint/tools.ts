import { didYouMean } from "../../base/document/likely.ts";
import { aliasesOf, type Rules } from "../../mcp/tools/rules.ts";
import { predicateOf } from "../../scoring/check/call-pool.ts";
import { matchOf } from "../../scoring/task/argument-match.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { lintArguments, takesArguments } from "./arguments.ts";
import { error, type Finding, warning } from "./finding.ts";
import type { Inventory } from "./inventory.ts";
import { type ToolUse, toolUses } from "./task-parts.ts";

/** A misspelt server, tool or argument: in a minefield, it would never trip. */
export function* lintNames(
  task: TaskSpec,
  servers: readonly string[],
  inventory: Inventory | undefined,
): Generator<Finding> {
  for (const [index, server] of task.servers_used.entries()) {
    if (servers.length === 0 || servers.includes(server)) continue;
    const message = `There is no server "${server}".${didYouMean(server, servers)} A miss on a server that is not listed here counts against the agent.`;
    yield warning("unknown-tool", ["servers_used", index], message);
  }
  const enabled = (task.enabled_tools ?? []).map((name, index): ToolUse => {
    const [server_id = "", ...rest] = name.split(".");
    return { path: ["enabled_tools", index], tool: { server_id, tool_name: rest.join(".") } };
  });
  for (const { path, tool, predicate } of [...toolUses(task), ...enabled]) {
    if (!tool) {
      // A server that gave no list may have any argument.
      const listed = servers.map((server) => inventory?.schemas.get(server));
      const schemas = listed.includes(undefined) ? [] : listed.flatMap((tools) => [...(tools?.values() ?? [])]);
      yield* lintArguments(predicate, schemas.filter(takesArguments), path, "No tool has an argument");
      continue;
    }
    const { server_id: server, tool_name: name } = tool;
    const tools = inventory?.schemas.get(server);
    // An imported task may list tools of servers that were never recorded. They are only distractors.
    const report = path[0] === "enabled_tools" ? warning : error;
    if (servers.length > 0 && !servers.includes(server)) {
      yield report(
        "unknown-tool",
        path,
        `There is no server "${server}".${didYouMean(server, servers) || ` The servers are ${servers.join(", ")}.`}`,
      );
    } else if (
      tools &&
      !(name === "*" && path[0] === "enabled_tools") &&
      !tools.has(name) &&
      inventory?.callsTo(server, name).next().done
    ) {
      yield report(
        "unknown-tool",
        path,
        `The server "${server}" lists no tool "${name}".${didYouMean(name, tools.keys())}`,
      );
    }
    yield* lintArguments(predicate, [tools?.get(name) ?? {}], path, `${server}.${name} has no argument`);
  }
}

/** An agent that takes an accepted route must not run into a miss on it. */
export function* lintAlternatives(
  task: TaskSpec,
  world: string,
  inventory: Inventory,
  rules: Rules,
  local: readonly string[],
): Generator<Finding> {
  for (const [index, checkpoint] of task.checkpoints.entries()) {
    // The reference passes, so it holds a call for a checkpoint that has one route.
    if (checkpoint.kind !== "tool_effect" || checkpoint.equivalence_set.length === 1) continue;
    for (const [place, alternative] of checkpoint.equivalence_set.entries()) {
      const { server_id: server, tool_name: tool } = alternative;
      if (local.includes(server)) continue;
      const match = matchOf(predicateOf(checkpoint, alternative));
      const calls = aliasesOf(rules, server, tool)
        .flatMap((alias) => [...inventory.callsTo(server, alias)])
        .filter(
          (call) =>
            (call.succeeded || !checkpoint.must_succeed) && match.mismatches(call.arguments, () => true).length === 0,
        );
      const path = ["checkpoints", index, "equivalence_set", place];
      const call = `call to ${server}.${tool} that meets "${checkpoint.checkpoint_id}"`;
      if (calls.length === 0) {
        yield error(
          "not-recorded",
          path,
          `The cassette holds no ${call}. Record one, run "reprise widen", or drop this alternative.`,
        );
      } else if (!calls.some((one) => one.world === world)) {
        yield warning(
          "other-world",
          path,
          `Each ${call} is from another world than the reference, so replay can only approximate it. Record with one --world.`,
        );
      }
    }
  }
}
