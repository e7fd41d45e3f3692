import type { ComponentChildren, JSX } from "preact";
import { count } from "../../../../eval/report/figures.ts";
import { isMiss } from "../../../../mcp/wire/served.ts";
import type { CallRow, Demand, Excerpt, Params, Trace } from "../../api/api.ts";
import { choosing, Inspector } from "./inspector.tsx";
import { LongText } from "./json-tree.tsx";
import { CallName, Mark, ServedBadge } from "./marks.tsx";
import { Card, Notices } from "./states.tsx";

const OUTCOMES: Record<Demand["kind"], [held: string, broken: string]> = {
  checkpoint: ["met", "not met"],
  minefield: ["avoided", "hit"],
  order: ["held", "broken"],
};

interface Props {
  trace: Trace;
  params: Params;
  /** Whose calls these are. */
  actor: string;
  children?: ComponentChildren;
}

/** A take against its task. The address names the chosen call as `SEQ`, or `ref-SEQ` for one of the reference's. */
export function TraceView({ trace, params, actor, children }: Props): JSX.Element {
  const { steps, demands } = trace;
  const calls = new Map<string, CallRow>();
  for (const { call } of steps) if (call) calls.set(`${call.seq}`, call);
  for (const { reference } of steps) if (reference) calls.set(`ref-${reference.seq}`, reference);
  const chosen = [params.call, trace.culprit, ...calls.keys()].find((key) => key && calls.has(key)) ?? "";
  const shown = calls.get(chosen);
  const paired = steps.some(({ reference }) => reference);
  const checkpoints = demands.filter(({ kind }) => kind === "checkpoint");
  const met = `${checkpoints.filter(({ held }) => held).length} of ${checkpoints.length} met`;
  return (
    <>
      <Notices notices={trace.notices} />
      <div class={shown ? "split" : "split alone"}>
        <div class="stack">
          <div class="halves">
            <Card title="Prompt">
              <Prose excerpt={{ text: trace.prompt, size: 0 }} />
            </Card>
            <Card title={`${actor}'s answer`}>
              {trace.answer?.text ? <Prose excerpt={trace.answer} /> : <p class="muted">None was given.</p>}
            </Card>
          </div>
          {demands.length > 0 && (
            <Card title="Checkpoints" note={met}>
              <ul class="demands">
                {demands.map((demand) => (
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
                  <Step key={`a${index}`} call={call} chosen={chosen} demands={demands} />,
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

function DemandItem({ demand }: { demand: Demand }): JSX.Element {
  const { kind, id, description, rule, held, reason, seq, nearest } = demand;
  const outcome = held === null ? "unknown" : OUTCOMES[kind][held ? 0 : 1];
  const target = seq ?? nearest?.seq;
  return (
    <li>
      <Mark status={held === null ? "inconclusive" : held ? "pass" : "fail"} label={outcome} />
      <div>
        <strong>{id}</strong> {kind !== "checkpoint" && <span class="badge plain">{`${kind} ${outcome}`}</span>}{" "}
        {description}
        <div class="muted small">{rule}</div>
        {!held && reason && !nearest?.argument && <div class="small">{reason}</div>}
        {nearest?.argument && (
          <pre class="diff">
            <div class="recorded">
              − {nearest.argument} should {nearest.expected}
            </div>
            <div class="asked">
              + {nearest.argument} {nearest.actual === undefined ? "was left out" : `is ${nearest.actual}`}
            </div>
          </pre>
        )}
      </div>
      {target !== undefined && (
        <a {...choosing(`${target}`)}>{seq === undefined ? `nearest #${target}` : `call #${seq}`}</a>
      )}
    </li>
  );
}

interface StepProps {
  call: CallRow | undefined;
  chosen: string;
  prefix?: string;
  demands?: Demand[];
}

function Step({ call, chosen, prefix = "", demands = [] }: StepProps): JSX.Element {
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
        {demands
          .filter(({ seq, nearest }) => (seq ?? nearest?.seq) === call.seq)
          .map(({ kind, id, held }) => (
            <span key={kind + id} class={`badge ${held ? "pass" : held === null ? "inconclusive" : "fail"}`}>
              {held ? "✓ met" : kind === "minefield" ? "✕ hit" : held === null ? "? unknown" : "✕ not met"}: {id}
            </span>
          ))}
      </span>
    </a>
  );
}
