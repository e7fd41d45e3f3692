/** The writes that no checkpoint accounts for: which of them are wrong, and which leave the verdict open. */

import { groupBy } from "../../base/group-by.ts";
import { jsonEquals } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { isProse } from "../../mcp/tools/meaning.ts";
import { isAssumed, isFaithful, isGap, isMiss, isStandIn } from "../../mcp/wire/served.ts";
import { quoted } from "../task/quoting.ts";
import { isRequired, type ToolEffect } from "../task/task-spec.ts";
import { type Assessment, nameOf } from "./assessment.ts";
import type { CallPool } from "./call-pool.ts";
import { creates, targetKeyOf } from "./call-target.ts";
import { isOtherCode, isOtherTool } from "./other-routes.ts";
import type { Tally } from "./tally.ts";
import { succeeded, wasRefused } from "./trace.ts";
import type { Extra } from "./verdict.ts";

/** With more unmet checkpoints or stray writes than this, no other route is looked for. */
const MOST_COMPARED = 50;

/** In order, the agent's writes and calls of unknown class, with batches split as the checkpoints see them. */
export function writesIn(pool: CallPool): Exchange[] {
  const { trace } = pool;
  const tools = groupBy(
    trace.calls.filter(({ tool }) => tool !== undefined),
    ({ server, tool = "" }) => trace.keyOf(server, tool),
  );
  const calls = [...tools.values()].flatMap(([call]) => pool.callsTo(call?.server ?? "", call?.tool ?? ""));
  return calls.filter((call) => !wasRefused(call) && trace.effectOfCall(call) !== "read").sort((a, b) => a.seq - b.seq);
}

/**
 * Tells each unmet checkpoint what the agent tried in its place, and gives the strays that remain. One that an unmet
 * checkpoint already names as its nearest call is not given again.
 */
export function withoutAttempts(
  pool: CallPool,
  checkpoints: readonly ToolEffect[],
  strays: readonly Exchange[],
  assessments: ReadonlyMap<string, Assessment>,
): Exchange[] {
  const told = new Set<Exchange>();
  const bySeq = groupBy(strays, ({ seq }) => seq);
  const unmet = checkpoints.filter((checkpoint) => {
    const { result, attempt } = assessments.get(checkpoint.checkpoint_id) as Assessment;
    return isRequired(checkpoint) && !result.passed && !attempt;
  });
  for (const checkpoint of unmet) {
    const assessment = assessments.get(checkpoint.checkpoint_id) as Assessment;
    const { result } = assessment;
    const few = Math.max(unmet.length, strays.length) <= MOST_COMPARED ? strays : [];
    const [code, tool] = [isOtherCode, isOtherTool].map((test) => few.filter((call) => test(pool, checkpoint, call)));
    const [nearest, ...sameCall] = bySeq.get(result.nearest?.seq ?? 0) ?? [];
    const [other] = code?.length ? code : nearest ? [] : (tool ?? []);
    if (other) {
      const reason = code?.length
        ? `${nameOf(other)} runs other code than the task names, and only running it could tell if it does the same. Name "${other.server}" in sandbox.local, and distill the task again.`
        : `${nameOf(other)} is another tool on the right target. If it does the same, add it to the equivalence_set, or distill a take that uses it.`;
      Object.assign(result, { passed: null, reason, nearest: { seq: other.seq } });
      for (const call of (code?.length ? code : tool) ?? []) told.add(call);
    } else if (nearest) {
      assessment.attempt = { outcome: "wrong", seq: nearest.seq };
      if (sameCall.length === 0) told.add(nearest);
    }
  }
  return strays.filter((call) => !told.has(call));
}

/** What `nothing_else` makes of each stray write. */
export function extraWrites(pool: CallPool, strays: readonly Exchange[], { right }: Tally): Extra[] {
  const { trace } = pool;
  const placeOf = (call: Exchange): string => `${trace.keyOf(call.server, call.tool ?? "")} ${targetKeyOf(call)}`;
  const rightAt = groupBy(
    right.toSorted((a, b) => a.seq - b.seq),
    placeOf,
  );
  return strays.flatMap((call): Extra[] => {
    const { seq } = call;
    const name = `${nameOf(call)} ${quoted(call.arguments)}`;
    const later = rightAt.get(placeOf(call))?.at(-1);
    if (later && later.seq > seq && isGap(call.served)) {
      if (!succeeded(call)) return [];
      if (!creates(call.tool ?? "") || isSameDraft(call, later)) {
        return [
          {
            hit: null,
            seq,
            reason: `${name} was wrong, and ${nameOf(later)} put it right. Live, the first might have been refused. A live run can tell.`,
          },
        ];
      }
    }
    if (isStandIn(call.served) && !succeeded(call)) {
      return [
        {
          hit: null,
          seq,
          reason: `${name} was refused when it was recorded, but in another state. A live run can tell.`,
        },
      ];
    }
    if (trace.effectOfCall(call) === "unknown") {
      const line = `tools: { ${JSON.stringify(`${call.server}.${call.tool}`)}: { effect: read } }`;
      return [
        {
          hit: null,
          seq,
          reason: `${name} may be a write. Settle it in reprise.yaml with ${line}, or with effect: write.`,
        },
      ];
    }
    return [{ hit: true, seq, reason: `It also ${isFaithful(call.served) ? "made" : "asked for"} the write ${name}.` }];
  });
}

/** Two creations are tries at one thing if most of their arguments agree, and not all. */
function isSameDraft(a: Exchange, b: Exchange): boolean {
  const names = Object.keys({ ...a.arguments, ...b.arguments });
  const differing = names.filter((name) => !jsonEquals(a.arguments[name], b.arguments[name]));
  return differing.length > 0 && differing.length <= names.length / 2 && !differing.some((name) => isProse(name, ""));
}

export function isUnrecorded({ served }: Exchange): boolean {
  return isMiss(served) || isAssumed(served);
}

/** Without `nothing_else` a stray write is allowed. But if it follows a right one on its target unseen, it may spoil that. */
export function spoilers(strays: readonly Exchange[], right: readonly Exchange[]): Extra[] {
  const rightAt = groupBy(right, targetKeyOf);
  return strays.flatMap((call): Extra[] => {
    const target = isUnrecorded(call) && !creates(call.tool ?? "") ? targetKeyOf(call) : undefined;
    const earlier = target === undefined ? undefined : rightAt.get(target);
    const last = earlier?.reduce((a, b) => (a.seq > b.seq ? a : b));
    if (!last || last.seq > call.seq || jsonEquals(last.arguments, call.arguments)) return [];
    return [
      {
        hit: null,
        seq: call.seq,
        reason: `${nameOf(call)} got no faithful answer. Live, it might have spoilt what ${nameOf(last)} wrote.`,
      },
    ];
  });
}
