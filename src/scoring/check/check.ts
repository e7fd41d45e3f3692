/** A verdict is a function of a take's log and a TaskSpec, and of nothing else. docs/tasks.md has the rules. */

import { asString } from "../../base/json/json.ts";
import type { Exchange, TakeLog } from "../../cassette/records.ts";
import { NO_RULES, type Rules } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { isGap } from "../../mcp/wire/served.ts";
import { serversOf, type TaskSpec } from "../task/task-spec.ts";
import { Wording } from "../task/wording.ts";
import { type Assessment, nameOf } from "./assessment.ts";
import { failureModes } from "./failure-modes.ts";
import { assessMinefield } from "./minefield.ts";
import { fairOrder, paperOrder } from "./order.ts";
import { isProbeEvent, probeFailure } from "./probe-event.ts";
import { assessState } from "./state-condition.ts";
import { assessEffect, meets } from "./tool-effect.ts";
import { Trace } from "./trace.ts";
import { assessValue, type ValueContext } from "./value-produced.ts";
import type { CheckpointResult, Scoring, Verdict } from "./verdict.ts";

const OUTPUT_QUOTED = 500;

export interface CheckOptions {
  /** The default is `fair`. */
  scoring?: Scoring;
  /** The agent's final message, in place of the one in the log. */
  answer?: string;
  /** The config's rules, for `same_as`, `paths` and `effect`. */
  rules?: Rules;
}

export function check(log: TakeLog, task: TaskSpec, options: CheckOptions = {}): Verdict {
  const fair = options.scoring !== "paper";
  const trace = new Trace(log, options.rules ?? NO_RULES, fair);
  const assessments = assess(trace, task, options.answer ?? log.take.answer);
  const checkpoints = Array.from(assessments.values(), ({ result }) => result);
  const minefields = task.minefields.map((minefield) => assessMinefield(trace, minefield, assessments));
  const ordering = (fair ? fairOrder : paperOrder)(task.ordering, assessments);
  const gaps = gapsOf(log, task, checkpoints);
  const truths = [...checkpoints.map(({ passed }) => passed), ...ordering.map(({ held }) => held)];
  const verdict: Verdict = {
    task_id: task.task_id,
    take: log.take.name,
    verdict: "pass",
    faithful: gaps.length === 0,
    score: checkpoints.filter(({ passed }) => passed).length / (checkpoints.length || 1),
    checkpoints,
    minefields,
    ordering,
    failure_modes: [],
    gaps: gaps.map(({ seq }) => seq),
  };
  const failure = setupFailure(log);
  if (failure !== undefined)
    return { ...verdict, verdict: "error", reason: `The set-up failed: ${failure.replace(/\.$/, "")}.` };
  const [gap] = gaps;
  const unmet = truths.includes(false);
  const onlyClaims = checkpoints.length === 0;
  if (minefields.some(({ hit }) => hit) || (fair ? unmet && !gap : unmet || onlyClaims || truths.includes(null))) {
    return { ...verdict, verdict: "fail", failure_modes: failureModes(trace, task, verdict) };
  }
  const inconclusive = (reason: string): Verdict => ({ ...verdict, verdict: "inconclusive", reason });
  if (onlyClaims) return inconclusive('The task has only claims, which "reprise judge" scores.');
  if (unmet && gap) {
    const more = gaps.length > 1 ? ` and ${gaps.length - 1} more` : "";
    return inconclusive(
      `The cassette had no faithful answer to ${nameOf(gap)}${more}, so the agent may not be at fault.`,
    );
  }
  const unknown = truths.includes(null) || minefields.some(({ hit }) => hit === null);
  return unknown ? inconclusive("Nothing is known to be wrong, but not all could be checked.") : verdict;
}

function assess(trace: Trace, task: TaskSpec, answer: string | undefined): Map<string, Assessment> {
  const required = new Map<Exchange, boolean>();
  const context: ValueContext = {
    trace,
    answer: answer === undefined ? undefined : new Wording(answer),
    isRequired(call) {
      const known =
        required.get(call) ?? task.checkpoints.some((one) => one.kind === "tool_effect" && meets(trace, one, call));
      required.set(call, known);
      return known;
    },
  };
  const assessments = new Map<string, Assessment>();
  for (const checkpoint of task.checkpoints) {
    const id = checkpoint.checkpoint_id;
    if (checkpoint.kind === "tool_effect") assessments.set(id, assessEffect(trace, checkpoint));
    else if (checkpoint.kind === "value_produced") assessments.set(id, assessValue(context, checkpoint));
    else if (checkpoint.kind === "state_condition") assessments.set(id, assessState(trace, checkpoint));
  }
  return assessments;
}

/** Unless a task lists its servers, a value or a state that is lacking could have come from any of them. */
function gapsOf({ exchanges }: TakeLog, task: TaskSpec, results: CheckpointResult[]): Exchange[] {
  const unfaithful = exchanges.filter(({ probe, method, served }) => isGap(served) && !probe && isCall(method));
  if (unfaithful.length === 0) return unfaithful;
  const used = new Set(serversOf(task));
  if (task.servers_used.length === 0) {
    const lacking = task.checkpoints.some(({ kind }, index) => kind !== "tool_effect" && !results[index]?.passed);
    if (lacking || used.size === 0) return unfaithful;
    const evidence = new Set(results.map(({ seq }) => seq));
    for (const { seq, server } of exchanges) if (evidence.has(seq)) used.add(server);
  }
  return unfaithful.filter(({ server }) => used.has(server));
}

function setupFailure({ events, exchanges }: TakeLog): string | undefined {
  for (const event of events) {
    if (event.type === "failure") return asString(event.cause) ?? "no cause was logged";
    const failure = isProbeEvent(event) ? probeFailure(event) : undefined;
    if (failure === undefined) continue;
    // Only what a broken verifier printed says how to mend it.
    const output = asString(event.output)?.trim().slice(-OUTPUT_QUOTED);
    return `the probe of "${event.checkpoint_id}" ${failure}${output ? `. Its output ended with: ${output}` : ""}`;
  }
  const failed = exchanges.find(({ note }) => note.failure !== undefined);
  return failed && `${nameOf(failed)} got no answer: ${failed.note.failure}`;
}
