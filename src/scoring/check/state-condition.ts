import { jsonEquals } from "../../base/json/json.ts";
import { isFaithful, isMiss } from "../../mcp/wire/served.ts";
import { shortened } from "../task/quoting.ts";
import type { Probe, StateCondition } from "../task/task-spec.ts";
import type { Truth } from "../task/truth.ts";
import { searchFor } from "../task/wording.ts";
import { type Assessment, END, nameOf } from "./assessment.ts";
import { isProbeEvent, probeFailure } from "./probe-event.ts";
import { requirementsOf } from "./requirements.ts";
import { failureOf } from "./tool-effect.ts";
import { isDoubtful, succeeded, type Trace } from "./trace.ts";
import { inText, UNSURE_REGEX } from "./value-produced.ts";

interface Finding {
  passed: Truth;
  reason: string;
  seq?: number;
}

const NOT_RUN: Finding = {
  passed: null,
  reason: 'The log holds no outcome of its probe. A live "reprise run" makes one.',
};

export function assessState(trace: Trace, { checkpoint_id: id, probe }: StateCondition): Assessment {
  const { passed, reason, seq } = find(trace, id, probe);
  return {
    result: {
      id,
      passed,
      reason,
      seq: passed ? (seq ?? null) : null,
      changes_state: true,
      ...(!passed && seq ? { nearest: { seq } } : {}),
    },
    next: () => (passed ? END : undefined),
  };
}

function find(trace: Trace, id: string, probe: Probe): Finding {
  if (!trace.fair) return { passed: false, reason: "Under the paper's rules a state_condition always fails." };
  if (probe.command) return byCommand(trace, id, probe.command);
  return probe.tool_name ? byTool(trace, probe) : { passed: null, reason: "Its probe is empty. Mend the task." };
}

function byCommand({ log }: Trace, id: string, command: string[]): Finding {
  const event = log.events
    .filter(isProbeEvent)
    .findLast((one) => one.checkpoint_id === id && jsonEquals(one.command, command));
  if (!event) return NOT_RUN;
  const failure = probeFailure(event);
  if (failure) return { passed: null, reason: `Its probe ${failure}.` };
  const last = event.exit_code === 0 ? "" : (event.output?.trim().split("\n").at(-1) ?? "");
  return {
    passed: event.exit_code === 0,
    reason: `Its probe exited ${event.exit_code}${last && `: ${JSON.stringify(shortened(last))}`}.`,
  };
}

function byTool(trace: Trace, { server_id, tool_name, arguments: args = {}, predicate = {} }: Probe): Finding {
  const call = trace.log.exchanges.findLast((one) => {
    return one.probe && one.server === server_id && one.tool === tool_name && jsonEquals(one.arguments, args);
  });
  if (!call?.served) return NOT_RUN;
  const { seq } = call;
  const name = `The probe ${nameOf(call)}`;
  if (isMiss(call.served) || isDoubtful(call)) {
    return { passed: null, reason: `${name} has no recorded answer for the state that this take left.`, seq };
  }
  // An approximate answer may lack what the live one would hold.
  const unmet = isFaithful(call.served) ? false : null;
  if (!succeeded(call)) return { passed: unmet, reason: `${name} ${failureOf(call)}`, seq };
  const said = trace.said(call);
  const unwanted = predicate.contains_none?.find((value) => searchFor(value)(said));
  if (unwanted) return { passed: unmet, reason: `${name} still finds ${JSON.stringify(unwanted)}.`, seq };
  const { passed, lacking } = inText(said, requirementsOf(predicate, true));
  if (passed) return { passed, reason: `${name} finds what is asked.`, seq };
  if (passed === null) return { passed, reason: `${name} may lack ${lacking}. ${UNSURE_REGEX}`, seq };
  return { passed: unmet, reason: `${name} does not find ${lacking}.`, seq };
}
