import type { JSX } from "preact";
import { counted } from "../../../../eval/report/figures.ts";
import { STATUSES } from "../../../../eval/report/metrics.ts";
import type { Overview, Params } from "../../api/api.ts";
import { TELLING } from "../../api/grid.ts";
import { Choice, Search } from "../parts/filters.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Legend, Mark } from "../parts/marks.tsx";
import { Empty } from "../parts/states.tsx";
import { useSession, useTitle } from "../state/hooks.ts";
import { href } from "../state/route.ts";
import { namesIn } from "./figures.ts";

const SOLVED = [
  ["none", "Solved by none"],
  ["all", "Solved by all"],
] as const;

export function TaskGrid({ overview: { agents }, params: given }: { overview: Overview; params: Params }): JSX.Element {
  const params = given.agent && given.agent !== given.against ? given : { ...given, against: undefined };
  const labels = useSession().backend.server ? ["unlabelled", "labelled"] : [];
  useTitle("Tasks");
  const names = agents.length > 1 ? agents.map(({ agent }) => agent) : [];
  const rivals = names.flatMap((name) =>
    params.agent && name !== params.agent ? [[name, `Flipped against ${name}`] as const] : [],
  );
  const attempts = (k = 1): { "--attempts": number } => ({ "--attempts": k });
  return (
    <>
      <div class="toolbar">
        <Search params={params} label="Search tasks" />
        <Choice
          params={params}
          name="agent"
          label="Agent"
          options={names}
          voids={(agent) => (agent && agent !== params.against ? {} : { against: "" })}
        />
        <Choice params={params} name="against" label="Flipped against" options={rivals} />
        <Choice params={params} name="verdict" label="Verdict" options={STATUSES} />
        <Choice params={params} name="category" label="Category" options={namesIn(agents, (own) => own.by_category)} />
        <Choice
          params={params}
          name="mode"
          label="Failure mode"
          options={namesIn(agents, (own) => own.by_failure_mode)}
        />
        <Choice
          params={params}
          name="chain"
          label="Chain length"
          options={namesIn(agents, (own) => own.by_chain_length)}
        />
        <Choice params={params} name="server" label="Server" options={namesIn(agents, (own) => own.by_server)} />
        <Choice params={params} name="solved" label="Solved by" options={SOLVED} />
        <Choice params={params} name="only" label="Attempts" options={["unfaithful", "assumed", ...labels]} />
        {Object.keys(given).length > 0 && <a href={href("tasks")}>Clear</a>}
      </div>
      <LongList
        question="grid"
        params={params}
        rowHeight={52}
        empty={<Empty title="No task matches">Clear a filter, or search for other words.</Empty>}
        caption={({ total, conclusion }) => (
          <>
            <span>
              <strong>{counted(total, "task")}</strong>
              {conclusion && <div class="muted small">{conclusion}</div>}
            </span>
            <Legend />
          </>
        )}
        head={(page) => (
          <>
            <span class="task">Task</span>
            <span class="category wide-only">Category</span>
            {page.agents.map(({ agent, k }) => (
              <span key={agent} class="agent" style={attempts(k)} title={agent}>
                {agent}
              </span>
            ))}
          </>
        )}
        row={({ task, prompt, category, cells }, page) => {
          const link = (column: number, index: number): string =>
            href("attempt", { ...params, of: page.agents[column]?.agent, task, attempt: `${index + 1}` });
          const matching = cells.flatMap((own, column) =>
            own.flatMap(({ status, matches }, index) =>
              matches ? [{ status, column, link: link(column, index) }] : [],
            ),
          );
          // In a comparison, the chosen agent's column is the last, and its failure is the news.
          const [telling] = (params.against ? matching.toSorted((a, b) => b.column - a.column) : matching).toSorted(
            (a, b) => TELLING.indexOf(a.status) - TELLING.indexOf(b.status),
          );
          return (
            <>
              <a class="task" href={telling?.link} data-step>
                <strong>{task}</strong>
                <span class="muted small">{prompt}</span>
              </a>
              <span class="category muted wide-only">{category}</span>
              {cells.map((own, column) => (
                <span key={column} class="agent" style={attempts(page.agents[column]?.k)}>
                  {own.map(({ status, matches }, index) => (
                    <a key={index} href={link(column, index)} class={matches ? "" : "faded"}>
                      <Mark status={status} label={`${page.agents[column]?.agent}, attempt ${index + 1}: ${status}`} />
                    </a>
                  ))}
                </span>
              ))}
            </>
          );
        }}
      />
    </>
  );
}
