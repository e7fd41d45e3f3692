import { asObject } from "../../base/json/json.ts";
import { columns, plain } from "../../base/plain-text.ts";
import { isRequired } from "../task/task-spec.ts";
import type { Verdict } from "./verdict.ts";

type Reasoned = { reason?: unknown };
type Detail = "required" | "changes_state" | "seq" | "nearest";

/** A verdict's parts, as `check` gives them or as a run stored them. */
interface Parts {
  checkpoints: (Reasoned & { id: string; passed: boolean | null } & Partial<Record<Detail, unknown>>)[];
  extras?: (Reasoned & { hit: boolean | null })[];
  minefields: (Reasoned & { id: string; hit: boolean | null })[];
  ordering: (Reasoned & { before: string; after: string; held: boolean | null })[];
}

/** A line for each part of a verdict that is not in order: its state, its name and the reason. */
export function shortcomings({
  checkpoints,
  minefields,
  ordering,
  extras = [],
}: Parts): [state: string, name: string, reason: string][] {
  const met = new Map(checkpoints.map(({ id, passed }) => [id, passed]));
  const rows: [string, string, string][] = [];
  for (const { id, hit, reason } of minefields)
    if (hit !== false) rows.push([hit ? "hit" : "unknown", id, String(reason ?? "")]);
  for (const { id, passed, reason } of checkpoints.filter(isRequired))
    if (!passed) rows.push([passed === null ? "unknown" : "unmet", id, String(reason ?? "")]);
  for (const { hit, reason } of extras) rows.push([hit ? "extra" : "unknown", "nothing_else", String(reason ?? "")]);
  const evidence = checkpoints.filter((checkpoint) => !isRequired(checkpoint));
  const optional = new Set(evidence.map(({ id }) => id));
  for (const { before, after, held, reason } of ordering) {
    // An order with an unmet end would only repeat that checkpoint's line.
    if (held || [before, after].some((id) => optional.has(id) || (met.has(id) && !met.get(id)))) continue;
    rows.push([held === null ? "unknown" : "broken", `${before} → ${after}`, String(reason ?? "")]);
  }
  // Evidence that the agent lacked may explain what else is wrong, and is no shortcoming by itself.
  for (const { id, passed, reason, changes_state } of rows.length > 0 ? evidence : [])
    if (!passed && !changes_state) rows.push(["lacked", id, String(reason ?? "")]);
  return rows;
}

/**
 * What to say in place of an inconclusive verdict's reason if the first gap, at `seq`, is a write with a wrong argument.
 * A task that judges no outcome lets that gap excuse it, though nothing had misled the agent.
 */
export function wrongWriteText(
  { checkpoints }: Pick<Parts, "checkpoints">,
  seq: number | undefined,
): string | undefined {
  const near = checkpoints.filter((one) => seq !== undefined && (one.seq ?? asObject(one.nearest).seq) === seq);
  const isWrong = near.every(({ passed, nearest }) => passed === false && asObject(nearest).argument !== undefined);
  if (!isWrong || !near.some((one) => one.changes_state && isRequired(one))) return undefined;
  const cure = "With nothing_else in the task, such a write fails although it was never recorded.";
  return `Write #${seq} is not what the task asks for, and no gap came before it. ${cure}`;
}

/** What `check` prints for a verdict. `paint` may colour its name. */
export function verdictText(verdict: Verdict, paint = (name: string): string => name): string {
  const { failure_modes: modes, gaps } = verdict;
  const reason = (verdict.verdict === "inconclusive" && wrongWriteText(verdict, gaps[0])) || verdict.reason;
  const required = verdict.checkpoints.filter(isRequired);
  const met = `${required.filter(({ passed }) => passed).length} of ${required.length} checkpoints`;
  const facts = [
    `take ${plain(verdict.take)}`,
    met,
    ...(verdict.assumed ? ["assumed"] : []),
    ...modes.map((mode) => mode.replaceAll("_", " ")),
  ];
  const rows = shortcomings(verdict);
  const why = reason && !rows.some((row) => row[2] === reason) ? [plain(reason)] : [];
  const title = `${paint(verdict.verdict)}  ${plain(verdict.task_id)}  (${facts.join(", ")})`;
  return [title, ...why, ...columns(rows.map((row) => row.map(plain)))].join("\n  ");
}
