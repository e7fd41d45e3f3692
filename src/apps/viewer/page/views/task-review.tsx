import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Decision } from "../../../../suite/reviews.ts";
import type { Params, ReviewView } from "../../api/api.ts";
import { Decider } from "../parts/decider.tsx";
import { DecisionBadge } from "../parts/marks.tsx";
import { Pager } from "../parts/pager.tsx";
import { Card, Loaded } from "../parts/states.tsx";
import { TraceView } from "../parts/trace.tsx";
import { useAnswer, useSession } from "../state/hooks.ts";
import { currentRoute, go, href } from "../state/route.ts";

/** A decision that can be undone, while the page stays on its task or on the one that it led to. */
interface Made {
  task: string;
  decision: Decision;
  earlier: Decision | undefined;
  next: string | undefined;
}

export function TaskReview({ params }: { params: Params }): JSX.Element {
  const { task, call: _call, ...filters } = params;
  const asked = useAnswer("review", { ...filters, task });
  const link = (other: string | undefined): string | undefined => other && href("review", { ...filters, task: other });
  const { decide, undo, last } = useDecisions(filters, task);
  return (
    <Loaded asked={asked}>
      {(view) => (
        <>
          <div class="title-bar" aria-busy={asked.stale}>
            <a href={href("review", filters)}>Review</a>
            <span class="muted">/</span>
            <h1>{view.trace.task}</h1>
            <DecisionBadge decision={view.decision} />
            <span class="spacer" />
            {view.writable ? (
              <Decider
                options={[
                  { value: "accepted", text: "Accept", key: "a" },
                  { value: "rejected", text: "Reject", key: "x" },
                ]}
                chosen={view.decision}
                choose={(decision) => decide(view, decision)}
                undo={() => undo(view)}
              />
            ) : (
              <span class="muted">To review a pack or the starter suite, view a copy from "reprise unpack".</span>
            )}
            <Pager previous={link(view.previous)} next={link(view.next)} />
          </div>
          {last && (
            <p class="undo" aria-live="polite">
              <strong>{last.task}</strong> is {last.decision}.
              <button type="button" class="inline" onClick={({ detail }) => detail <= 1 && undo(view)}>
                Undo <kbd>u</kbd>
              </button>
            </p>
          )}
          {view.verdict === "fail" && (
            <section class="cause fail" aria-label="Cause">
              <strong>Its own reference fails this task</strong>
            </section>
          )}

          <TraceView trace={view.trace} params={params} actor="The reference" lead={<Demands lines={view.demands} />}>
            <Card title="TaskSpec">
              <pre class="block">{view.yaml}</pre>
            </Card>
          </TraceView>
        </>
      )}
    </Loaded>
  );
}

function Demands({ lines }: { lines: string[] }): JSX.Element {
  return (
    <Card title="This task demands">
      <ul class="plain-words">
        {lines.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
    </Card>
  );
}

interface Decisions {
  decide(view: ReviewView, decision?: Decision): Promise<void>;
  undo(view: ReviewView): Promise<void>;
  /** What `undo` would take back. Without one, it takes back the decision of the task in view. */
  last: Made | undefined;
}

/** A decision moves on to the next task, so that a suite is reviewed with one key each. Undoing it moves back. */
function useDecisions(filters: Params, inView: string | undefined): Decisions {
  const { act } = useSession();
  // Keys can come before the page is drawn again, so they read this and the address, not what was drawn.
  const made = useRef<Made[]>([]);
  const [, redraw] = useState({});
  const present = (): string | undefined => currentRoute().params.task;
  const lastAt = (task: string | undefined): Made | undefined => {
    const last = made.current.at(-1);
    return last && (last.task === task || last.next === task) ? last : undefined;
  };
  const save = (task: string, decision?: Decision): Promise<boolean> =>
    act("decide", { suite: filters.suite, task, decision });
  const decide: Decisions["decide"] = async ({ trace: { task }, decision: earlier, next }, decision) => {
    if (task !== present()) return;
    const entry = decision && { task, decision, earlier, next };
    made.current = entry ? [...(lastAt(task) ? made.current : []), entry] : [];
    if (!(await save(task, decision))) made.current = [];
    else if (next && entry === made.current.at(-1) && entry && task === present())
      go(href("review", { ...filters, task: next }));
    redraw({});
  };
  const undo: Decisions["undo"] = async (view) => {
    const last = lastAt(present());
    if (!last) return decide(view);
    made.current = made.current.slice(0, -1);
    go(href("review", { ...filters, task: last.task }));
    await save(last.task, last.earlier);
  };
  return { decide, undo, last: lastAt(inView) };
}
