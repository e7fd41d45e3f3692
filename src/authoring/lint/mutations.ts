/** Proof by experiment: the reference passes, and stops passing when it is spoilt. */

import { asObject, isObject, type Json, type Leaf } from "../../base/json/json.ts";
import type { Exchange, TakeLog } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { nameOf } from "../../scoring/check/assessment.ts";
import { check } from "../../scoring/check/check.ts";
import { isProbeEvent } from "../../scoring/check/probe-event.ts";
import { meets } from "../../scoring/check/tool-effect.ts";
import { Trace } from "../../scoring/check/trace.ts";
import { GIVE_ANSWER } from "../../scoring/check/value-produced.ts";
import { shortcomings } from "../../scoring/check/verdict-text.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { onIdentifier } from "../distill/constraints.ts";
import { argumentsIn, changesState } from "../distill/roles.ts";
import { Sources } from "../distill/sources.ts";
import { error, type Finding, warning } from "./finding.ts";

const ELSEWHERE = "somewhere-else";

export function* lintByMutation(task: TaskSpec, log: TakeLog, rules: Rules): Generator<Finding> {
  const verdict = check(log, task, { rules });
  if (verdict.verdict !== "pass") {
    const reasons = shortcomings(verdict).map(([, name, reason]) => `${name}: ${reason}`);
    // Unlike check, lint has no --answer.
    const cure =
      'Give "reprise distill --suite" the message with --answer, or record with "reprise run --mode record".';
    const why = verdict.verdict === "error" ? verdict.reason : reasons.join(" ").replaceAll(GIVE_ANSWER, cure);
    yield error(
      "reference-fails",
      ["reference_take"],
      `The reference take "${log.take.name}" gets ${verdict.verdict}. ${why}`,
    );
    return;
  }
  // The probes saw the state that the whole reference left, which says nothing of a spoilt one.
  const unprobed = {
    ...log,
    exchanges: log.exchanges.filter(({ probe }) => !probe),
    events: log.events.filter((event) => !isProbeEvent(event)),
  };
  const passesWith = (change: (exchange: Exchange) => Exchange | undefined): boolean => {
    const exchanges = unprobed.exchanges.flatMap((exchange) => change(exchange) ?? []);
    return check({ ...unprobed, exchanges }, task, { rules }).verdict === "pass";
  };
  const idle = { ...unprobed, exchanges: unprobed.exchanges.filter(({ method }) => !isCall(method)) };
  if (check(idle, task, { rules }).verdict !== "fail") {
    yield warning(
      "idle-unproven",
      ["checkpoints"],
      "Only a live run can show that its probes fail an agent that does nothing.",
    );
  }
  const trace = new Trace(log, rules);
  const sources = new Sources(trace, task.prompt);
  const required = new Set<Exchange>();
  const aims = new Map<Exchange, Leaf[]>();
  const aimOf = (call: Exchange): Leaf[] => {
    const targets =
      aims.get(call) ??
      argumentsIn(call.arguments)
        .filter((argument) => onIdentifier(argument, call, sources)?.about === "target")
        .map(({ value }) => value);
    aims.set(call, targets);
    return targets;
  };
  const signature = (call: Exchange): string =>
    aimOf(call)
      .map((value) => normalPath(String(value)))
      .join("\n");
  for (const [index, checkpoint] of task.checkpoints.entries()) {
    if (checkpoint.kind !== "tool_effect") continue;
    const calls = trace.calls.filter((call) => meets(trace, checkpoint, call));
    const [first] = calls;
    if (!first) continue;
    for (const call of calls) required.add(call);
    const path = ["checkpoints", index];
    const writes = changesState(trace, first);
    const repeats = new Set(calls.filter((call) => signature(call) === signature(first)));
    if (writes && repeats.size < calls.length && passesWith((call) => (repeats.has(call) ? undefined : call))) {
      const other = calls.find((call) => !repeats.has(call)) ?? first;
      yield error(
        "effect-not-needed",
        path,
        `The reference still passes without ${nameOf(first)}, since ${nameOf(other)} meets "${checkpoint.checkpoint_id}" too. Name the target in arg_predicate.`,
      );
      continue;
    }
    const strays = new Map(calls.map((call) => [call, retargeted(call, aimOf(call), writes)]));
    // Nearly always the checkpoint itself notices, which spares a check of the whole task.
    const unnoticed = [...strays.values()].some((call) => meets(trace, checkpoint, call));
    if (unnoticed && calls.every((call) => aimOf(call).length > 0) && passesWith((call) => strays.get(call) ?? call)) {
      yield error(
        "any-target",
        path,
        `The reference still passes with ${nameOf(first)} aimed at something other than ${aimOf(first)
          .map((value) => JSON.stringify(value))
          .join(", ")}. Name the target in arg_predicate.`,
      );
    }
  }
  if (task.checkpoints.some(({ kind }) => kind === "state_condition")) return;
  const loose = sources.calls.find((call) => {
    const isWrite = trace.effectOf(call.server, call.tool, call.arguments) === "write" && changesState(trace, call);
    return isWrite && !required.has(call) && ![...required].some((other) => signature(other) === signature(call));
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
  const swap = (value: Json | undefined): Json | undefined => {
    if (Array.isArray(value)) return value.map((item) => swap(item) ?? null);
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, swap(item)]));
    return value !== undefined && targets.includes(value) ? ELSEWHERE : value;
  };
  return { ...call, arguments: asObject(swap(call.arguments)), result: writes ? call.result : { content: [] } };
}
