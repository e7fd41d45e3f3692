/** Whether each required call is needed, and must have its own target and values. */

import { asObject, type Json, type JsonObject, type Leaf, leavesOf } from "../../base/json/json.ts";
import { changesIn } from "../../cassette/changes.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { roleOf } from "../../mcp/tools/meaning.ts";
import { PAYLOAD, plainName } from "../../mcp/tools/vocabulary.ts";
import { nameOf } from "../../scoring/check/assessment.ts";
import { CallPool } from "../../scoring/check/call-pool.ts";
import { MadeValues } from "../../scoring/check/made-by.ts";
import { succeeded } from "../../scoring/check/trace.ts";
import { isRequired, type ToolEffect } from "../../scoring/task/task-spec.ts";
import { lastStepOf, Sources } from "../distill/sources.ts";
import { error, type Finding, warning } from "./finding.ts";
import { ELSEWHERE, mapLeaves, otherValue, type Trial } from "./trial.ts";

/** Nearly always a checkpoint itself notices a spoilt call. Only the others cost a check of the whole task. */
const MAX_CHECKS = 24;

export function* lintWrites(trial: Trial): Generator<Finding> {
  const { task, trace, verdict, log } = trial;
  const effects = task.checkpoints.filter((one): one is ToolEffect => one.kind === "tool_effect");
  const pool = new CallPool(trace, effects, new MadeValues(trace, task.prompt, () => []), false);
  const bySeq = new Map(trace.calls.map((call) => [call.seq, call]));
  let [sources, checks]: [Sources | undefined, number] = [undefined, 0];
  const aimOf = (call: Exchange): Leaf[] =>
    [...leavesOf(call.arguments)].flatMap(([leaf, name]) => {
      sources ??= new Sources(trace, task.prompt);
      const names = ["path", "identifier"].includes(roleOf(name, leaf)) && !PAYLOAD.test(plainName(name));
      return names && sources.isGiven(lastStepOf(String(leaf))) ? [leaf] : [];
    });
  const signature = (call: Exchange): string =>
    aimOf(call)
      .map((value) => normalPath(String(value)))
      .join("\n");
  const passesWith = (changed: ReadonlyMap<Exchange, Exchange | undefined>): boolean =>
    checks++ < MAX_CHECKS &&
    trial.passes({
      exchanges: log.exchanges.flatMap((call) => (changed.has(call) ? (changed.get(call) ?? []) : call)),
    });
  const required = new Set<Exchange>();

  for (const [index, checkpoint] of task.checkpoints.entries()) {
    const met = bySeq.get(verdict.checkpoints[index]?.seq ?? 0);
    if (checkpoint.kind !== "tool_effect" || !met) continue;
    const calls = [...new Set([met, ...pool.matches(checkpoint).filter(succeeded)])];
    for (const call of calls) required.add(call);
    if (!isRequired(checkpoint)) continue;
    const path = ["checkpoints", index];
    const writes = trace.effectOfCall(met) !== "read";
    const routes = pool.routesOf(checkpoint);
    const distance = (call: Exchange): number =>
      Math.min(...routes.map((route) => pool.namedMismatches(route, call).length));
    // This pool knows no made values, so what the right call lacks here is what made_by already pins.
    const pinned =
      routes.length === 1
        ? routes.flatMap((route) => pool.namedMismatches(route, met).map(({ actual }) => actual))
        : [];
    const survives = (spoil: (call: Exchange) => Exchange): boolean => {
      const spoilt = spoil(met);
      const values = Array.from(leavesOf(spoilt.arguments), ([leaf]): Json => leaf);
      const unnoticed = distance(spoilt) <= distance(met) && pinned.every((value) => values.includes(value ?? null));
      return unnoticed && passesWith(new Map(calls.map((call) => [call, spoil(call)])));
    };
    const other =
      writes && calls.length > 1 && checkpoint.count === undefined
        ? calls.find((call) => signature(call) !== signature(met))
        : undefined;
    if (
      other &&
      passesWith(new Map(calls.flatMap((call) => (signature(call) === signature(met) ? [[call, undefined]] : []))))
    ) {
      yield error(
        "effect-not-needed",
        path,
        `The reference still passes without ${nameOf(met)}, since ${nameOf(other)} meets "${checkpoint.checkpoint_id}" too. Name the target in arg_predicate.`,
      );
    } else if (aimOf(met).length > 0 && survives((call) => retargeted(call, aimOf(call), writes))) {
      const aims = aimOf(met).map((value) => JSON.stringify(value));
      yield error(
        "any-target",
        path,
        `The reference still passes with ${nameOf(met)} aimed at something other than ${aims.join(", ")}. Name the target in arg_predicate.`,
      );
    } else if (writes) {
      const { ignore = [] } = trace.ruleOf(met.server, met.tool ?? "");
      const loose = valueNames(met.arguments).find(
        (name) => !ignore.includes(name) && survives((call) => withOtherValue(call, name)),
      );
      if (loose !== undefined)
        yield warning(
          "any-value",
          path,
          `The reference still passes with another ${loose} in ${nameOf(met)}. If that matters, give it in arg_predicate.`,
        );
    }
  }

  if (task.nothing_else || task.checkpoints.some(({ kind }) => kind === "state_condition" || kind === "change")) return;
  const local = changesIn(log.events)?.servers ?? [];
  const aims = new Set([...required].map(signature));
  const loose = trace.calls.find((call) => {
    return (
      succeeded(call) &&
      trace.effectOfCall(call) === "write" &&
      !local.includes(call.server) &&
      !required.has(call) &&
      !aims.has(signature(call))
    );
  });
  if (loose)
    yield warning(
      "write-not-required",
      ["checkpoints"],
      `No checkpoint requires the reference's write ${nameOf(loose)}.`,
    );
}

/** A read of something else would not have given the same answer either. */
function retargeted(call: Exchange, targets: readonly Leaf[], writes: boolean): Exchange {
  const args = mapLeaves(call.arguments, (leaf) => (targets.includes(leaf) ? ELSEWHERE : leaf));
  return { ...call, arguments: asObject(args), result: writes ? call.result : { content: [] } };
}

/** The arguments that hold a value. Free text holds one only if it has a digit. */
function valueNames(args: JsonObject): string[] {
  const names = [...leavesOf(args)].flatMap(([leaf, name]) => {
    const role = roleOf(name, leaf);
    return typeof leaf === "boolean" ||
      role === "identifier" ||
      role === "label" ||
      (role === "prose" && /\d/.test(String(leaf)))
      ? [name]
      : [];
  });
  return [...new Set(names)];
}

function withOtherValue(call: Exchange, wanted: string): Exchange {
  return {
    ...call,
    arguments: asObject(mapLeaves(call.arguments, (leaf, name) => (name === wanted ? otherValue(leaf) : leaf))),
  };
}
