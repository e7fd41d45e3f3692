import type { ComponentChildren, JSX } from "preact";
import { count } from "../../../../eval/report/figures.ts";
import { isMiss } from "../../../../mcp/wire/served.ts";
import type { CallRow, Demand, Excerpt, Params, Trace } from "../../api/api.ts";
import type { OutcomeRow } from "../../api/outcome.ts";
import { DemandItem } from "./demand.tsx";
import { choosing, Inspector } from "./inspector.tsx";
import { LongText } from "./json-tree.tsx";
import { CallName, ServedBadge } from "./marks.tsx";
import { OutcomeCard } from "./outcome.tsx";
import { Card, Notices } from "./states.tsx";

interface Props {
  trace: Trace;
  params: Params;
  /** Whose calls these are. */
  actor: string;
  /** A card to stand beside the prompt, above all else. */
  lead?: JSX.Element;
  children?: ComponentChildren;
}

/** A take against its task. The address names the chosen call as `SEQ`, or `ref-SEQ` for one of the reference's. */
export function TraceView({ trace, params, actor, lead, children }: Props): JSX.Element {
  const { steps, demands } = trace;
  const calls = new Map<string, CallRow>();
  for (const { call } of steps) if (call) calls.set(`${call.seq}`, call);
  for (const { reference } of steps) if (reference) calls.set(`ref-${reference.seq}`, reference);
  const chosen = [params.call, trace.culprit].find((key) => key && calls.has(key)) ?? "";
  const shown = calls.get(chosen);
  const paired = steps.some(({ reference }) => reference);
  const rows = trace.outcome?.rows ?? [];
  const others = demands.filter(({ kind, id }) => kind === "minefield" || !rows.some((row) => row.id === id));
  const extras = rows.filter(({ kind }) => kind === "extra");
  const checkpoints = others.filter(({ kind }) => kind === "checkpoint");
  const prompt = (
    <Card title="Prompt">
      <Prose excerpt={{ text: trace.prompt, size: 0 }} />
    </Card>
  );
  const met = checkpoints.length > 0 && `${checkpoints.filter(({ held }) => held).length} of ${checkpoints.length} met`;
  return (
    <>
      <Notices notices={trace.notices} />
      {lead && (
        <div class="halves">
          {prompt}
          {lead}
        </div>
      )}
      <OutcomeCard trace={trace} actor={actor} />
      <div class={shown ? "split" : "split alone"}>
        <div class="stack">
          <div class={lead ? "" : "halves"}>
            {!lead && prompt}
            <Card title={`${actor}'s answer`}>
              {trace.answer?.text ? <Prose excerpt={trace.answer} /> : <p class="muted">None was given.</p>}
            </Card>
          </div>
          {others.length > 0 && (
            <Card title={rows.some(({ id }) => id) ? "Other checkpoints" : "Checkpoints"} note={met}>
              <ul class="demands">
                {others.map((demand) => (
                  <DemandItem key={demand.kind + demand.id} demand={demand} />
                ))}
              </ul>
            </Card>
          )}
          <Card title="Timeline">
            {!steps.some(({ call }) => call) && <p class="muted">{actor} made no call.</p>}
            {steps.length > 0 && (
              <div class={paired ? "timeline paired" : "timeline"}>
                {paired && <h3>Agent</h3>}
                {paired && <h3>Reference</h3>}
                {steps.flatMap(({ call, reference }, index) => [
                  <Step key={`a${index}`} call={call} chosen={chosen} demands={demands} extras={extras} />,
                  paired && <Step key={`b${index}`} call={reference} chosen={chosen} prefix="ref-" />,
                ])}
              </div>
            )}
          </Card>
          {children}
        </div>
        {shown && (
          <Inspector
            call={shown}
            caption={`${chosen.startsWith("ref-") ? "The reference" : actor}'s call #${shown.seq}`}
          />
        )}
      </div>
    </>
  );
}

export function Prose({ excerpt: { text, size } }: { excerpt: Excerpt }): JSX.Element {
  return (
    <div class="prose">
      <LongText text={text} />
      {text.length < size && <span class="muted"> … (the start of {count(size)} characters)</span>}
    </div>
  );
}

interface StepProps {
  call: CallRow | undefined;
  chosen: string;
  prefix?: string;
  demands?: Demand[];
  extras?: OutcomeRow[];
}

function Step({ call, chosen, prefix = "", demands = [], extras = [] }: StepProps): JSX.Element {
  if (!call) return <div class="step absent">{prefix ? "" : "only in the reference"}</div>;
  const key = `${prefix}${call.seq}`;
  return (
    <a class="step" {...choosing(key)} aria-current={key === chosen} data-step={prefix ? undefined : "follow"}>
      <span class="seq">#{call.seq}</span>
      <span class="step-head">
        <CallName call={call} />
        {call.probe && <span class="badge plain">probe</span>}
        {call.refused && !isMiss(call.served) && <span class="badge fail">error</span>}
        {!prefix && <ServedBadge served={call.served} />}
      </span>
      <span class="summary">{call.summary}</span>
      <span class="tags">
        {extras.some(({ seq }) => seq === call.seq) && <span class="badge fail">✕ extra</span>}
        {demands
          .filter(({ kind, held, seq, nearest }) => (seq ?? nearest?.seq) === call.seq && (held || kind !== "evidence"))
          .map(({ kind, id, held }) => (
            <span key={kind + id} class={`badge ${held ? "pass" : held === null ? "inconclusive" : "fail"}`}>
              {held ? "✓ met" : kind === "minefield" ? "✕ hit" : held === null ? "? unknown" : "✕ not met"}: {id}
            </span>
          ))}
      </span>
    </a>
  );
}
