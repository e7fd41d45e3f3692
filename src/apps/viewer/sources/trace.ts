import { diffArrays } from "diff";
import type { Exchange, TakeLog } from "../../../cassette/records.ts";
import { count } from "../../../eval/report/figures.ts";
import { isCall } from "../../../mcp/wire/protocol.ts";
import { isGap } from "../../../mcp/wire/served.ts";
import type { TaskSpec } from "../../../scoring/task/task-spec.ts";
import type { CallRow, Demand, Trace } from "../api/api.ts";
import { demandsOf, type Outcomes } from "./demands.ts";
import { callRow, excerptOf } from "./exchange-view.ts";

/** A take, with the id of the cassette that holds it. */
export interface Located {
  cassette: string;
  log: TakeLog;
}

const MAX_STEPS = 300;

export function traceOf(task: TaskSpec, outcomes: Outcomes | undefined, take?: Located, reference?: Located): Trace {
  const demands = demandsOf(task, outcomes);
  const calls = callsOf(take);
  const culprit = culpritOf(demands, calls);
  const linked = new Set([culprit, ...demands.map(({ seq, nearest }) => seq ?? nearest?.seq)]);
  const shown = calls.filter(({ seq }, index) => index < MAX_STEPS || linked.has(seq));
  const rowsOf = (from: Located | undefined, exchanges: Exchange[]): CallRow[] =>
    from ? exchanges.map((exchange) => callRow(from.cassette, from.log.take.name, exchange)) : [];
  const referenceCalls = callsOf(reference).filter(({ probe }) => !probe);
  const { answer } = take?.log.take ?? {};
  const left = calls.length - shown.length;
  const steps = aligned(rowsOf(take, shown), rowsOf(reference, referenceCalls.slice(0, MAX_STEPS)));
  const skipped = demands.some(({ held }) => held === false) && steps.find(({ call }) => !call)?.reference;
  return {
    task: task.task_id,
    category: task.category,
    prompt: task.prompt,
    answer: answer === undefined ? undefined : excerptOf(answer),
    demands,
    claims: task.claims.map(({ text }) => text),
    steps,
    culprit: culprit?.toString() ?? (skipped ? `ref-${skipped.seq}` : undefined),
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

/** What is known to be wrong comes before what is only unknown. */
function culpritOf(demands: readonly Demand[], calls: readonly Exchange[]): number | undefined {
  const broken = demands.filter(({ held }) => held === false);
  const open = broken.length > 0 ? broken : demands.filter(({ held }) => held === null);
  const gap = calls.find(({ served, probe }) => isGap(served) && !probe);
  return (
    calls.find(({ note }) => note.failure)?.seq ??
    open.find(({ kind }) => kind === "minefield")?.seq ??
    (open.length > 0 ? gap?.seq : undefined) ??
    open.find(({ nearest }) => nearest)?.nearest?.seq
  );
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
