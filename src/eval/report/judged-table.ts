import { count, percent, UNKNOWN } from "./figures.ts";
import type { AgentSummary } from "./summary.ts";

/** A row for each agent and judge. */
export function judgedTable(agents: readonly AgentSummary[]): string[][] {
  const rows = agents.flatMap(({ agent, judged }) =>
    judged.map(({ model, attempts, second_opinions: { asked, met }, ...figures }) => [
      agent,
      model,
      count(attempts),
      ...[figures.mean_coverage, figures.pass_rate, figures.acc, figures.sr_0_8, figures.exec_acc].map(percent),
      asked === 0 ? UNKNOWN : `${count(met)} of ${count(asked)}`,
      Object.entries(figures.failure_modes).sort((a, b) => b[1] - a[1])[0]?.[0] ?? UNKNOWN,
    ]),
  );
  const header = [
    "agent",
    "judge",
    "attempts",
    "claim coverage",
    "claims passed",
    "Acc",
    "SR-0.8",
    "Exec-Acc",
    "unmet, yet judged met",
    "commonest cause",
  ];
  return [header, ...rows].map((row) => row.filter((_, index) => rows.some((other) => other[index] !== UNKNOWN)));
}
