/** Writes that may do what a checkpoint asks in another way. Only running them could tell. */

import { leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { familyOf } from "../../mcp/tools/meaning.ts";
import { CODE_NAME, plainName, SQL } from "../../mcp/tools/vocabulary.ts";
import { type Demand, matchOf } from "../task/argument-match.ts";
import { factsIn } from "../task/conditions.ts";
import type { ToolEffect } from "../task/task-spec.ts";
import { type CallPool, namesIn, type Route } from "./call-pool.ts";
import { targetNames } from "./call-target.ts";

/** The checkpoint names a statement or a script, and this call of its tool has another. */
export function isOtherCode(pool: CallPool, checkpoint: ToolEffect, call: Exchange): boolean {
  return pool.routesOn(call).some((route) => {
    const mismatches = route.checkpoint === checkpoint ? pool.namedMismatches(route, call) : [];
    return mismatches.some(({ argument, actual }) => isCode(argument, actual));
  });
}

function isCode(name: string, value: unknown): boolean {
  return (
    typeof value === "string" &&
    (CODE_NAME.test(plainName(name)) || /^(?:sql|statement)$/i.test(name) || SQL.test(value))
  );
}

/** A tool that the task does not know, on the checkpoint's target, with nothing to show that it does something else. */
export function isOtherTool(pool: CallPool, checkpoint: ToolEffect, call: Exchange): boolean {
  if (pool.routesOn(call).length > 0) return false;
  return pool
    .routesOf(checkpoint)
    .some((route) => route.tool.server_id === call.server && mayDoTheSame(pool, route, call));
}

function mayDoTheSame(pool: CallPool, route: Route, call: Exchange): boolean {
  const { tool_name } = route.tool;
  const leaves = [...leavesOf(call.arguments)];
  const { demands } = matchOf(route.predicate);
  const wanted = [...leavesOf(route.predicate?.must_include)];
  // One side is code, so the two can be compared only by the values that they mention.
  const code = [...wanted, ...leaves].find(([leaf, name]) => isCode(name, leaf));
  if (code) {
    const others = wanted.some(([leaf]) => leaf === code[0]) ? leaves : wanted;
    return others.some(([leaf]) => /\d/.test(String(leaf)) && factsIn(String(code[0])).holds(String(leaf)));
  }
  const isHeld = ({ argument, condition }: Demand): boolean => {
    const values = [...Object.values(call.arguments), ...leaves.map(([leaf]) => leaf)];
    return values.some((value) => value !== undefined && condition.holds(value, argument, pool.made.test) === true);
  };
  const targets = targetNames(tool_name, namesIn(route));
  const [aims, payload] = [true, false].map((wanted) =>
    demands.filter(({ argument }) => targets.includes(argument) === wanted),
  );
  if (!aims?.length) return demands.length > 0 && demands.every(isHeld);
  if (!aims.every(isHeld) || familyOf(tool_name) !== familyOf(call.tool ?? "")) return false;
  const lacking = (payload ?? []).filter((demand) => !isHeld(demand));
  // One value may be in the tool's name, as "closed" is in close_issue. A fact or a contrary argument cannot be.
  const isFact = ({ argument }: Demand): boolean => Boolean(route.predicate?.must_match?.[argument]?.facts?.length);
  return (
    lacking.length <= 1 && !lacking.some((demand) => isFact(demand) || call.arguments[demand.argument] !== undefined)
  );
}
