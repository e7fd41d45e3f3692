import type { JSX } from "preact";
import { count, counted } from "../../../../eval/report/figures.ts";
import type { Overview, Params } from "../../api/api.ts";
import { Choice, Search } from "../parts/filters.tsx";
import { LongList } from "../parts/long-list.tsx";
import { DecisionBadge } from "../parts/marks.tsx";
import { Empty } from "../parts/states.tsx";
import { useTitle } from "../state/hooks.ts";
import { href } from "../state/route.ts";
import { TaskReview } from "./task-review.tsx";

export function ReviewPage({ overview: { suites }, params }: { overview: Overview; params: Params }): JSX.Element {
  const { suite = suites[0]?.id, task, q, decision } = params;
  useTitle(task ?? "Review");
  if (task !== undefined) return <TaskReview params={{ ...params, suite }} />;
  const others = suites.length > 1 ? suites.map(({ id, name }) => [id, name] as const) : [];
  return (
    <>
      <div class="title-bar">
        <h1>{suites.find(({ id }) => id === suite)?.name}</h1>
        <span class="muted">Read each task beside its reference. Runs leave out the ones that you reject.</span>
      </div>
      <div class="toolbar">
        <Search params={params} label="Search tasks" />
        <Choice params={params} name="decision" label="Decision" options={["undecided", "accepted", "rejected"]} />
        <Choice params={params} name="suite" label="Suite" options={others} />
      </div>
      <LongList
        question="reviews"
        params={{ suite, q, decision }}
        rowHeight={52}
        empty={
          <Empty title="No task to show">"reprise distill --suite" and "reprise generate" add tasks to a suite.</Empty>
        }
        caption={({ total, accepted, rejected }) => (
          <span>
            <strong>{counted(total, "task")}</strong> · {count(accepted)} accepted · {count(rejected)} rejected
          </span>
        )}
        row={(row) => (
          <>
            <a class="task" href={href("review", { suite, q, decision, task: row.task })} data-step>
              <strong>{row.task}</strong>
              <span class="muted small">{row.prompt}</span>
            </a>
            <DecisionBadge decision={row.decision} />
          </>
        )}
      />
    </>
  );
}
