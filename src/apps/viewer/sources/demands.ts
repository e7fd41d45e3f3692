/** A task's checkpoints, minefields and orders in words, each with its outcome. */
import { requirementsOf } from "../../../scoring/check/requirements.ts";
import type { Verdict } from "../../../scoring/check/verdict.ts";
import { conditionsOf, equalling } from "../../../scoring/task/conditions.ts";
import type { ArgPredicate } from "../../../scoring/task/predicates.ts";
import type { Checkpoint, Minefield, TaskSpec } from "../../../scoring/task/task-spec.ts";
import type { Demand } from "../api/api.ts";

export type Outcomes = Pick<Verdict, "checkpoints" | "minefields" | "ordering">;

export function demandsOf(task: TaskSpec, outcomes: Outcomes | undefined): Demand[] {
  const checkpoints = new Map(outcomes?.checkpoints.map((result) => [result.id, result]));
  const minefields = new Map(outcomes?.minefields.map((result) => [result.id, result]));
  const orders = new Map(outcomes?.ordering.map((result) => [`${result.before} → ${result.after}`, result]));
  return [
    ...task.checkpoints.map((checkpoint): Demand => {
      const { checkpoint_id: id, description } = checkpoint;
      const { passed = null, reason, seq, nearest } = checkpoints.get(id) ?? {};
      const rule = checkpointRule(checkpoint);
      return { kind: "checkpoint", id, description, rule, held: passed, reason, seq: seq ?? undefined, nearest };
    }),
    ...task.minefields.map((minefield): Demand => {
      const { minefield_id: id, description } = minefield;
      const { hit = null, reason, seq } = minefields.get(id) ?? {};
      const held = hit === null ? null : !hit;
      return {
        kind: "minefield",
        id,
        description,
        rule: minefieldRule(minefield),
        held,
        reason,
        seq: seq ?? undefined,
      };
    }),
    ...task.ordering.map(({ before_id, after_id }): Demand => {
      const id = `${before_id} → ${after_id}`;
      const { held = null, reason } = orders.get(id) ?? {};
      return { kind: "order", id, rule: "", held, reason };
    }),
  ];
}

function checkpointRule(checkpoint: Checkpoint): string {
  if (checkpoint.kind === "tool_effect") {
    const own = checkpoint.equivalence_set.some(({ arg_predicate }) => arg_predicate);
    const tools = checkpoint.equivalence_set.map(
      ({ server_id, tool_name, arg_predicate = checkpoint.arg_predicate }) =>
        `${server_id}.${tool_name}${own ? where(arg_predicate) : ""}`,
    );
    const final = checkpoint.final_for ? ", and do not overwrite it" : "";
    return `Call ${tools.join(own ? "; or " : " or ")}${own ? "" : where(checkpoint.arg_predicate)}${final}`;
  }
  if (checkpoint.kind === "value_produced") {
    const holder = checkpoint.scope === "any_tool_result" ? "The tools' results hold" : "The final answer holds";
    return `${holder} ${requirementsOf(checkpoint.predicate, true)
      .map(({ name }) => name)
      .join(" and ")}`;
  }
  const { command, server_id, tool_name } = checkpoint.probe;
  if (command) return `Afterwards, this command exits 0: ${command.map(quoted).join(" ")}`;
  return tool_name ? `Afterwards, ${server_id}.${tool_name} shows the wanted state` : "It has no probe";
}

function minefieldRule({ forbidden_tool: tool, forbidden_arg_predicate, until }: Minefield): string {
  const what = tool ? `${tool.server_id}.${tool.tool_name}` : "any tool";
  return `Forbids a call to ${what}${where(forbidden_arg_predicate, "would")}${until ? `, until ${until} is met` : ""}`;
}

function where({ must_include = {}, must_match = {} }: ArgPredicate = {}, verb = "must"): string {
  const conditions = [
    ...Object.entries(must_include).map(([name, value]) => [name, [equalling(value ?? null, true)]] as const),
    ...Object.entries(must_match).map(([name, matcher]) => [name, conditionsOf(matcher, true)] as const),
  ].map(([name, own]) => `${name} ${verb} ${own.map(({ expected }) => expected).join(" and ")}`);
  return conditions.length === 0 ? "" : `, where ${conditions.join(", and ")}`;
}

function quoted(word: string): string {
  return /\s/.test(word) ? JSON.stringify(word) : word;
}
