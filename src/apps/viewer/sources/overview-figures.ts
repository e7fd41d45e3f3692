import type { BaselineComparison, TaskList } from "../../../eval/report/baseline.ts";
import { conclusionOf } from "../../../eval/report/figures.ts";
import type { LoadedRun } from "../../../eval/report/load-run.ts";
import { type AgentResults, statusesOf } from "../../../eval/report/results.ts";
import { type SummaryOptions, summarize } from "../../../eval/report/summary.ts";
import { type Overview, pageOf, type Regressions } from "../api/api.ts";
import { TELLING } from "../api/grid.ts";

export type OverviewFigures = Omit<Overview, "cassettes" | "suites" | "notices" | "awaited">;

/** The figures of `report`, without the lists that grow with the suite. */
export function overviewFigures(runs: readonly LoadedRun[], options: SummaryOptions): OverviewFigures {
  const results = runs.map((run) => run.results);
  const summary = summarize(results, options);
  return {
    agents: summary.agents,
    comparisons: summary.comparisons.map((comparison) => {
      const { baseline, agent, gained, lost, undecided } = comparison;
      const flipped = gained.length + lost.length + undecided.length;
      return { baseline, agent, conclusion: conclusionOf(comparison), flipped };
    }),
    regressions: summary.baseline?.map((comparison, index) => regressionsOf(comparison, results[index])),
    solvedByNone: summary.solved_by_none.length,
    solvedByAll: summary.solved_by_all.length,
  };
}

function regressionsOf(comparison: BaselineComparison, results: AgentResults | undefined): Regressions {
  const tasks = new Map(results?.tasks.map((task) => [task.id, statusesOf(task)]));
  const list = (name: TaskList): Regressions["lists"][TaskList] => {
    const { total, rows } = pageOf(comparison[name], {});
    const attemptAt = (id: string): number | undefined =>
      TELLING.map((status) => (tasks.get(id)?.indexOf(status) ?? -1) + 1).find(Boolean);
    return { total, rows: rows.map((note) => ({ ...note, attempt: attemptAt(note.task_id) })) };
  };
  const names = ["lost", "errors", "undecided", "not_run", "gained", "new", "known"] as const;
  const lists = Object.fromEntries(names.map((name) => [name, list(name)])) as Regressions["lists"];
  return { agent: comparison.agent, held: comparison.held, lists };
}
