import { diffArrays } from "diff";
import type { Exchange, TakeLog } from "../../../cassette/records.ts";
import { count } from "../../../eval/report/figures.ts";
import { isCall } from "../../../mcp/wire/protocol.ts";
import type { TaskSpec } from "../../../scoring/task/task-spec.ts";
import type { CallRow, Trace } from "../api/api.ts";
import { culpritOf } from "./culprit.ts";
import { demandsOf, type Outcomes } from "./demands.ts";
import { callRow, excerptOf } from "./exchange-view.ts";
import { type Judged, outcomeOf, serversIn } from "./outcome.ts";

/** A take, with the id of the cassette that holds it. */
export interface Located {
  cassette: string;
  log: TakeLog;
}

const MAX_STEPS = 300;

export function traceOf(
  task: TaskSpec,
  outcomes: Outcomes | undefined,
  take?: Located,
  reference?: Located & Judged,
): Trace {
  const demands = demandsOf(task, outcomes, take?.log);
  const calls = callsOf(take);
  const judged = outcomes && { log: take?.log, verdict: outcomes };
  const culprit = judged && outcomes.verdict !== "pass" ? culpritOf(task, judged, reference) : calls[0]?.seq.toString();
  const outcome = judged && outcomeOf(task, judged, reference);
  const named = [
    ...demands.map(({ seq, nearest }) => seq ?? nearest?.seq),
    ...(outcomes?.extras ?? []).map(({ seq }) => seq),
  ];
  const linked = new Set([Number(culprit), ...named]);
  const shown = calls.filter(({ seq }, index) => index < MAX_STEPS || linked.has(seq));
  const rowsOf = (from: Located | undefined, exchanges: Exchange[]): CallRow[] =>
    from ? exchanges.map((exchange) => callRow(from.cassette, from.log.take.name, exchange)) : [];
  const referenceCalls = callsOf(reference).filter(({ probe }) => !probe);
  const { answer } = take?.log.take ?? {};
  const left = calls.length - shown.length;
  const steps = aligned(
    rowsOf(take, shown),
    rowsOf(
      reference,
      referenceCalls.filter(({ seq }, index) => index < MAX_STEPS || culprit === `ref-${seq}`),
    ),
  );

  return {
    task: task.task_id,
    category: task.category,
    prompt: task.prompt,
    answer: answer === undefined ? undefined : excerptOf(answer),
    demands,
    claims: task.claims.map(({ text }) => text),
    steps,
    culprit,
    outcome,
    servers: take ? serversIn(take.log) : [],
    notices:
      left > 0
        ? [`The timeline leaves out ${count(left)} later calls that no checkpoint names. The log has them.`]
        : [],
  };
}

/** Housekeeping is left out, unless it is what failed. */
function callsOf(take: Located | undefined): Exchange[] {
  return take?.log.exchanges.filter(({ method, note }) => isCall(method) || note.failure) ?? [];
}

/** Pairs the same calls first, and then, in the stretches between them, calls of the same tool. */
function aligned(calls: CallRow[], reference: CallRow[], exactly = true): Trace["steps"] {
  const comparator = (a: CallRow, b: CallRow): boolean =>
    a.server === b.server && a.name === b.name && a.probe === b.probe && (!exactly || a.summary === b.summary);
  const [own, theirs] = [[...calls], [...reference]];
  const steps: Trace["steps"] = [];
  let unpaired: [CallRow[], CallRow[]] = [[], []];
  const flush = (): void => {
    const [left, right] = unpaired;
    unpaired = [[], []];
    if (exactly) steps.push(...aligned(left, right, false));
    else steps.push(...right.map((reference) => ({ reference })), ...left.map((call) => ({ call })));
  };
  for (const { added, removed, value } of diffArrays(calls, reference, { comparator })) {
    if (removed) unpaired[0].push(...own.splice(0, value.length));
    else if (added) unpaired[1].push(...theirs.splice(0, value.length));
    else {
      flush();
      steps.push(...value.map(() => ({ call: own.shift(), reference: theirs.shift() })));
    }
  }
  flush();
  return steps;
}
