/** Every state has a shape or a word as well as a colour. */

import type { JSX } from "preact";
import { STATUSES, type Status } from "../../../../eval/report/metrics.ts";
import type { Decision } from "../../../../suite/reviews.ts";
import type { CallRow } from "../../api/api.ts";
import { Marked } from "./hits.tsx";

const GLYPHS: Record<Status, string> = { pass: "✓", fail: "✕", inconclusive: "?", error: "!", missing: "·" };

export const SERVED_MEANING: Record<CallRow["served"], [tone: string, meaning: string]> = {
  live: ["plain", "A real server answered."],
  exact: ["plain", "Recorded with the same request, after the same writes."],
  equivalent: ["plain", "Recorded with a request that differs only in ways that cannot change the answer."],
  rejected: ["plain", "Not recorded, but the server was certain to refuse it."],
  fault: ["error", "An error that the task or the run injected. It reached no server."],
  approximate: ["inconclusive", "A close recording stood in, so the real answer may differ."],
  simulated: ["inconclusive", "A simulator answered, so the real answer may differ."],
  assumed: ["inconclusive", "Never recorded, and answered without a server, which might have refused the write."],
  miss: ["fail", "The cassette has no answer to this."],
  failed: ["error", "The server could not answer."],
  cancelled: ["missing", "The client cancelled it before an answer came."],
  unanswered: ["missing", "No answer has come."],
};

export function Mark({ status, label = status }: { status: Status; label?: string }): JSX.Element {
  return (
    <span class={`mark ${status}`} role="img" aria-label={label} title={label}>
      {GLYPHS[status]}
    </span>
  );
}

export function HeldMark({ held, label }: { held: boolean | null; label?: string }): JSX.Element {
  const [status, word] =
    held === null
      ? (["inconclusive", "unknown"] as const)
      : held
        ? (["pass", "met"] as const)
        : (["fail", "not met"] as const);
  return <Mark status={status} label={label ?? word} />;
}

export function StatusBadge({ status, judged }: { status: Status; judged?: boolean }): JSX.Element {
  return (
    <span class={`badge large ${status}`}>
      {GLYPHS[status]} {judged ? `${status} (judged)` : status}
    </span>
  );
}

export function ServedBadge({ served }: Pick<CallRow, "served">): JSX.Element {
  const [tone, meaning] = SERVED_MEANING[served];
  return (
    <span class={`badge ${tone}`} title={meaning}>
      {served}
    </span>
  );
}

export function Legend(): JSX.Element {
  return (
    <span class="legend wide-only">
      {STATUSES.map((status) => (
        <span key={status}>
          <Mark status={status} /> {status}
        </span>
      ))}
    </span>
  );
}

export function CallName({ call }: { call: CallRow }): JSX.Element {
  return (
    <span class="call-name" title={`${call.server} ${call.name}`}>
      <span class="muted">{call.server}</span> <Marked text={call.name} />
    </span>
  );
}

export function DecisionBadge({ decision }: { decision: Decision | undefined }): JSX.Element {
  if (!decision) return <span class="badge missing">undecided</span>;
  return <span class={`badge ${decision === "accepted" ? "pass" : "fail"}`}>{decision}</span>;
}
