/** A task's checkpoints, minefields and orders in words, each with its outcome. */

import type { Verdict } from "../../../scoring/check/verdict.ts";
import { describeCheckpoint, describeMinefield } from "../../../scoring/task/describe-task.ts";
import type { TaskSpec } from "../../../scoring/task/task-spec.ts";
import type { Demand } from "../api/api.ts";

export type Outcomes = Pick<Verdict, "checkpoints" | "minefields" | "ordering">;

export function demandsOf(task: TaskSpec, outcomes: Outcomes | undefined): Demand[] {
  const checkpoints = new Map(outcomes?.checkpoints.map((result) => [result.id, result]));
  const minefields = new Map(outcomes?.minefields.map((result) => [result.id, result]));
  const orders = new Map(outcomes?.ordering.map((result) => [`${result.before} → ${result.after}`, result]));
  return [
    ...task.checkpoints.map((checkpoint): Demand => {
      const { checkpoint_id: id, description } = checkpoint;
      const { passed = null, reason, seq, nearest } = checkpoints.get(id) ?? {};
      const rule = describeCheckpoint(checkpoint);
      return { kind: "checkpoint", id, description, rule, held: passed, reason, seq: seq ?? undefined, nearest };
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
