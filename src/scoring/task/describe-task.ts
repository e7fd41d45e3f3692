/** What a task demands, in plain words. */

import { type Json, stringifyJson } from "../../base/json/json.ts";
import { describeFact, describeMatcher, describePattern } from "./describe-pattern.ts";
import type { ArgPredicate, Fact, ValuePredicate } from "./predicates.ts";
import {
  type ChangeCheckpoint,
  type Checkpoint,
  type Count,
  isRequired,
  type Minefield,
  rangeOf,
  type TaskSpec,
} from "./task-spec.ts";
import { patternOf } from "./value-pattern.ts";

/** A sentence for each demand, without a full stop. Evidence is left out, since it demands nothing. */
export function describeTask(task: TaskSpec): string[] {
  const shown = task.checkpoints.filter((checkpoint) => isRequired(checkpoint) || checkpoint.kind !== "value_produced");
  return [
    ...shown.map(describeCheckpoint),
    ...task.ordering.map(({ before_id, after_id }) => `"${before_id}" must come before "${after_id}"`),
    ...(task.answer ? [describeAnswer(task.answer)] : []),
    ...(task.answer_pairs
      ? [`Give each its own figure: ${task.answer_pairs.map((pair) => pair.join(" ")).join(", ")}`]
      : []),
    ...(task.nothing_else ? [describeNothingElse(task.nothing_else)] : []),
    ...task.minefields.map(describeMinefield),
    ...task.claims.map(({ text }) => `A judge must agree: ${text}`),
  ];
}

export function describeCheckpoint(checkpoint: Checkpoint): string {
  const rule = ruleOf(checkpoint);
  if (isRequired(checkpoint)) return rule;
  return `${checkpoint.kind === "value_produced" ? "Evidence" : "Optional"}: ${rule[0]?.toLowerCase()}${rule.slice(1)}`;
}

export function describeAnswer(facts: readonly Fact[]): string {
  return `Answer with ${facts.map(describeFact).join(" and ")}`;
}

export function describeNothingElse(rule: NonNullable<TaskSpec["nothing_else"]>): string {
  const except = typeof rule === "object" ? rule.except : [];
  return `Change nothing else${except.length > 0 ? `, except ${except.join(", ")}` : ""}`;
}

export function describeMinefield({ forbidden_tool: tool, forbidden_arg_predicate, until }: Minefield): string {
  const what = tool ? `${tool.server_id}.${tool.tool_name}` : "any tool";
  return `Forbids a call to ${what}${where(forbidden_arg_predicate, "would")}${until ? `, until ${until} is met` : ""}`;
}

/** "exactly 2", "at most 3". */
export function describeCount(count: Count | undefined): string {
  const { min, max } = rangeOf(count);
  if (min === max) return `exactly ${min}`;
  if (max === Number.POSITIVE_INFINITY) return `at least ${min}`;
  return min === 0 ? `at most ${max}` : `${min} to ${max}`;
}

function ruleOf(checkpoint: Checkpoint): string {
  if (checkpoint.kind === "change") return changeRule(checkpoint);
  if (checkpoint.kind === "tool_effect") {
    const { equivalence_set, count, final_for } = checkpoint;
    const own = equivalence_set.some(({ arg_predicate }) => arg_predicate);
    const tools = equivalence_set.map(
      ({ server_id, tool_name, arg_predicate = checkpoint.arg_predicate }) =>
        `${server_id}.${tool_name}${own ? where(arg_predicate) : ""}`,
    );
    const times = count === undefined ? "" : ` ${describeCount(count)} times`.replace(/(?<=[a-z]) 1 times/, " once");
    const final = final_for ? ", and do not overwrite it" : "";
    return `Call ${tools.join(own ? "; or " : " or ")}${times}${own ? "" : where(checkpoint.arg_predicate)}${final}`;
  }
  if (checkpoint.kind === "value_produced") {
    const holder = checkpoint.scope === "any_tool_result" ? "The tools' results hold" : "The final answer holds";
    return `${holder} ${valuesOf(checkpoint.predicate)}`;
  }
  const { command, server_id, tool_name } = checkpoint.probe;
  const quoted = (word: string): string => (/\s/.test(word) ? JSON.stringify(word) : word);
  if (command) return `Afterwards, this command exits 0: ${command.map(quoted).join(" ")}`;
  return tool_name ? `Afterwards, ${server_id}.${tool_name} shows the wanted state` : "It has no probe";
}

const VERBS = { added: "Add", changed: "Change", removed: "Remove", moved: "Move" } as const;

function changeRule({ target, op, from, where, before, after, count }: ChangeCheckpoint): string {
  const many = count === undefined || (count === 1 && !target.includes("*")) ? "" : `${describeCount(count)} of `;
  const action = from || op === "moved" ? `Move ${many}${from ?? "a file"} to` : `${VERBS[op ?? "changed"]} ${many}`;
  const clauses = (written: Json | undefined, verb: string): string[] => {
    if (written === undefined) return [];
    const pattern = patternOf(written);
    if (pattern.form !== "fields") return [`it ${verb} ${describePattern(written)}`];
    return Array.from(pattern.fields, ([name, inner]) => `${name} ${verb} ${describePattern(inner)}`);
  };
  const all = [...clauses(where, "must"), ...clauses(before, "used to")];
  const picked = all.length > 0 ? ` where ${all.join(" and ")}` : "";
  const outcome = clauses(after, "must").join(", and ");
  return `${action.trim()} ${target}${picked}${outcome && `; afterwards ${outcome}`}`;
}

function valuesOf({ contains_any = [], contains_all = [], regex }: ValuePredicate): string {
  const values = [...(contains_any.length > 0 ? [contains_any] : []), ...contains_all].map(describeFact);
  return [...values, ...(regex ? [`a match of /${regex}/`] : [])].join(" and ");
}

function where({ must_include = {}, must_match = {}, nothing_else }: ArgPredicate = {}, verb = "must"): string {
  const conditions = [
    ...Object.entries(must_include).map(([name, value]) => `${name} ${verb} be ${stringifyJson(value)}`),
    ...Object.entries(must_match).map(([name, matcher]) => `${name} ${verb} ${describeMatcher(matcher)}`),
  ];
  const rest = nothing_else ? ", with no other argument" : "";
  return conditions.length === 0 ? rest : `, where ${conditions.join(", and ")}${rest}`;
}
