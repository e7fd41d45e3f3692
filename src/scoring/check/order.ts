import { inOrder } from "../task/order-graph.ts";
import type { TaskSpec } from "../task/task-spec.ts";
import { type Assessment, END } from "./assessment.ts";
import type { OrderResult } from "./verdict.ts";

type Ordering = TaskSpec["ordering"];

/** A task's order is sorted once, however many takes are scored against it. */
const sorted = new WeakMap<Ordering, string[]>();

/**
 * Whether some choice of matching calls satisfies all the constraints together. Each checkpoint takes its earliest match
 * after those chosen for its predecessors. That leaves the most room for the rest, so no search is needed.
 */
export function fairOrder(ordering: Ordering, checkpoints: ReadonlyMap<string, Assessment>): OrderResult[] {
  const cyclic = "The task's order has a cycle here or earlier. Mend the task.";
  const results = ordering.map(
    ({ before_id, after_id }): OrderResult => ({ before: before_id, after: after_id, held: null, reason: cyclic }),
  );
  const incoming = new Map<string, OrderResult[]>();
  for (const result of results) if (!incoming.get(result.after)?.push(result)) incoming.set(result.after, [result]);
  const chosen = new Map<string, number | undefined>();
  const ids = sorted.get(ordering) ?? inOrder(ordering);
  sorted.set(ordering, ids);
  for (const id of ids) {
    const checkpoint = checkpoints.get(id);
    const first = checkpoint?.next(0);
    let moment = first;
    for (const result of incoming.get(id) ?? []) {
      const bound = chosen.get(result.before);
      if (bound === undefined || moment === undefined) {
        const lacking = bound === undefined ? result.before : id;
        result.reason = checkpoints.has(lacking)
          ? `"${lacking}" was not met.`
          : `The task has no checkpoint "${lacking}".`;
        continue;
      }
      const later = moment > bound ? moment : checkpoint?.next(bound);
      result.held = later !== undefined;
      if (later === undefined) result.reason = broken(result, bound, first ?? moment);
      else delete result.reason;
      moment = later ?? moment;
    }
    chosen.set(id, moment);
  }
  return results;
}

/** The paper compares the first matching call of each checkpoint. */
export function paperOrder(ordering: Ordering, checkpoints: ReadonlyMap<string, Assessment>): OrderResult[] {
  return ordering.map(({ before_id: before, after_id: after }) => {
    const [early, late] = [before, after].map((id) => checkpoints.get(id)?.next(0));
    if (early === undefined || late === undefined) {
      return { before, after, held: false, reason: `"${early === undefined ? before : after}" has no matching call.` };
    }
    const result = { before, after, held: early < late };
    return result.held ? result : { ...result, reason: broken(result, early, late) };
  });
}

function broken({ before, after }: OrderResult, bound: number, moment: number): string {
  return `"${after}" was met at #${moment}, but had to follow "${before}" at ${bound === END ? "the end" : `#${bound}`}.`;
}
