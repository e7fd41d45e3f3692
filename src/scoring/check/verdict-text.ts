type Reasoned = { reason?: unknown };

/** A verdict's parts, as `check` gives them or as a run stored them. */
interface Parts {
  checkpoints: (Reasoned & { id: string; passed: boolean | null })[];
  minefields: (Reasoned & { id: string; hit: boolean | null })[];
  ordering: (Reasoned & { before: string; after: string; held: boolean | null })[];
}

/** A line for each part of a verdict that is not in order: its state, its name and the reason. */
export function shortcomings({
  checkpoints,
  minefields,
  ordering,
}: Parts): [state: string, name: string, reason: string][] {
  const met = new Map(checkpoints.map(({ id, passed }) => [id, passed]));
  const rows: [string, string, string][] = [];
  for (const { id, hit, reason } of minefields)
    if (hit !== false) rows.push([hit ? "hit" : "unknown", id, String(reason ?? "")]);
  for (const { id, passed, reason } of checkpoints)
    if (!passed) rows.push([passed === null ? "unknown" : "unmet", id, String(reason ?? "")]);
  for (const { before, after, held, reason } of ordering) {
    // An order with an unmet end would only repeat that checkpoint's line.
    if (held || [before, after].some((id) => met.has(id) && !met.get(id))) continue;
    rows.push([held === null ? "unknown" : "broken", `${before} → ${after}`, String(reason ?? "")]);
  }
  return rows;
}
