import type { JSX } from "preact";
import { count, counted, dollars, interval, percent, sharedK } from "../../../../eval/report/figures.ts";
import { judgedTable } from "../../../../eval/report/judged-table.ts";
import { STATUSES } from "../../../../eval/report/metrics.ts";
import { type AgentSummary, ranked } from "../../../../eval/report/summary.ts";
import type { Overview } from "../../api/api.ts";
import { ChartCard } from "../parts/chart.tsx";
import { Legend, Mark } from "../parts/marks.tsx";
import { Card, Empty, Notices } from "../parts/states.tsx";
import { useTitle } from "../state/hooks.ts";
import { href } from "../state/route.ts";
import { chainFigure, costFigure, failureFigure } from "./figures.ts";
import { HeatMap } from "./heat-map.tsx";
import { RegressionsCard } from "./regressions.tsx";

export function Leaderboard({ overview }: { overview: Overview }): JSX.Element {
  useTitle("Leaderboard");
  const agents = ranked(overview.agents);
  const rate = `pass^${sharedK(agents)}`;
  if (agents.every(({ tasks, k, verdicts }) => verdicts.missing === tasks * k)) {
    const planned = agents.reduce((sum, { verdicts }) => sum + verdicts.missing, 0);
    return (
      <Empty title="No attempt has finished yet">
        {planned > 0 && `${counted(planned, "attempt")} planned. `}While "reprise run" is going, "reprise view" shows
        results as they arrive. If the run has stopped, the same command carries it on.
      </Empty>
    );
  }
  const figures = [chainFigure(agents, rate), failureFigure(agents), costFigure(agents, rate)];
  const [header = [], ...judged] = judgedTable(agents);
  return (
    <>
      <Notices notices={agents.flatMap(({ agent, notices }) => notices.map((notice) => `${agent}: ${notice}`))} />
      {overview.regressions?.map((own) => (
        <RegressionsCard key={own.agent} regressions={own} />
      ))}
      <Card title="Leaderboard" note={`${rate} is the share of tasks passed in every attempt`}>
        <Standings agents={agents} rate={rate} />
        <p class="muted small key">
          <span>
            <i class="swatch solid" /> {rate}
          </span>
          <span>
            <i class="swatch whisker" /> 95% interval
          </span>
          <span>
            <i class="swatch hatched" /> upper bound, if inconclusive, error and missing attempts had passed
          </span>
          <span class="spacer" />
          <Legend />
        </p>
      </Card>
      <Card title="Findings">
        <ul class="findings">
          {overview.comparisons.map(({ baseline, agent, conclusion, flipped }) => (
            <li key={agent}>
              <div>
                <strong>{agent}</strong> against <strong>{baseline}</strong>
                <div class="muted">{conclusion}</div>
              </div>
              {flipped > 0 && <a href={href("tasks", { agent, against: baseline })}>{count(flipped)} flipped</a>}
            </li>
          ))}
          <li>
            <div>
              <a href={href("tasks", { solved: "none" })}>{counted(overview.solvedByNone, "task")}</a> solved by no
              agent, and <a href={href("tasks", { solved: "all" })}>{counted(overview.solvedByAll, "task")}</a> by every
              agent.
            </div>
          </li>
        </ul>
      </Card>
      <div class="charts">{figures.map((figure) => figure && <ChartCard key={figure.title} figure={figure} />)}</div>
      <div class="charts maps">
        <HeatMap agents={agents} rate={rate} by="category" />
        <HeatMap agents={agents} rate={rate} by="server" />
      </div>
      {judged.length > 0 && (
        <Card title="A model's judgments" note="apart from the rates above">
          <div class="scrolls">
            <table>
              <thead>
                <tr>
                  {header.map((title) => (
                    <th key={title}>{title}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {judged.map(([agent, ...cells], row) => (
                  <tr key={row}>
                    <th>
                      <a href={href("tasks", { agent })}>{agent}</a>
                    </th>
                    {cells.map((cell, index) => (
                      <td key={index}>{cell}</td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </Card>
      )}
    </>
  );
}

function Standings({ agents, rate }: { agents: AgentSummary[]; rate: string }): JSX.Element {
  const seen = STATUSES.filter((verdict) => agents.some(({ verdicts }) => verdicts[verdict] > 0));
  const digits = count(Math.max(...agents.map(({ tasks, k }) => tasks * k))).length;
  const priced = agents.some(({ cost }) => cost);
  const columns: [title: string, text: (agent: AgentSummary) => string][] = [
    ["pass@1", (agent) => `${percent(agent.pass_at_1)} ±${(agent.pass_at_1_std * 100).toFixed(1)}`],
    [rate.replace("^", "@"), (agent) => percent(agent.pass_at_k)],
    ["Score", (agent) => percent(agent.mean_score)],
    ["Faithful", (agent) => percent(agent.faithful)],
  ];
  // With one attempt at each task, pass@k is pass@1.
  if (agents.every(({ k }) => k === 1)) columns.splice(1, 1);
  if (priced) columns.push(["Cost", (agent) => dollars(agent.cost?.total)]);
  return (
    <div class="scrolls">
      <table class="standings">
        <thead>
          <tr>
            <th>Agent</th>
            <th class="rate">{rate}</th>
            {columns.map(([title], index) => (
              <th key={index}>{title}</th>
            ))}
            <th class="counts">Attempts</th>
          </tr>
        </thead>
        <tbody>
          {agents.map((own) => {
            const all = href("tasks", { agent: own.agent });
            return (
              <tr key={own.agent}>
                <th>
                  <a href={all} data-step title={own.agent}>
                    {own.agent}
                  </a>
                  <div class="muted small">
                    {counted(own.tasks, "task")} × {own.k}
                    {own.reruns > 0 && `, ${counted(own.reruns, "rerun")}`}
                    {own.tokens && `, ${counted(own.tokens.input + own.tokens.output, "token")}`}
                  </div>
                  {own.assumed.pass + own.assumed.fail > 0 && (
                    <a class="small" href={href("tasks", { agent: own.agent, only: "assumed" })}>
                      {counted(own.assumed.pass + own.assumed.fail + own.assumed.inconclusive, "assumed verdict")}
                    </a>
                  )}
                </th>
                <td class="rate">
                  <RateBar agent={own} link={all} />
                </td>
                {columns.map(([title, text], index) => (
                  <td key={index} data-title={title}>
                    <a href={all} tabIndex={-1}>
                      {text(own)}
                    </a>
                  </td>
                ))}
                <td class="counts" style={{ "--digits": digits }}>
                  {seen.map((verdict) => (
                    <a
                      class={own.verdicts[verdict] === 0 ? "faded" : ""}
                      key={verdict}
                      href={href("tasks", { agent: own.agent, verdict })}
                    >
                      <Mark status={verdict} /> {count(own.verdicts[verdict])}
                    </a>
                  ))}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function RateBar({ agent, link }: { agent: AgentSummary; link: string }): JSX.Element {
  const { pass_hat_k: rate, pass_hat_k_ci: range, pass_hat_k_upper: upper } = agent;
  const span = (from: number, to: number): { left: string; width: string } => ({
    left: `${from * 100}%`,
    width: `${(to - from) * 100}%`,
  });
  return (
    <a class="rate-bar" href={link} tabIndex={-1}>
      <strong>{percent(rate)}</strong>
      <span class="track">
        <i class="solid" style={span(0, rate)} />
        <i class="hatched" style={span(rate, upper)} />
        <i class="whisker" style={span(...range)} />
      </span>
      <span class="muted small">
        {interval(range)}, upper bound {percent(upper)}
      </span>
    </a>
  );
}
