import { stringifyJson } from "../../../base/json/json.ts";
import type { TakeLog } from "../../../cassette/records.ts";
import { isAssumed } from "../../../mcp/wire/served.ts";
import { check } from "../../../scoring/check/check.ts";
import type { CheckpointResult } from "../../../scoring/check/verdict.ts";
import { isRequired, type TaskSpec } from "../../../scoring/task/task-spec.ts";
import { rulesOfTake } from "../../../suite/tasks/check-log.ts";
import { ToolClasses } from "../../show/tool-classes.ts";
import type { Judged } from "./outcome.ts";

/**
 * The call that best explains a verdict, as `SEQ`, or as `ref-SEQ` for one of the reference's.
 * Where no call bears on it there is none, since any other would pass for the cause.
 */
export function culpritOf(task: TaskSpec, { log, verdict }: Judged, reference?: Judged): string | undefined {
  const { checkpoints, minefields, extras = [], gaps } = verdict;
  // A failure is explained by what is known to be wrong, and any other verdict by what is open too.
  const isOpen = (held: boolean | null): boolean => (verdict.verdict === "fail" ? held === false : !held);
  const unmet = checkpoints.filter((result) => isRequired(result) && isOpen(result.passed));
  const stray = extras.filter(({ hit }) => isOpen(hit && false));
  const gap = log?.exchanges.find(({ seq, served }) => gaps.includes(seq) && !isAssumed(served));
  const own =
    log?.exchanges.find(({ note }) => note.failure)?.seq ??
    minefields.find(({ hit }) => isOpen(hit === null ? null : !hit))?.seq ??
    (verdict.verdict === "inconclusive" ? gap?.seq : undefined) ??
    unmet.find(({ nearest }) => nearest)?.nearest?.seq ??
    stray.find(({ seq }) => seq)?.seq ??
    (log &&
      writeTo(
        log,
        [...unmet, ...stray].flatMap(({ targets = [] }) => targets),
      )) ??
    unmet.map((result) => log && evidenceIn(log, task, result)).find(Boolean);
  if (own !== undefined) return `${own}`;
  const theirs = unmet
    .map((result) => {
      const met = reference?.verdict.checkpoints.find(({ id }) => id === result.id);
      const { log } = reference ?? {};
      return met?.seq ?? (log && (writeTo(log, met?.targets ?? []) ?? evidenceIn(log, task, result)));
    })
    .find(Boolean);
  return theirs === undefined ? undefined : `ref-${theirs}`;
}

/** The call whose result holds what the final message was to say. */
function evidenceIn(log: TakeLog, task: TaskSpec, { id, answer }: CheckpointResult): number | undefined {
  const checkpoint = task.checkpoints.find(({ checkpoint_id }) => checkpoint_id === id);
  const lacking = task.answer?.filter((_, index) => answer && !answer.facts[index]?.held) ?? [];
  const predicate = checkpoint?.kind === "value_produced" ? checkpoint.predicate : { contains_any: lacking.flat() };
  if (checkpoint?.kind !== "value_produced" && lacking.length === 0) return undefined;
  const inResults = { checkpoint_id: id, kind: "value_produced", scope: "any_tool_result", predicate } as const;
  const question = {
    ...task,
    checkpoints: [inResults],
    minefields: [],
    ordering: [],
    answer: undefined,
    nothing_else: undefined,
  };
  return check(log, question, { rules: rulesOfTake(log.take) }).checkpoints[0]?.seq ?? undefined;
}

/** A change does not say which call made it, so this is the last write that names the file, the row or its table. */
function writeTo({ take, exchanges }: TakeLog, targets: readonly string[]): number | undefined {
  if (targets.length === 0) return undefined;
  const classes = new ToolClasses();
  for (const exchange of exchanges) classes.see(exchange);
  const reads = classes.all(rulesOfTake(take)).filter(({ effect, conditional }) => effect === "read" && !conditional);
  const writes = exchanges
    .filter(
      (call) =>
        call.tool && !call.probe && !reads.some(({ server, tool }) => server === call.server && tool === call.tool),
    )
    .map(({ seq, arguments: given }) => ({ seq, text: stringifyJson(given) }));
  const names = targets.flatMap((target) => {
    const path = target.slice(target.indexOf(":") + 1);
    const [last = "", parent = ""] = path.split("/").reverse();
    return target.startsWith("row:") ? [last, parent] : [path, last];
  });
  const patterns = names.filter(Boolean).map((name) => new RegExp(`(?<!\\w)${name.replace(/[^\w]/g, "\\$&")}(?!\\w)`));
  return patterns.map((pattern) => writes.findLast(({ text }) => pattern.test(text))?.seq).find(Boolean);
}
