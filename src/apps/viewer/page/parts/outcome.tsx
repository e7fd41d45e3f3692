import type { JSX } from "preact";
import { counted } from "../../../../eval/report/figures.ts";
import type { AnswerResult } from "../../../../scoring/check/verdict.ts";
import type { CallRow, Demand, Trace } from "../../api/api.ts";
import type { OutcomeRow, ServerUse } from "../../api/outcome.ts";
import { Changes } from "./changes.tsx";
import { Difference } from "./demand.tsx";
import { choosing } from "./inspector.tsx";
import { CallName, HeldMark, ServedBadge } from "./marks.tsx";
import { Card, Notices } from "./states.tsx";

const HOW: Record<ServerUse["how"], [tone: string, meaning: string]> = {
  local: ["plain", "It ran for real, in a fresh sandbox."],
  live: ["plain", "The real server answered."],
  replayed: ["plain", "Its answers came from the cassette."],
  assumed: ["inconclusive", "It was replayed, and acknowledged a write that the real server might have refused."],
};

/** What was to change and to be answered, beside what was. */
export function OutcomeCard({ trace, actor }: { trace: Trace; actor: string }): JSX.Element | null {
  const { rows = [], unknown, reusedFrom } = trace.outcome ?? {};
  if (rows.length === 0 && !unknown) return null;
  return (
    <Card
      title="Outcome"
      note={reusedFrom && `Nothing ran: these are the changes of take ${reusedFrom}, which made the same writes`}
    >
      <Notices notices={unknown ? [`What changed is not known. ${unknown}`] : []} />
      <div class="outcome">
        <h3 class="wide-only">Expected</h3>
        <h3 class="wide-only">What {actor.toLowerCase()} did</h3>
        {rows.map((row, index) => (
          <section key={`${trace.task} ${index}`} data-kind={row.kind} aria-label={row.id ?? row.kind}>
            <Expected row={row} nearest={trace.demands.find(({ id }) => id === row.id)?.nearest} />
            <div class="done">
              {row.expected && <h3>{actor} did</h3>}
              <Done
                row={row}
                call={trace.steps.find(({ call }) => call && call.seq === row.seq)?.call}
                unknown={Boolean(unknown)}
              />
            </div>
          </section>
        ))}
      </div>
    </Card>
  );
}

export function Servers({ servers }: { servers: readonly ServerUse[] }): JSX.Element | null {
  return servers.length === 0 ? null : (
    <ul class="servers" aria-label="Servers">
      {servers.map(({ server, how, calls }) => (
        <li key={server} title={`${counted(calls, "call")}. ${HOW[how][1]}`}>
          {server} <span class={`badge ${HOW[how][0]}`}>{how}</span>
        </li>
      ))}
    </ul>
  );
}

function Expected({ row, nearest }: { row: OutcomeRow } & Pick<Demand, "nearest">): JSX.Element {
  const { kind, rule, held, reason, expected, answer } = row;
  if (kind === "other") return <div class="expected muted">{rule}</div>;
  return (
    <div class="expected">
      <HeldMark held={held} />
      <div>
        <p>{answer ? "Answer with these facts" : rule}</p>
        {answer && (
          <ul class="answer-facts">
            {answer.facts.map(({ fact, held }) => (
              <li key={fact} class={`badge ${held ? "pass" : held === null ? "inconclusive" : "fail"}`}>
                {held ? "✓" : held === null ? "?" : "✕"} {fact}
              </li>
            ))}
          </ul>
        )}
        {reason && !nearest?.argument && <p class="muted small">{reason}</p>}
        <Difference nearest={nearest} />
        {expected && <h3>The reference did</h3>}
        {expected && <Changes changes={expected} />}
      </div>
    </div>
  );
}

function Done({ row, call, unknown }: { row: OutcomeRow; call: CallRow | undefined; unknown: boolean }): JSX.Element {
  const { kind, held, changes, answer } = row;
  if (kind === "answer") return <ClosingLine answer={answer} />;
  if (kind === "nothing-else") return <p class="muted">{held ? "Nothing else." : "This was not checked."}</p>;
  if (kind === "other" && changes) {
    return (
      <details>
        <summary class="muted">Other changes</summary>
        <Changes changes={changes} />
      </details>
    );
  }
  const none = kind === "write" ? "No such call." : unknown || held === null ? "Not known." : "No such change.";
  return (
    <>
      {kind === "extra" && (
        <span class={`badge ${held === null ? "inconclusive" : "fail"}`}>
          {held === null ? "perhaps extra" : "extra"}
        </span>
      )}
      {changes && <Changes changes={changes} />}
      {call && (
        <a class="step" {...choosing(`${call.seq}`)}>
          <span class="seq">#{call.seq}</span>
          <span class="step-head">
            <CallName call={call} />
            <ServedBadge served={call.served} />
          </span>
          <span class="summary">{call.summary}</span>
        </a>
      )}
      {!changes && !call && kind !== "extra" && <p class="muted">{none}</p>}
    </>
  );
}

function ClosingLine({ answer }: { answer: AnswerResult | undefined }): JSX.Element {
  if (!answer) return <p class="muted">No answer was read.</p>;
  const { closing_line, rivals, pasted } = answer;
  return (
    <>
      {closing_line === undefined ? (
        <p class="muted">There is no closing line, so the whole message was read as prose.</p>
      ) : (
        <pre class="block">ANSWER: {closing_line}</pre>
      )}
      {rivals.length > 0 && <p class="small">It also gives {rivals.join(", ")}.</p>}
      {pasted && <p class="small">The message mostly repeats the tools' results.</p>}
    </>
  );
}
