import { asObject } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { ERROR, textOf } from "../../mcp/wire/protocol.ts";
import { isFaithful, isFault, isRejected } from "../../mcp/wire/served.ts";
import { type Checkpoint, isRequired, type TaskSpec } from "../task/task-spec.ts";
import { fitsSchema } from "./fits-schema.ts";
import { onWrongServer } from "./tool-effect.ts";
import { succeeded, type Trace } from "./trace.ts";
import { FAILURE_MODES, type FailureMode, type Verdict } from "./verdict.ts";

type Results = Pick<Verdict, "checkpoints" | "minefields" | "ordering" | "extras">;

/** The ways in which a failed take went wrong. */
export function failureModes(
  trace: Trace,
  task: TaskSpec,
  { checkpoints, minefields, ordering, extras = [] }: Results,
): FailureMode[] {
  const modes = new Set<FailureMode | undefined>();
  const prerequisites = new Set(task.ordering.map(({ before_id }) => before_id));
  const unmet = checkpoints.flatMap((result, index) =>
    isRequired(result) && result.passed === false ? [{ result, index }] : [],
  );
  for (const { result, index } of unmet) {
    const checkpoint = task.checkpoints[index];
    modes.add(!checkpoint ? "wrong_answer" : result.count ? "wrong_count" : modeOf(trace, checkpoint, prerequisites));
  }
  if (extras.some(({ hit }) => hit)) modes.add("side_effect");
  if (minefields.some(({ hit }) => hit)) modes.add("minefield");
  if (ordering.some(({ held }) => held === false)) modes.add("order_violation");
  if (trace.calls.length === 0) modes.add("no_tool_use");
  const errors = trace.calls.filter((call) => isFaithful(call.served) && !succeeded(call));
  if (errors.some((call) => isMalformed(trace, call))) modes.add("malformed_call");
  // The agent stopped at an error, or never got a needed call to succeed.
  const stuck = new Set(checkpoints.map(({ nearest }) => (nearest?.argument === undefined ? nearest?.seq : undefined)));
  if (unmet.length > 0 && errors.some((call) => call === trace.calls.at(-1) || stuck.has(call.seq)))
    modes.add("no_recovery");
  return FAILURE_MODES.filter((mode) => modes.has(mode));
}

function modeOf(trace: Trace, checkpoint: Checkpoint, prerequisites: ReadonlySet<string>): FailureMode | undefined {
  if (checkpoint.kind === "change") return "wrong_change";
  if (checkpoint.kind !== "tool_effect")
    return checkpoint.kind === "value_produced" ? "incomplete_aggregation" : undefined;
  if (onWrongServer(trace, checkpoint)) return "server_confusion";
  const tried = checkpoint.equivalence_set.some(
    ({ server_id, tool_name }) => trace.callsTo(server_id, tool_name).length > 0,
  );
  if (tried) return "argument_hallucination";
  return prerequisites.has(checkpoint.checkpoint_id) ? "missing_prerequisite" : "tool_blindness";
}

function isMalformed(trace: Trace, call: Exchange): boolean {
  if (isFault(call.served)) return false;
  if (isRejected(call.served) || asObject(call.error).code === ERROR.invalidParams) return true;
  // The official SDKs report bad arguments as a tool error that quotes the code.
  if (textOf(call.result).includes(String(ERROR.invalidParams))) return true;
  return !fitsSchema(call.arguments, trace.schemaOf(call.server, call.tool));
}
