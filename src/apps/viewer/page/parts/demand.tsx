import type { JSX } from "preact";
import type { Demand } from "../../api/api.ts";
import { choosing } from "./inspector.tsx";
import { HeldMark, Mark } from "./marks.tsx";

const OUTCOMES: Record<Demand["kind"], [held: string, broken: string]> = {
  checkpoint: ["met", "not met"],
  evidence: ["found", "not found"],
  minefield: ["avoided", "hit"],
  order: ["held", "broken"],
};

export function DemandItem({ demand }: { demand: Demand }): JSX.Element {
  const { kind, id, description, rule, held, reason, seq, nearest } = demand;
  const outcome = held === null ? "unknown" : OUTCOMES[kind][held ? 0 : 1];
  const target = seq ?? nearest?.seq;
  return (
    <li>
      {kind === "evidence" && !held ? (
        <Mark status="missing" label={outcome} />
      ) : (
        <HeldMark held={held} label={outcome} />
      )}
      <div>
        <strong>{id}</strong>{" "}
        {kind !== "checkpoint" && (
          <span class="badge plain">{kind === "evidence" ? `${outcome}, not required` : `${kind} ${outcome}`}</span>
        )}{" "}
        {description}
        <div class="muted small">{rule}</div>
        {!held && reason && !nearest?.argument && <div class="small">{reason}</div>}
        <Difference nearest={nearest} />
      </div>
      {target !== undefined && (
        <a {...choosing(`${target}`)}>{seq === undefined ? `nearest #${target}` : `call #${seq}`}</a>
      )}
    </li>
  );
}

export function Difference({ nearest }: Pick<Demand, "nearest">): JSX.Element | null {
  if (!nearest?.argument) return null;
  return (
    <pre class="diff">
      <div class="recorded">
        − {nearest.argument} should {nearest.expected}
      </div>
      <div class="asked">
        + {nearest.argument} {nearest.actual === undefined ? "was left out" : `is ${nearest.actual}`}
      </div>
    </pre>
  );
}
