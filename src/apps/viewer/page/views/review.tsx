import type { JSX } from "preact";
import { count, counted } from "../../../../eval/report/figures.ts";
import type { Decision } from "../../../../suite/reviews.ts";
import type { Overview, Params, ReviewView } from "../../api/api.ts";
import { Decider } from "../parts/decider.tsx";
import { Choice, Search } from "../parts/filters.tsx";
import { LongList } from "../parts/long-list.tsx";
import { Pager } from "../parts/pager.tsx";
import { Card, Empty, Loaded } from "../parts/states.tsx";
import { TraceView } from "../parts/trace.tsx";
import { useAnswer, useSession, useTitle } from "../state/hooks.ts";
import { go, href } from "../state/route.ts";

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
            <a class="task" href={href("review", { suite, task: row.task })} data-step>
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

function DecisionBadge({ decision }: { decision: Decision | undefined }): JSX.Element {
  if (!decision) return <span class="badge missing">undecided</span>;
  return <span class={`badge ${decision === "accepted" ? "pass" : "fail"}`}>{decision}</span>;
}

function TaskReview({ params }: { params: Params }): JSX.Element {
  const { suite, task } = params;
  const asked = useAnswer("review", { suite, task });
  const link = (other: string | undefined): string | undefined => other && href("review", { suite, task: other });
  return (
    <Loaded asked={asked}>
      {(view) => (
        <>
          <div class="title-bar" aria-busy={asked.stale}>
            <a href={href("review", { suite })}>Review</a>
            <span class="muted">/</span>
            <h1>{view.trace.task}</h1>
            <DecisionBadge decision={view.decision} />
            <span class="spacer" />
            {view.writable ? (
              <Decisions view={view} suite={suite} next={link(view.next)} />
            ) : (
              <span class="muted">To review a pack or the starter suite, view an unpacked copy.</span>
            )}
            <Pager previous={link(view.previous)} next={link(view.next)} />
          </div>
          {view.verdict === "fail" && (
            <section class="cause fail" aria-label="Cause">
              <strong>Its own reference fails this task</strong>
            </section>
          )}
          <TraceView trace={view.trace} params={params} actor="The reference">
            <Card title="TaskSpec">
              <pre class="block">{view.yaml}</pre>
            </Card>
          </TraceView>
        </>
      )}
    </Loaded>
  );
}

/** A decision moves on to the next task, so that a suite is reviewed with one key each. */
function Decisions({ view, suite, next }: { view: ReviewView; suite?: string; next?: string }): JSX.Element {
  const { act } = useSession();
  const decide = async (decision?: Decision): Promise<void> => {
    if ((await act("decide", { suite, task: view.trace.task, decision })) && decision && next) go(next);
  };
  return (
    <Decider
      options={[
        { value: "accepted", text: "Accept", key: "a" },
        { value: "rejected", text: "Reject", key: "x" },
      ]}
      chosen={view.decision}
      choose={decide}
    />
  );
}
