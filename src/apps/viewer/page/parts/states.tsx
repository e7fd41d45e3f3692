import type { ComponentChildren, JSX } from "preact";
import type { Asked } from "../state/hooks.ts";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Notices({ notices }: { notices: readonly string[] }): JSX.Element | null {
  return notices.length === 0 ? null : (
    <ul class="notices" aria-live="polite">
      {notices.map((notice) => (
        <li key={notice}>{notice}</li>
      ))}
    </ul>
  );
}

export function Loaded<Answer>(props: { asked: Asked<Answer>; children(answer: Answer): JSX.Element }): JSX.Element {
  const { answer, error } = props.asked;
  if (error !== undefined) return <Empty title="This cannot be shown">{error}</Empty>;
  return answer === undefined ? <p class="empty loading">Loading…</p> : props.children(answer);
}

export function Card(props: { title: string; note?: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card" aria-label={props.title}>
      <div class="card-head">
        <h2>{props.title}</h2>
        {props.note && <span class="muted">{props.note}</span>}
      </div>
      {props.children}
    </section>
  );
}
