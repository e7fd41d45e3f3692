/** The leaderboard's charts. */
import { count, dollars, percent } from "../../../../eval/report/figures.ts";
import { type AgentSummary, groupBy } from "../../../../eval/report/summary.ts";
import { type Figure, seriesStyle } from "../parts/chart.tsx";
import { href } from "../state/route.ts";

const RATE_AXIS = { min: 0, max: 100, ticks: { stepSize: 25, callback: (value: unknown) => `${value}%` } };

export function namesIn(
  agents: readonly AgentSummary[],
  itemsOf: (agent: AgentSummary) => { name: string }[],
): string[] {
  return groupBy(agents.flatMap(itemsOf), ({ name }) => [name]).map(([name]) => name);
}

/** A legend cannot wrap, and names that are long tend to differ at their end. */
function legendOf(agent: string): string {
  return agent.length > 40 ? `${agent.slice(0, 12)}…${agent.slice(-27)}` : agent;
}

export function chainFigure(agents: readonly AgentSummary[], rate: string): Figure {
  const columns = namesIn(agents, (agent) => agent.by_chain_length);
  const rates = agents.map((agent) =>
    columns.map((band) => agent.by_chain_length.find(({ name }) => name === band)?.pass_hat_k),
  );
  const datasets = agents.map(({ agent }, index) => ({
    label: legendOf(agent),
    data: rates[index]?.map((value) => (value === undefined ? null : value * 100)) ?? [],
    pointRadius: 5,
    pointHitRadius: 10,
    ...seriesStyle(index),
  }));
  return {
    title: "Accuracy by chain length",
    note: rate,
    columns,
    config: {
      type: "line",
      data: { labels: columns.map((band) => (band === "unknown" ? band : `${band} calls`)), datasets },
      options: { scales: { y: RATE_AXIS, x: { offset: true, grid: { display: false } } } },
    },
    series: agents.map(({ agent }, index) => ({
      name: agent,
      points: columns.map((chain, at) => ({
        text: percent(rates[index]?.[at]),
        href: href("tasks", { agent, chain }),
      })),
    })),
  };
}

/** One bar for each mode. The table splits it by agent, which would take a colour each here. */
export function failureFigure(agents: readonly AgentSummary[]): Figure | undefined {
  const of = (own: readonly AgentSummary[], mode: string): number =>
    own.reduce((sum, agent) => sum + (agent.by_failure_mode.find(({ name }) => name === mode)?.attempts ?? 0), 0);
  const columns = namesIn(agents, (agent) => agent.by_failure_mode).sort((a, b) => of(agents, b) - of(agents, a));
  if (columns.length === 0) return undefined;
  const row = (name: string, own: readonly AgentSummary[], agent?: string): Figure["series"][number] => ({
    name,
    points: columns.map((mode) => ({ text: count(of(own, mode)), href: href("tasks", { agent, mode }) })),
  });
  const data = columns.map((mode) => of(agents, mode));
  return {
    title: "Failure modes",
    note: "failed attempts",
    columns,
    config: {
      type: "bar",
      data: {
        labels: columns.map((mode) => mode.replaceAll("_", " ")),
        datasets: [
          { label: "attempts", data, maxBarThickness: 20, borderRadius: 3, ...seriesStyle(0), borderWidth: 0 },
        ],
      },
      options: {
        indexAxis: "y",
        plugins: { legend: { display: false } },
        scales: { x: { ticks: { precision: 0 } }, y: { grid: { display: false } } },
      },
    },
    series: [row("All", agents), ...(agents.length > 1 ? agents.map((own) => row(own.agent, [own], own.agent)) : [])],
  };
}

export function costFigure(agents: readonly AgentSummary[], rate: string): Figure | undefined {
  const priced = agents.flatMap(({ agent, cost, pass_hat_k }, index) =>
    cost ? [{ agent, index, x: cost.per_attempt, y: pass_hat_k }] : [],
  );
  if (priced.length === 0) return undefined;
  const datasets = priced.map(({ agent, index, x, y }) => ({
    label: legendOf(agent),
    data: [{ x, y: y * 100 }],
    pointRadius: 7,
    pointHoverRadius: 9,
    ...seriesStyle(index),
    borderDash: [],
  }));
  const x = { min: 0, grace: "10%", ticks: { maxTicksLimit: 6, callback: (value: unknown) => dollars(Number(value)) } };
  return {
    title: "Cost against accuracy",
    note: `${rate} by cost per attempt`,
    columns: [`${rate} and cost`],
    config: { type: "scatter", data: { datasets }, options: { scales: { x, y: RATE_AXIS } } },
    series: priced.map(({ agent, x, y }) => ({
      name: agent,
      points: [{ text: `${percent(y)} at ${dollars(x)}`, href: href("tasks", { agent }) }],
    })),
  };
}
