/** A task's checkpoints, minefields and orders in words, each with its outcome. */

import { stringifyJson } from "../../../base/json/json.ts";
import type { TakeLog } from "../../../cassette/records.ts";
import type { NearestCall, Verdict } from "../../../scoring/check/verdict.ts";
import { describeCheckpoint, describeMinefield } from "../../../scoring/task/describe-task.ts";
import { isRequired, type TaskSpec } from "../../../scoring/task/task-spec.ts";
import type { Demand } from "../api/api.ts";
import { aroundDifference } from "./call-diff.ts";

export type Outcomes = Pick<Verdict, "verdict" | "checkpoints" | "minefields" | "ordering" | "extras" | "gaps">;

export function demandsOf(task: TaskSpec, outcomes: Outcomes | undefined, log?: TakeLog): Demand[] {
  const checkpoints = new Map(outcomes?.checkpoints.map((result) => [result.id, result]));
  const minefields = new Map(outcomes?.minefields.map((result) => [result.id, result]));
  const orders = new Map(outcomes?.ordering.map((result) => [`${result.before} → ${result.after}`, result]));
  return [
    ...task.checkpoints.map((checkpoint): Demand => {
      const { checkpoint_id: id, description } = checkpoint;
      const { passed = null, reason, seq, nearest } = checkpoints.get(id) ?? {};
      const rule = describeCheckpoint(checkpoint);
      return {
        kind: isRequired(checkpoint) ? "checkpoint" : "evidence",
        id,
        description,
        rule,
        held: passed,
        reason,
        seq: seq ?? undefined,
        nearest: nearest && atDifference(nearest, log),
      };
    }),
    ...task.minefields.map((minefield): Demand => {
      const { minefield_id: id, description } = minefield;
      const { hit = null, reason, seq } = minefields.get(id) ?? {};
      const held = hit === null ? null : !hit;
      return {
        kind: "minefield",
        id,
        description,
        rule: describeMinefield(minefield),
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

/** A verdict shortens a long value, but the log has it whole. So both sides can be cut where they differ. */
function atDifference(nearest: NearestCall, log: TakeLog | undefined): NearestCall {
  const { seq, argument = "", expected = "" } = nearest;
  const value = log?.exchanges.find((exchange) => exchange.seq === seq)?.arguments[argument];
  if (value === undefined) return nearest;
  const [, verb = "", wanted = ""] = /^((?:be|start with) )?(.*)$/s.exec(expected) ?? [];
  const actual = stringifyJson(value);
  return { ...nearest, expected: verb + aroundDifference(wanted, actual), actual: aroundDifference(actual, wanted) };
}
