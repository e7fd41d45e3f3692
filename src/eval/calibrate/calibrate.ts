import { compareRanks, type Rank } from "../../base/rank.ts";
import { type Agreement, agreementOf, emptyMatrix } from "./agreement.ts";
import type { Label } from "./labels.ts";
import type { FollowedLabel } from "./pin-labels.ts";
import type { Scored } from "./scored.ts";

/** What `calibrate --json` prints. */
export interface Calibration extends Agreement {
  by_chain_length: (Agreement & { chain_length: string })[];
  disagreements: (Scored & { label: Label["label"] })[];
  /** Labelled attempts whose set-up failed. They are in no figure. */
  errors: number;
  /** The labels that name no attempt, or several. */
  unmatched: { line: number; matches: number }[];
  /** The labels of takes that name no task, each with the task that it was held against. */
  inferred: { line: number; take: string; task_id: string }[];
}

const BANDS = [
  { name: "1-2", most: 2 },
  { name: "3-4", most: 4 },
  { name: "5+", most: Number.POSITIVE_INFINITY },
];

export function calibrate(scored: Iterable<Scored>, labels: readonly FollowedLabel[]): Calibration {
  const keyOf = ({ task_id, take, attempt }: Partial<Scored>): string =>
    JSON.stringify([task_id, take, take === undefined ? attempt : null]);
  const matches = new Map(labels.map((label): [string, Scored[]] => [keyOf(label), []]));
  for (const one of scored) {
    const { task_id, take, attempt } = one;
    const keys = [{ task_id, take }, { take }, { task_id, attempt }, { task_id }].map(keyOf);
    for (const key of new Set(keys)) matches.get(key)?.push(one);
  }
  const unmatched: Calibration["unmatched"] = [];
  const inferred: Calibration["inferred"] = [];
  const labelled = new Map<Scored, Label["label"]>();
  for (const label of labels.toSorted((a, b) => a.line - b.line)) {
    const found = label.gone ? [] : (matches.get(keyOf(label)) ?? []);
    const oneTake = found.every(({ take }) => take === label.take);
    const [likeliest] = found.toSorted((a, b) => compareRanks(remotenessOf(a), remotenessOf(b)));
    if (!likeliest || (found.length > 1 && !oneTake)) {
      unmatched.push({ line: label.line, matches: found.length });
      continue;
    }
    labelled.set(likeliest, label.label);
    if (found.length > 1) inferred.push({ line: label.line, take: likeliest.take, task_id: likeliest.task_id });
  }
  const overall = emptyMatrix();
  const bands = BANDS.map((band) => ({ ...band, matrix: emptyMatrix() }));
  const disagreements: Calibration["disagreements"] = [];
  let errors = 0;
  for (const [one, label] of labelled) {
    if (one.verdict === "error") errors++;
    else {
      for (const matrix of [overall, bands.find(({ most }) => one.chain_length <= most)?.matrix])
        if (matrix) matrix[label][one.verdict]++;
      if ((one.verdict === "pass") !== (label === "pass")) disagreements.push({ ...one, label });
    }
  }
  const by_chain_length = bands
    .map(({ name, matrix }) => ({ chain_length: name, ...agreementOf(matrix) }))
    .filter(({ attempts }) => attempts > 0);
  return { ...agreementOf(overall), by_chain_length, disagreements, errors, unmatched, inferred };
}

/** A take that names no task was meant for the one whose reference it replayed, or else the one that it did best at. */
function remotenessOf({ from_reference, verdict, score = 0 }: Scored): Rank {
  return [from_reference ? 0 : 1, verdict === "pass" ? 0 : 1, -score];
}
