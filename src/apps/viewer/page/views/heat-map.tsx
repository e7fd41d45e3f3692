import type { JSX } from "preact";
import { counted, interval, percent } from "../../../../eval/report/figures.ts";
import type { AgentSummary, Group } from "../../../../eval/report/summary.ts";
import { Card } from "../parts/states.tsx";
import { href } from "../state/route.ts";
import { namesIn } from "./figures.ts";

export function HeatMap(props: { agents: AgentSummary[]; rate: string; by: "category" | "server" }): JSX.Element {
  const { agents, rate, by } = props;
  const groupsOf = (agent: AgentSummary): Group[] => agent[`by_${by}`];
  return (
    <Card title={`By ${by}`} note={rate}>
      <div class="scrolls">
        <table class="heat">
          <thead>
            <tr>
              <td />
              {agents.map(({ agent }) => (
                <th key={agent} title={agent}>
                  {agent}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {namesIn(agents, groupsOf).map((name) => (
              <tr key={name}>
                <th title={name}>{name}</th>
                {agents.map((own) => {
                  const group = groupsOf(own).find((other) => other.name === name);
                  return (
                    <td key={own.agent}>
                      {group && (
                        <a
                          href={href("tasks", { agent: own.agent, [by]: name })}
                          title={`${counted(group.tasks, "task")}; 95% interval ${interval(group.pass_hat_k_ci)}`}
                          style={{ "--heat": `${group.pass_hat_k * 100}%` }}
                        >
                          {percent(group.pass_hat_k).replace(".0%", "%")}
                        </a>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
