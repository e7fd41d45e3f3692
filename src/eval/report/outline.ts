/** The report as headings, tables and sentences, which text and Markdown each lay out in their own way. */
import type { Comparison } from "./compare.ts";
import { conclusionOf, count, dollars, interval, percent, sharedK, UNKNOWN } from "./figures.ts";
import { judgedTable } from "./judged-table.ts";
import { STATUSES } from "./metrics.ts";
import type { AgentResults } from "./results.ts";
import { type AgentSummary, type Group, groupBy, ranked, type Summary } from "./summary.ts";
import { baselineSection, listed, type Section, unsolvedSection } from "./task-sections.ts";

type Column = [header: string, cell: (agent: AgentSummary) => string];

/** With the `results` of a single agent, it also says why each task was not solved. */
export function outline(summary: Summary, results: readonly AgentResults[] = []): Section[] {
  const agents = ranked(summary.agents);
  const k = sharedK(agents);
  const table = (...columns: Column[]): string[][] => {
    const shown = columns.filter(([, cell]) => agents.some((agent) => cell(agent) !== UNKNOWN));
    return [
      ["agent", ...shown.map(([header]) => header)],
      ...agents.map((agent) => [agent.agent, ...shown.map(([, cell]) => cell(agent))]),
    ];
  };
  const rate = (name: "pass_hat_k" | "pass_at_k" | "pass_at_1", header: string): Column[] => [
    [header, (agent) => percent(agent[name])],
    ["95% interval", (agent) => interval(agent[`${name}_ci`])],
    ["upper bound", (agent) => percent(agent[`${name}_upper`])],
  ];
  const breakdown = (name: string, groupsOf: (agent: AgentSummary) => Group[]): Section => ({
    title: `pass^${k} by ${name}`,
    table: pivot(name, agents, groupsOf, (group) =>
      group ? `${percent(group.pass_hat_k)} of ${count(group.tasks)}` : UNKNOWN,
    ),
  });
  const sections: Section[] = [
    ...(summary.baseline ?? []).map(baselineSection),
    ...(results.length === 1 ? results : []).map((only) => unsolvedSection(only, summary.baseline?.[0])),
    { title: "Notices", lines: agents.flatMap(({ agent, notices }) => notices.map((text) => `${agent}: ${text}`)) },
    {
      title: "Leaderboard",
      table: table(
        ["tasks", (agent) => count(agent.tasks)],
        ["k", (agent) => `${agent.k}`],
        ...rate("pass_hat_k", `pass^${k}`),
      ),
      lines: ["An upper bound also counts inconclusive, error and missing attempts as passed."],
    },
    {
      title: "Other rates",
      table: table(
        ...rate("pass_at_1", "pass@1").toSpliced(1, 0, ["deviation", (agent) => percent(agent.pass_at_1_std)]),
        ...(k === "1" ? [] : rate("pass_at_k", `pass@${k}`)),
      ),
    },
    {
      title: "Attempts",
      table: table(
        ...STATUSES.map((status): Column => [status, (agent) => count(agent.verdicts[status])]),
        ["assumed", ({ assumed }) => assumedCell(assumed)],
        ["reruns", (agent) => count(agent.reruns)],
        ["faithful answers", (agent) => percent(agent.faithful)],
      ),
    },
    {
      title: "Scores and cost",
      table: table(
        ["mean score", (agent) => percent(agent.mean_score)],
        ["SR-0.8", (agent) => percent(agent.sr_0_8)],
        ["state-changing", (agent) => percent(agent.state_score)],
        ["tokens in", ({ tokens }) => (tokens ? count(tokens.input) : UNKNOWN)],
        ["tokens out", ({ tokens }) => (tokens ? count(tokens.output) : UNKNOWN)],
        ["cost", ({ cost }) => dollars(cost?.total)],
        ["per attempt", ({ cost }) => dollars(cost?.per_attempt)],
      ),
    },
    { title: "A model's judgments", table: judgedTable(agents) },
    ...summary.comparisons.map(comparisonSection),
    breakdown("category", (agent) => agent.by_category),
    breakdown("chain length", (agent) => agent.by_chain_length),
    breakdown("server", (agent) => agent.by_server),
    {
      title: "Failed attempts by failure mode",
      table: pivot(
        "failure mode",
        agents,
        (agent) => agent.by_failure_mode,
        (mode) => count(mode?.attempts ?? 0),
      ),
    },
    {
      title: "Tasks",
      lines: [
        ...listed(agents.length === 1 ? "Not solved" : "Solved by no agent", summary.solved_by_none),
        ...listed(agents.length === 1 ? "Solved" : "Solved by every agent", summary.solved_by_all),
      ],
    },
  ];
  return sections.filter(({ table, lines }) => lines?.length || table?.[1]?.[1] !== undefined);
}

function assumedCell(assumed: AgentSummary["assumed"]): string {
  const counts = Object.entries(assumed).flatMap(([verdict, found]) => (found > 0 ? `${count(found)} ${verdict}` : []));
  return counts.join(", ") || UNKNOWN;
}

function comparisonSection(comparison: Comparison): Section {
  return {
    title: `${comparison.agent} against ${comparison.baseline}`,
    lines: [
      conclusionOf(comparison),
      ...listed("Gained", comparison.gained),
      ...listed("Lost", comparison.lost),
      ...listed("Flipped without a failure, and left out of the test", comparison.undecided),
    ],
  };
}

function pivot<Item extends { name: string }>(
  corner: string,
  agents: readonly AgentSummary[],
  itemsOf: (agent: AgentSummary) => Item[],
  cell: (item: Item | undefined) => string,
): string[][] {
  const names = groupBy(agents.flatMap(itemsOf), ({ name }) => [name]).map(([name]) => name);
  return [
    [corner, ...agents.map(({ agent }) => agent)],
    ...names.map((name) => [name, ...agents.map((agent) => cell(itemsOf(agent).find((item) => item.name === name)))]),
  ];
}
