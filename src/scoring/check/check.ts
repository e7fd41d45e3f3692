/** A verdict is a function of a take's log and a TaskSpec, and of nothing else. docs/tasks.md has the rules. */

import { asString } from "../../base/json/json.ts";
import type { Exchange, TakeLog } from "../../cassette/records.ts";
import { NO_RULES, type Rules } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { isAssumed, isGap } from "../../mcp/wire/served.ts";
import { hasOnlyClaims, isRequired, judgesOutcomes, serversOf, type TaskSpec } from "../task/task-spec.ts";
import { assess } from "./assess.ts";
import { nameOf } from "./assessment.ts";
import { failureModes } from "./failure-modes.ts";
import { assessMinefield } from "./minefield.ts";
import { fairOrder, paperOrder } from "./order.ts";
import { isProbeEvent, probeFailure } from "./probe-event.ts";
import { despiteRedactions } from "./redactions.ts";
import { Trace } from "./trace.ts";
import type { CheckpointResult, Scoring, Verdict } from "./verdict.ts";
import { bindingOrders, weigh } from "./weigh.ts";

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
  const { answer = log.take.answer, ...rest } = options;
  const answered = { ...log, take: { ...log.take, answer } };
  return despiteRedactions(answered, task, (shown, spec) => checkAsLogged(shown, spec, rest));
}

function checkAsLogged(log: TakeLog, task: TaskSpec, options: CheckOptions): Verdict {
  const fair = options.scoring !== "paper";
  const outcomes = fair && judgesOutcomes(task);
  const trace = new Trace(log, options.rules ?? NO_RULES, fair);
  const message = log.take.answer;
  const findings = assess(trace, task, message, outcomes);
  const { assessments } = findings;
  const checkpoints = Array.from(assessments.values(), ({ result }) => result);
  const required = checkpoints.filter(isRequired);
  const minefields = task.minefields.map((minefield) => assessMinefield(trace, minefield, assessments));
  const ordering = (fair ? fairOrder : paperOrder)(task.ordering, assessments);
  const gaps = gapsOf(log, task, checkpoints, outcomes);
  const { faults, excuse, extras } = weigh(
    trace,
    task,
    findings,
    ordering,
    gaps,
    outcomes ? (message ?? "") : undefined,
  );
  const verdict: Verdict = {
    task_id: task.task_id,
    take: log.take.name,
    verdict: "pass",
    faithful: gaps.length === 0,
    ...(trace.calls.some(({ served }) => isAssumed(served)) && { assumed: true }),
    score:
      required.length > 0
        ? required.filter(({ passed }) => passed).length / required.length
        : Number(outcomes && !faults && !hasOnlyClaims(task)),
    checkpoints,
    minefields,
    ordering,
    ...((extras.length > 0 || (fair && task.nothing_else)) && { extras }),
    failure_modes: [],
    gaps: gaps.map(({ seq }) => seq),
  };
  const failure = setupFailure(log);
  if (failure !== undefined)
    return { ...verdict, verdict: "error", reason: `The set-up failed: ${failure.replace(/\.$/, "")}.` };
  const open =
    required.some(({ passed }) => passed === null) ||
    bindingOrders(ordering, assessments).some(({ held }) => held === null);
  if (faults || minefields.some(({ hit }) => hit) || (!fair && (excuse || open || required.length === 0))) {
    const reason = extras.find(({ hit }) => hit)?.reason;
    return {
      ...verdict,
      verdict: "fail",
      failure_modes: failureModes(trace, task, verdict),
      ...(reason && { reason }),
    };
  }
  const inconclusive = (reason: string): Verdict => ({ ...verdict, verdict: "inconclusive", reason });
  if (hasOnlyClaims(task)) return inconclusive('The task has only claims, which "reprise judge" scores.');
  if (excuse) {
    const more = gaps.length > 1 ? ` and ${gaps.length - 1} more` : "";
    return inconclusive(
      `The cassette had no faithful answer to ${nameOf(excuse)}${more}, so the agent may not be at fault.`,
    );
  }
  const unknown = open || extras.length > 0 || minefields.some(({ hit }) => hit === null);
  return unknown ? inconclusive("Nothing is known to be wrong, but not all could be checked.") : verdict;
}

/** The gaps on the servers that the task uses. If it lists none, a missing value or change could be due to any server. */
function gapsOf({ exchanges }: TakeLog, task: TaskSpec, results: CheckpointResult[], outcomes: boolean): Exchange[] {
  const unfaithful = exchanges.filter(({ probe, method, served }) => isGap(served) && !probe && isCall(method));
  if (unfaithful.length === 0) return unfaithful;
  const used = new Set(serversOf(task));
  if (task.servers_used.length === 0) {
    const lacking = task.checkpoints.some(({ kind }, index) => kind !== "tool_effect" && !results[index]?.passed);
    if (outcomes || lacking || used.size === 0) return unfaithful;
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
