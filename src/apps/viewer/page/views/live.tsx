import type { JSX } from "preact";
import { count } from "../../../../eval/report/figures.ts";
import type { AgentSummary } from "../../../../eval/report/summary.ts";
import type { Overview } from "../../api/api.ts";
import { Mark } from "../parts/marks.tsx";
import { Card, Loaded } from "../parts/states.tsx";
import { useAnswer, useTitle } from "../state/hooks.ts";
import { href } from "../state/route.ts";
import { CallLine } from "./cassette.tsx";

export function LivePage({ overview: { agents } }: { overview: Overview }): JSX.Element {
  useTitle("Live");
  return (
    <Loaded asked={useAnswer("live", {})}>
      {({ running, calls, verdicts }) => (
        <>
          {agents.length > 0 && (
            <Card title="Progress">
              {agents.map((own) => (
                <Progress key={own.agent} summary={own} isRunning={running.includes(own.agent)} />
              ))}
            </Card>
          )}
          <div class={agents.length > 0 ? "split" : "split alone"}>
            <Card title="Calls" note="newest first">
              {calls.length === 0 && <p class="muted">Calls appear here as a recording or a run makes them.</p>}
              {calls.map((call) => (
                <a
                  key={`${call.cassette} ${call.id}`}
                  class="call"
                  href={href("cassette", {
                    cassette: call.cassette,
                    tab: "calls",
                    take: call.take,
                    call: `${call.id}`,
                  })}
                  data-step
                >
                  <CallLine call={call} withTake />
                </a>
              ))}
            </Card>
            {agents.length > 0 && (
              <Card title="Verdicts" note="newest first">
                {verdicts.length === 0 && <p class="muted">Verdicts appear here as attempts end.</p>}
                {verdicts.map(({ status, ...place }) => (
                  <a key={href("attempt", place)} class="call" href={href("attempt", place)} data-step>
                    <Mark status={status} />
                    <span class="grow">{place.task}</span>
                    <span class="muted small whose">
                      {place.of}, attempt {place.attempt}
                    </span>
                  </a>
                ))}
              </Card>
            )}
          </div>
        </>
      )}
    </Loaded>
  );
}

function Progress({ summary, isRunning }: { summary: AgentSummary; isRunning: boolean }): JSX.Element {
  const planned = summary.tasks * summary.k;
  const done = planned - summary.verdicts.missing;
  const [state, tone] = isRunning ? ["running", "pass"] : done < planned ? ["stopped", "error"] : ["finished", "plain"];
  return (
    <div class="progress">
      <span>{summary.agent}</span>
      <progress max={planned} value={done} aria-label={summary.agent} />
      <span class="muted">
        {count(done)} of {count(planned)} <span class={`badge ${tone}`}>{state}</span>
      </span>
      {state === "stopped" && (
        <p class="muted small">Nothing is running it. The same "reprise run" command carries it on.</p>
      )}
    </div>
  );
}
