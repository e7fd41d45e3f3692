import type { JSX } from "preact";
import { count } from "../../../../eval/report/figures.ts";
import type { News, Overview } from "../../api/api.ts";
import { Mark } from "../parts/marks.tsx";
import { Card } from "../parts/states.tsx";
import { useTitle } from "../state/hooks.ts";
import { href } from "../state/route.ts";
import { CallLine } from "./cassette.tsx";

export function LivePage({ overview: { agents }, news }: { overview: Overview; news: News }): JSX.Element {
  useTitle("Live");
  return (
    <>
      {agents.length > 0 && (
        <Card title="Progress">
          {agents.map(({ agent, tasks, k, verdicts: { missing } }) => (
            <label key={agent} class="progress">
              <span>{agent}</span>
              <progress max={tasks * k} value={tasks * k - missing} />
              <span class="muted">
                {count(tasks * k - missing)} of {count(tasks * k)}
              </span>
            </label>
          ))}
        </Card>
      )}
      <div class={agents.length > 0 ? "split" : "split alone"}>
        <Card title="Calls" note="newest first">
          {news.calls.length === 0 && <p class="muted">Calls appear here as a recording or a run makes them.</p>}
          {news.calls.map((call) => (
            <a
              key={`${call.cassette} ${call.id}`}
              class="call"
              href={href("cassette", { cassette: call.cassette, tab: "calls", take: call.take, call: `${call.id}` })}
              data-step
            >
              <CallLine call={call} withTake />
            </a>
          ))}
        </Card>
        {agents.length > 0 && (
          <Card title="Verdicts" note="newest first">
            {news.verdicts.length === 0 && <p class="muted">Verdicts appear here as attempts end.</p>}
            {news.verdicts.map(({ status, ...place }, index) => (
              <a key={news.verdicts.length - index} class="call" href={href("attempt", place)} data-step>
                <Mark status={status} />
                <span class="grow">{place.task}</span>
                <span class="muted small">
                  {place.of}, attempt {place.attempt}
                </span>
              </a>
            ))}
          </Card>
        )}
      </div>
    </>
  );
}
