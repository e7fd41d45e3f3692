import { diffArrays } from "diff";
import { groupBy } from "../../base/group-by.ts";
import { canonicalJson } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";

export const ORDERS = ["strict", "any"] as const;
export type Order = (typeof ORDERS)[number];

export type Call = Pick<Exchange, "seq" | "server" | "method" | "tool" | "arguments">;

export interface CallPair {
  /** `changed` is the same tool with other arguments. */
  status: "same" | "changed" | "only_a" | "only_b";
  a?: Call;
  b?: Call;
}

/** Aligning costs the square of the edits, so takes that differ by more are shown as one stretch of differences. */
const MAX_EDITS = 2000;

export function alignCalls(a: readonly Call[], b: readonly Call[], order: Order): CallPair[] {
  if (order === "any") {
    const { pairs, left, right } = matched(a, b, keyOf);
    const same = pairs.map(([one, other]): CallPair => ({ status: "same", a: one, b: other }));
    return inOrder([...same, ...unlike(left, right)]);
  }
  const parts = diffArrays(a.map(keyOf), b.map(keyOf), { maxEditLength: MAX_EDITS });
  if (!parts) return unlike(a, b);
  const stretches: CallPair[][] = [];
  let [doneA, doneB, atA, atB] = [0, 0, 0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) {
      stretches.push(unlike(a.slice(doneA, atA), b.slice(doneB, atB)));
      stretches.push(a.slice(atA, atA + count).map((call, index) => ({ status: "same", a: call, b: b[atB + index] })));
      [doneA, doneB] = [atA + count, atB + count];
    }
    if (!added) atA += count;
    if (!removed) atB += count;
  }
  return [...stretches.flat(), ...unlike(a.slice(doneA), b.slice(doneB))];
}

/** Calls with no equal on the other side. Those of one tool are set side by side. */
function unlike(a: readonly Call[], b: readonly Call[]): CallPair[] {
  const { pairs, left, right } = matched(a, b, toolOf);
  return inOrder([
    ...pairs.map(([one, other]): CallPair => ({ status: "changed", a: one, b: other })),
    ...left.map((call): CallPair => ({ status: "only_a", a: call })),
    ...right.map((call): CallPair => ({ status: "only_b", b: call })),
  ]);
}

function matched(
  a: readonly Call[],
  b: readonly Call[],
  key: (call: Call) => string,
): { pairs: [Call, Call][]; left: Call[]; right: Call[] } {
  const waiting = groupBy(b.toReversed(), key);
  const [pairs, left]: [[Call, Call][], Call[]] = [[], []];
  for (const call of a) {
    const partner = waiting.get(key(call))?.pop();
    if (partner) pairs.push([call, partner]);
    else left.push(call);
  }
  return { pairs, left, right: [...waiting.values()].flat() };
}

/** In A's order, and then what only B has in its own. */
function inOrder(pairs: CallPair[]): CallPair[] {
  return pairs.sort((x, y) => Number(!x.a) - Number(!y.a) || ((x.a ?? x.b)?.seq ?? 0) - ((y.a ?? y.b)?.seq ?? 0));
}

function toolOf({ server, method, tool }: Call): string {
  return canonicalJson([server, method, tool ?? null]);
}

function keyOf(call: Call): string {
  return toolOf(call) + canonicalJson(call.arguments);
}
