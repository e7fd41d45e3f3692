/** The parts of a report that name tasks and say why they are not solved. */
import type { BaselineComparison, TaskList, TaskNote } from "./baseline.ts";
import { count, counted } from "./figures.ts";
import { type AgentResults, whyUnsolved } from "./results.ts";

export interface Section {
  title: string;
  /** The first row is the header. */
  table?: string[][];
  lines?: string[];
}

const MAX_LISTED = 12;
const MAX_REGRESSIONS = 50;

/** The lists that turn the gate red, worst first, with what a report calls a task in each. */
export const REGRESSIONS: readonly [list: TaskList, label: string][] = [
  ["lost", "Regressed"],
  ["errors", "Error"],
  ["undecided", "Now undecided"],
  ["not_run", "Not run"],
];

export function baselineSection(comparison: BaselineComparison): Section {
  const { agent, lost, errors, undecided, not_run, known, gained, held } = comparison;
  const findings = [
    lost.length > 0 && `${counted(lost.length, "task")} regressed`,
    errors.length > 0 && `${counted(errors.length, "task")} with an error`,
    undecided.length > 0 && `${counted(undecided.length, "task")} now undecided`,
    not_run.length > 0 && `${counted(not_run.length, "task")} not run`,
  ].filter(Boolean);
  const ids = (notes: TaskNote[]): string[] => notes.map(({ task_id }) => task_id);
  const added = comparison.new.map(({ task_id, reason }) => `${task_id} (${reason ? "not solved" : "solved"})`);
  const regressions = REGRESSIONS.flatMap(([list, label]) =>
    comparison[list].map(({ task_id, reason }) => `${label}: ${task_id}: ${reason}`),
  );
  return {
    title: `${agent} against the baseline: ${findings.join(", ") || "no regression"}`,
    lines: [
      ...firstOf(regressions, MAX_REGRESSIONS, "JSON"),
      `Still solved: ${counted(held, "task")}.`,
      ...listed("Not solved in the baseline either, so they decide nothing", ids(known)),
      ...listed("New, so they decide nothing", added),
      ...listed("Newly solved, and guarded once you save the baseline again", ids(gained)),
    ],
  };
}

/** Leaves out the tasks whose reasons the comparison with the baseline has given. */
export function unsolvedSection({ tasks }: AgentResults, comparison?: BaselineComparison): Section {
  const given = new Set(REGRESSIONS.flatMap(([list]) => comparison?.[list] ?? []).map(({ task_id }) => task_id));
  const lines = tasks.flatMap((task) => {
    const reason = given.has(task.id) ? undefined : whyUnsolved(task);
    return reason ? `${task.id}: ${reason}` : [];
  });
  return {
    title: `Why ${given.size > 0 ? "other " : ""}tasks were not solved`,
    lines: firstOf(lines, MAX_LISTED, "CSV"),
  };
}

export function listed(label: string, ids: readonly string[]): string[] {
  const more = ids.length > MAX_LISTED ? `, and ${count(ids.length - MAX_LISTED)} more in the JSON report` : "";
  return ids.length === 0
    ? []
    : [`${label} (${counted(ids.length, "task")}): ${ids.slice(0, MAX_LISTED).join(", ")}${more}`];
}

function firstOf(lines: string[], most: number, format: string): string[] {
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most), `And ${count(lines.length - most)} more, in the ${format} report.`];
}
