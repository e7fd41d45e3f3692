import type { JSX } from "preact";
import { counted, dollars, percent } from "../../../../eval/report/figures.ts";
import type { Judgment } from "../../../../eval/run/judgment.ts";
import type { AttemptView, Blame, Params } from "../../api/api.ts";
import { Decider } from "../parts/decider.tsx";
import { Mark, StatusBadge } from "../parts/marks.tsx";
import { Servers } from "../parts/outcome.tsx";
import { Pager } from "../parts/pager.tsx";
import { Card, Empty, Loaded, Notices } from "../parts/states.tsx";
import { TraceView } from "../parts/trace.tsx";
import { useAnswer, useSession, useTitle } from "../state/hooks.ts";
import { href } from "../state/route.ts";

const CAUSES: Record<Blame, string> = {
  agent: "Cause: the agent",
  "wrong-write": "Cause: probably the agent",
  task: "Cause: probably the task",
  cassette: "Cause: a gap in the cassette",
  "set-up": "Cause: the set-up",
};

export function AttemptPage({ params }: { params: Params }): JSX.Element {
  const { of, task, attempt, call: _call, ...filters } = params;
  useTitle(`${task}, attempt ${attempt}`);
  const asked = useAnswer("attempt", { of, task, attempt });
  const around = useAnswer("neighbours", { ...filters, of, task, attempt });
  const { previous, next } = (!around.stale && around.answer) || {};
  const link = (place: Params | undefined): string | undefined => place && href("attempt", { ...filters, ...place });
  return (
    <Loaded asked={asked}>
      {(view) => (
        <>
          <div class="title-bar" aria-busy={asked.stale || around.stale}>
            <a href={href("tasks", filters)}>Tasks</a>
            <span class="muted">/</span>
            <h1>{view.trace?.task ?? task}</h1>
            <StatusBadge status={view.result.status} judged={view.result.judged} />
            {view.result.assumed && (
              <span class="badge inconclusive" title="It rests on a write that the real server might have refused">
                assumed
              </span>
            )}
            <span class="spacer" />
            <Labels view={view} place={asked.stale ? undefined : { of, task, attempt }} />
            <Pager previous={link(previous)} next={link(next)} />
          </div>
          <div class="facts">
            <Facts view={view} />
            <Servers servers={view.trace?.servers ?? []} />
            <span class="spacer" />
            {view.others.map(({ agent, statuses }) => (
              <span key={agent} class="siblings">
                {view.others.length > 1 && <span class="muted">{agent}</span>}
                {statuses.map((status, index) => (
                  <a
                    key={index}
                    href={link({ of: agent, task, attempt: `${index + 1}` })}
                    aria-current={agent === view.agent && index + 1 === view.attempt}
                  >
                    <Mark status={status} label={`${agent}, attempt ${index + 1}: ${status}`} />
                  </a>
                ))}
              </span>
            ))}
          </div>
          <Notices notices={view.labelProblems ?? []} />
          <Cause view={view} />
          {view.trace ? (
            <TraceView trace={view.trace} params={params} actor="The agent">
              {view.result.judgments?.map((judgment) => (
                <JudgmentCard key={judgment.model} judgment={judgment} />
              ))}
              {!view.result.judgments && view.trace.claims.length > 0 && (
                <Card title="Claims" note='"reprise judge" scores these'>
                  {view.trace.claims.map((claim) => (
                    <p key={claim}>{claim}</p>
                  ))}
                </Card>
              )}
            </TraceView>
          ) : view.result.status === "missing" ? (
            <Empty title="This attempt has no result yet">The same "reprise run" command finishes the run.</Empty>
          ) : (
            <Empty title="This file leaves out this attempt's calls">"reprise view" on the run shows them.</Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

function Facts({ view: { agent, attempt, result, trace, log } }: { view: AttemptView }): JSX.Element {
  const { score, calls, seconds, inputTokens, outputTokens = 0, cost, reruns } = result;
  const facts = [
    trace?.category,
    score !== undefined && `score ${percent(score)}`,
    calls !== undefined && counted(calls, "call"),
    seconds !== undefined && (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`),
    inputTokens !== undefined && counted(inputTokens + outputTokens, "token"),
    cost !== undefined && dollars(cost),
    reruns && counted(reruns, "rerun"),
    result.ended && result.ended !== "error" && `ended by ${result.ended}`,
  ];
  return (
    <span>
      <strong>{agent}</strong>, attempt {attempt}
      <span class="muted">{facts.map((fact) => (fact ? ` · ${fact}` : ""))}</span>
      {log && <span class="muted"> · </span>}
      {log && <a href={href("cassette", { ...log, tab: "calls" })}>whole log</a>}
    </span>
  );
}

function Cause({ view: { result, blame, advice } }: { view: AttemptView }): JSX.Element | null {
  if (!result.reason) return null;
  return (
    <section class={`cause ${result.status}`} aria-label="Cause">
      <strong>{blame ? CAUSES[blame] : result.status === "fail" ? "Why it failed" : "Why it is undecided"}</strong>
      {result.failureModes?.map((mode) => (
        <a key={mode} class="badge plain" href={href("tasks", { mode })}>
          {mode}
        </a>
      ))}
      <p>
        {blame !== "wrong-write" && result.reason} {advice}
      </p>
    </section>
  );
}

/** A label is the verdict that the attempt should have had. Anything but a pass counts as not passed. */
function Labels({ view, place }: { view: AttemptView; place: Params | undefined }): JSX.Element | null {
  const { backend, act } = useSession();
  const { status } = view.result;
  if (!backend.server || status === "error" || status === "missing") return null;
  const titles = { pass: "The agent did the task", fail: "The agent did not do the task" };
  const [right, wrong] = status === "pass" ? (["pass", "fail"] as const) : (["fail", "pass"] as const);
  return (
    <Decider
      options={[
        { value: right, text: "Rightly scored", key: "r", title: titles[right] },
        { value: wrong, text: "Wrongly scored", key: "w", title: titles[wrong] },
      ]}
      chosen={view.label}
      choose={(label) => place && act("label", { ...place, label })}
    />
  );
}

function JudgmentCard({ judgment }: { judgment: Judgment }): JSX.Element {
  const items = [
    ...judgment.claims.map(({ text, score, reason }) => ({ title: text, score, reason })),
    ...judgment.second_opinions.map(({ checkpoint_id, met, reason }) => ({
      title: checkpoint_id,
      score: +met,
      reason,
    })),
    ...judgment.failure_modes.map(({ mode, explanation }) => ({ title: mode, score: 0, reason: explanation })),
  ];
  return (
    <Card title="A model's judgment" note={judgment.model}>
      <ul class="demands">
        {items.map(({ title, score, reason }, index) => (
          <li key={index}>
            <Mark status={score === 1 ? "pass" : score === 0 ? "fail" : "inconclusive"} label={`scored ${score}`} />
            <div>
              {title}
              <div class="muted small">{reason}</div>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
