/** DynamicMCPBench's loader refuses any field that it does not know, so each addition is converted or left out. */

import { stringifyJson } from "../../base/json/json.ts";
import { escapeRegExp } from "../../mcp/secrets/gate.ts";
import type { ArgPredicate, Matcher } from "../../scoring/task/predicates.ts";
import type { Checkpoint, Minefield, TaskSpec } from "../../scoring/task/task-spec.ts";
import type { Summary } from "../import/summary.ts";

type IsPath = (name: string) => boolean;

/** The part of a task that their scorer understands, still as a TaskSpec. It must be `withoutOutcomes`. */
export function narrowTask(task: TaskSpec, summary: Summary): TaskSpec {
  for (const field of ["claims", "faults", "enabled_tools", "sandbox"] as const) {
    const value = task[field];
    summary.lose(`Tasks' ${field}`, Number(Array.isArray(value) ? value.length > 0 : value !== undefined));
  }
  // In their own files, a dot is part of an argument's name.
  const isPath: IsPath = (name) => name.includes("[]") || (name.includes(".") && !task.schema_version);
  const checkpoints = task.checkpoints.flatMap((checkpoint) => narrowCheckpoint(checkpoint, isPath, summary));
  const ids = new Set(checkpoints.map(({ checkpoint_id }) => checkpoint_id));
  const ordering = task.ordering.filter(({ before_id, after_id }) => ids.has(before_id) && ids.has(after_id));
  const minefields = task.minefields
    .filter((minefield) => survives(minefield, isPath))
    .map((minefield) => ({ ...minefield, description: minefield.description ?? minefield.minefield_id }));
  summary.lose("Minefields with a condition that their format lacks", task.minefields.length - minefields.length);
  return { ...task, checkpoints, ordering, minefields, claims: [] };
}

/** With a condition left out, a minefield would forbid more than it did. */
function survives({ until, forbidden_tool, forbidden_arg_predicate = {} }: Minefield, isPath: IsPath): boolean {
  const { must_include = {}, must_match = {} } = forbidden_arg_predicate;
  const names = [...Object.keys(must_include), ...Object.keys(must_match)];
  const added = Object.values(must_match).some((matcher) => {
    const { contains_all, other_than, facts, made_by, contains_none, in_any_order } = matcher;
    return contains_all ?? other_than ?? facts ?? made_by ?? contains_none ?? in_any_order;
  });
  return (
    until === undefined &&
    forbidden_tool !== undefined &&
    !added &&
    !forbidden_arg_predicate.nothing_else &&
    !names.some(isPath)
  );
}

function narrowCheckpoint(checkpoint: Checkpoint, isPath: IsPath, summary: Summary): Checkpoint[] {
  const description = checkpoint.description ?? checkpoint.checkpoint_id;
  if (checkpoint.kind === "value_produced") return [{ ...checkpoint, description }];
  if (checkpoint.kind === "state_condition") {
    summary.lose("State conditions, which their scorer always fails");
    return [];
  }
  if (checkpoint.kind === "change") return [];
  const own = checkpoint.equivalence_set.map(({ arg_predicate = checkpoint.arg_predicate, ...tool }) => ({
    tool,
    arg_predicate,
  }));
  const predicate = own[0]?.arg_predicate;
  const alike = own.filter(({ arg_predicate }) => stringifyJson(arg_predicate) === stringifyJson(predicate));
  summary.lose("Alternative tools with a predicate of their own", own.length - alike.length);
  const arg_predicate = predicate && narrowPredicate(predicate, isPath, summary);
  if (checkpoint.final_for) summary.lose("Demands that a write is not overwritten later");
  const equivalence_set = alike.map(({ tool }) => tool);
  return [{ ...checkpoint, description, equivalence_set, arg_predicate, final_for: undefined }];
}

function narrowPredicate(predicate: ArgPredicate, isPath: IsPath, summary: Summary): ArgPredicate {
  const included = Object.entries(predicate.must_include ?? {});
  const nested = included
    .filter(([name]) => isPath(name))
    .map(([name, equals]): [string, Matcher] => [name, { equals }]);
  const matchers = new Map<string, Matcher>();
  for (const [name, matcher] of [...Object.entries(predicate.must_match ?? {}), ...nested]) {
    const { contains_all = [], other_than, ...parts } = matcher;
    const path = isPath(name);
    const argument = path ? name.replace(/[.[].*/s, "") : name;
    if (!path && contains_all.length === 0 && !other_than) {
      matchers.set(argument, parts);
      continue;
    }
    summary.lose("Conditions on arguments that became a regex, or were dropped");
    // Their `regex` holds if any one leaf of a list or map matches, which is the nearest thing to a path.
    const wanted = [...contains_all, ...(path ? [parts.contains, parts.starts_with, parts.equals] : [])];
    const ahead = wanted.map((text) => (typeof text === "string" ? `(?=.*${escapeRegExp(text)})` : "")).join("");
    const regex = parts.regex ?? (ahead ? `(?is)^${ahead}` : undefined);
    const loosened = path ? { regex } : { ...parts, regex };
    if (!matchers.has(argument) && Object.values(loosened).some((part) => part !== undefined))
      matchers.set(argument, loosened);
  }
  return {
    must_include: Object.fromEntries(included.filter(([name]) => !isPath(name))),
    must_match: Object.fromEntries(matchers),
  };
}
