import type { Verdict } from "./verdict.ts";

/** A line for each part of a verdict that is not in order: its state, its name and the reason. */
export function shortcomings({
  checkpoints,
  minefields,
  ordering,
}: Verdict): [state: string, name: string, reason: string][] {
  const met = new Map(checkpoints.map(({ id, passed }) => [id, passed]));
  const rows: [string, string, string][] = [];
  for (const { id, hit, reason = "" } of minefields)
    if (hit !== false) rows.push([hit ? "hit" : "unknown", id, reason]);
  for (const { id, passed, reason } of checkpoints)
    if (!passed) rows.push([passed === null ? "unknown" : "unmet", id, reason]);
  for (const { before, after, held, reason = "" } of ordering) {
    // An order with an unmet end would only repeat that checkpoint's line.
    if (held || [before, after].some((id) => met.has(id) && !met.get(id))) continue;
    rows.push([held === null ? "unknown" : "broken", `${before} → ${after}`, reason]);
  }
  return rows;
}
