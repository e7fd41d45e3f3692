import { stringify } from "csv-stringify/sync";
import { plain } from "../../../base/plain-text.ts";
import type { AgentResults, AttemptResult, TaskResults } from "../results.ts";

import { round } from "../statistics.ts";

type Cell = string | number | boolean | undefined;
type Column = (attempt: AttemptResult, task: TaskResults, number: number, agent: string) => Cell;

const COLUMNS: Record<string, Column> = {
  agent: (_attempt, _task, _number, agent) => agent,
  task_id: (_, task) => task.id,
  attempt: (_attempt, _task, number) => number,
  verdict: (attempt) => attempt.status,
  score: ({ score }) => score && round(score),
  state_score: (attempt) => attempt.stateScore,
  category: (_, task) => task.category,
  chain_length: (_, task) => task.chainLength,
  servers: (_, task) => task.servers.join(" "),
  failure_modes: (attempt) => attempt.failureModes?.join(" "),
  calls: (attempt) => attempt.calls,
  faithful_calls: (attempt) => attempt.faithfulCalls,
  reruns: (attempt) => attempt.reruns,
  input_tokens: (attempt) => attempt.inputTokens,
  output_tokens: (attempt) => attempt.outputTokens,
  cost: (attempt) => attempt.cost,
  seconds: (attempt) => attempt.seconds,
  judged: (attempt) => attempt.judged ?? false,
  claim_coverage: (attempt) => attempt.judgments?.at(-1)?.coverage,
  reason: (attempt) => attempt.reason,
  assumed: (attempt) => attempt.assumed ?? false,
  ended: ({ status, ended }) => (status === "missing" ? undefined : (ended ?? "finished")),
};

/** A row for each attempt, missing ones included. */
export function asCsv(agents: readonly AgentResults[]): string {
  const columns = Object.values(COLUMNS);
  const rows = agents.flatMap(({ agent, tasks }) =>
    tasks.flatMap((task) =>
      task.attempts.map((attempt, index) => columns.map((column) => column(attempt, task, index + 1, agent))),
    ),
  );
  return stringify([Object.keys(COLUMNS), ...rows], {
    quoted_match: /[;\t\r]/,
    cast: { boolean: String, string: inert },
  });
}

/**
 * A spreadsheet runs a cell that starts with one of these signs, even after spaces or in full width. Where the list
 * separator is a semicolon or a tab, it also starts a new cell in the middle of ours. Control codes are spelled out,
 * since a terminal would obey them.
 */
function inert(text: string): string {
  return text.replace(/[^\t\n]+/g, plain).replace(/(^|[;\t\r\n])(?=[\s"]{0,64}[=+\-@＝＋－＠]|\s{65})/g, "$1'");
}
