import { asArray } from "../../../base/json/json.ts";
import { type Change, changesIn } from "../../../cassette/changes.ts";
import type { TakeLog } from "../../../cassette/records.ts";
import { groupBy } from "../../../eval/report/summary.ts";
import { isCall } from "../../../mcp/wire/protocol.ts";
import { isAssumed, isLive, isWithheld } from "../../../mcp/wire/served.ts";
import type { Extra } from "../../../scoring/check/verdict.ts";
import { describeAnswer, describeCheckpoint, describeNothingElse } from "../../../scoring/task/describe-task.ts";
import { isRequired, type TaskSpec } from "../../../scoring/task/task-spec.ts";
import type { Outcome, OutcomeRow, ServerUse } from "../api/outcome.ts";
import type { Outcomes } from "./demands.ts";
import { shownChanges } from "./shown-changes.ts";

/** A take with what the checker made of it. */
export interface Judged {
  log: TakeLog | undefined;
  verdict: Outcomes;
}

/** It only lays the verdict beside the changes. Which change meets what is the checker's word alone. */
export function outcomeOf(task: TaskSpec, { log, verdict }: Judged, reference?: Judged): Outcome {
  const event = log && changesIn(log.events);
  const all = event?.changes ?? [];
  const unnamed = new Set(all);
  const named = (finding: Pick<Extra, "targets" | "count">): OutcomeRow["changes"] => {
    const own = changesAt(all, finding);
    for (const change of own) unnamed.delete(change);
    return own.length > 0 ? shownChanges(own) : undefined;
  };
  const results = new Map(verdict.checkpoints.map((result) => [result.id, result]));
  const demanded = task.checkpoints.flatMap((checkpoint): OutcomeRow[] => {
    const { checkpoint_id: id, kind } = checkpoint;
    const result = results.get(id);
    const isWrite = kind === "tool_effect" && result?.changes_state;
    if (!result || !(kind === "change" || isWrite) || !(isRequired(checkpoint) || result.passed)) return [];
    const { passed: held, reason, seq, nearest } = result;
    const row = { id, rule: describeCheckpoint(checkpoint), held, reason: held ? undefined : reason };
    if (isWrite) return [{ ...row, kind: "write", seq: seq ?? nearest?.seq }];
    return [{ ...row, kind: "change", changes: named(result), expected: held ? undefined : madeBy(reference, id) }];
  });
  const { extras = [] } = verdict;
  const rule = describeNothingElse(task.nothing_else || true);
  const stray = extras.map(
    (extra): OutcomeRow => ({
      kind: "extra",
      rule,
      held: extra.hit ? false : null,
      reason: extra.reason,
      seq: extra.seq,
      changes: named(extra),
    }),
  );
  const rows = [...demanded, ...stray];
  if (task.nothing_else && extras.length === 0)
    rows.push({ kind: "nothing-else", rule, held: verdict.extras ? true : null });
  const answered = results.get("answer");
  if (task.answer && answered) {
    const { passed: held, reason, answer } = answered;
    rows.push({
      kind: "answer",
      id: "answer",
      rule: describeAnswer(task.answer),
      held,
      reason: held ? undefined : reason,
      answer,
    });
  }
  const urgency = [false, null, true];
  rows.sort((a, b) => urgency.indexOf(a.held) - urgency.indexOf(b.held));
  if (unnamed.size > 0) {
    const why = task.nothing_else ? "These go with the changes above, or are allowed" : "The task does not judge these";
    rows.push({ kind: "other", rule: why, held: null, changes: shownChanges([...unnamed]) });
  }
  const matters = demanded.some(({ kind }) => kind === "change") || Boolean(event?.servers.length);
  return { rows, unknown: matters ? event?.unknown : undefined, reusedFrom: event?.reused_from };
}

/** A verdict lists only the first targets. The rest of its count are those like them, in the same place. */
function changesAt(all: readonly Change[], { targets = [], count = 0 }: Pick<Extra, "targets" | "count">): Change[] {
  const listed = all.filter(({ target }) => targets.includes(target));
  if (count <= listed.length) return listed;
  const kindOf = ({ op, target }: Change): string => `${op} ${target.replace(/[^/:]*$/, "")}`;
  const kinds = new Set(listed.map(kindOf));
  const rest = all.filter((change) => kinds.has(kindOf(change)) && !listed.includes(change));
  return [...listed, ...rest.slice(0, count - listed.length)];
}

function madeBy(reference: Judged | undefined, id: string): OutcomeRow["expected"] {
  const result = reference?.verdict.checkpoints.find((one) => one.id === id && one.passed);
  const own = result ? changesAt(changesIn(reference?.log?.events ?? [])?.changes ?? [], result) : [];
  return own.length > 0 ? shownChanges(own) : undefined;
}

/** The servers that the agent called. */
export function serversIn({ take, exchanges }: TakeLog): ServerUse[] {
  const local = asArray(take.meta.local);
  const calls = exchanges.filter(({ method, probe }) => isCall(method) && !probe);
  return groupBy(calls, ({ server }) => [server]).map(([server, own]) => {
    const answers = own.flatMap(({ served }) => (served === undefined || isWithheld(served) ? [] : [served]));
    const remote = answers.some(isAssumed)
      ? "assumed"
      : answers.length > 0 && answers.every(isLive)
        ? "live"
        : "replayed";
    return { server, how: local.includes(server) ? "local" : remote, calls: own.length };
  });
}
