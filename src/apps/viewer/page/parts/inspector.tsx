import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { count } from "../../../../eval/report/figures.ts";
import type { CallRow, DiffLine, ExchangeView, Params } from "../../api/api.ts";
import { useAnswer } from "../state/hooks.ts";
import { amend, hrefWith } from "../state/route.ts";
import { CallName, SERVED_MEANING, ServedBadge } from "./marks.tsx";
import { MessageBody } from "./message-body.tsx";
import { Loaded } from "./states.tsx";

const DIFF_SIGNS: Record<DiffLine["side"], string> = { recorded: "−", asked: "+", both: " " };
const DRAWING_MS = 30;

/** A link that shows a call in the inspector. Choosing one is no step in the history. */
export function choosing(call: string): { href: string; onClick(event: MouseEvent): void } {
  return {
    href: hrefWith({ call }),
    onClick(event) {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      amend({ call });
      setTimeout(revealInspector, DRAWING_MS);
    },
  };
}

/** On a phone, or from the outcome above it, the inspector may be out of sight. */
function revealInspector(): void {
  const inspector = document.querySelector(".inspector");
  const top = inspector?.getBoundingClientRect().top ?? 0;
  if (top > innerHeight * 0.7) inspector?.scrollIntoView();
}

interface Props {
  call: Pick<CallRow, "cassette" | "id" | "answer">;
  /** Says whose call it is, where that could be mistaken. */
  caption?: string;
}

export function Inspector({ call, caption }: Props): JSX.Element {
  const key = `${call.cassette} ${call.id}`;
  const [whole, setWhole] = useState<string>();
  const params: Params = { cassette: call.cassette, id: `${call.id}`, answer: call.answer?.toString() };
  const asked = useAnswer("exchange", { ...params, whole: whole === key ? "1" : undefined });
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.scrollTo(0, 0), [key]);
  return (
    <aside ref={panel} class="card inspector" aria-label="Call" aria-busy={asked.stale}>
      {caption && <h3 class="whose">{caption}</h3>}
      <Loaded asked={asked}>
        {(exchange) => (
          <Exchange
            key={`${exchange.call.cassette} ${exchange.call.id}`}
            exchange={exchange}
            loadWhole={() => setWhole(key)}
          />
        )}
      </Loaded>
    </aside>
  );
}

function Exchange({ exchange, loadWhole }: { exchange: ExchangeView; loadWhole(): void }): JSX.Element {
  const { call, why, nearest, cures, answer } = exchange;
  return (
    <>
      <div class="card-head">
        <h2>
          <CallName call={call} />
        </h2>
        <ServedBadge served={call.served} />
      </div>
      <p class="muted small">
        Take {call.take}
        {call.milliseconds !== undefined && ` · ${count(call.milliseconds)} ms`}
      </p>
      <p>
        {SERVED_MEANING[call.served][1]} {why}
      </p>
      {nearest && (
        <>
          <h3>Nearest recording, in take {nearest.take}</h3>
          <pre class="diff">
            {nearest.diff.map(({ side, text }, index) => (
              <div key={index} class={side}>
                {DIFF_SIGNS[side]} {text}
              </div>
            ))}
          </pre>
          <p class="muted small">
            {nearest.diff.some(({ side }) => side !== "both") ? "− recorded, + asked" : "Its arguments are the same."}
          </p>
        </>
      )}
      {cures.map((steps, index) => (
        <section key={index} class="steps" aria-label="Cure">
          <h3>{index === 0 ? "Cure" : "Or"}</h3>
          {steps.map((step) => (
            <Cure key={step} text={step} />
          ))}
        </section>
      ))}
      <h3>Arguments</h3>
      <MessageBody excerpt={exchange.arguments} loadWhole={loadWhole} />
      {answer && <h3>{call.refused ? "Answer: an error" : "Answer"}</h3>}
      {answer && <MessageBody excerpt={answer} isAnswer pictures={exchange.pictures} loadWhole={loadWhole} />}
    </>
  );
}

function Cure({ text }: { text: string }): JSX.Element {
  const [copied, setCopied] = useState(false);
  if (!text.startsWith("reprise ")) return <p class="small">{text}</p>;
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  return (
    <div class="cure">
      <code>{text}</code>
      <button type="button" onClick={copy}>
        {copied ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
