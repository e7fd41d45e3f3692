import { asObject, type Json, jsonEquals } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import { type Comparison, digestOf, pastLimit } from "./comparison.ts";

export const MAX_CHANGES = 100_000;
/** Rows with no key are paired by trying each with each, up to this many pairs in one table. */
const MAX_PAIRS = 250_000;

/** The one differ: every difference between the two sides, sorted by target. */
export function changesOf({ before, after, made }: Comparison): Change[] {
  const changes: Change[] = [];
  for (const [target, was] of before) {
    const is = after.get(target);
    if (is === undefined) changes.push({ target, op: "removed", before: was });
    else if (!jsonEquals(was, is)) changes.push({ target, op: "changed", before: was, after: is });
  }
  for (const [target, is] of after) if (!before.has(target)) changes.push({ target, op: "added", after: is });
  if (changes.length > MAX_CHANGES) throw pastLimit(`The take made more than ${MAX_CHANGES} changes`);
  for (const change of changes) {
    const fields = made.get(change.target);
    if (fields && (change.op === "added" || change.target.startsWith("git:"))) change.made = fields;
  }
  return withEdits(withMoves(changes)).sort((a, b) => (a.target < b.target ? -1 : 1));
}

/** A file that is gone while the same content is new elsewhere was moved. A file of the same name is tried first. */
function withMoves(changes: Change[]): Change[] {
  const isFile = ({ target, before, after }: Change): boolean =>
    target.startsWith("file:") && !asObject(before ?? after).folder;
  const nameOf = ({ target }: Change): string => target.split(/^file:|\//).at(-1) ?? "";
  const left = new Set(changes);
  for (const byName of [true, false]) {
    const keyOf = (change: Change): string =>
      `${digestOf(change.before ?? change.after ?? null)}${byName ? nameOf(change) : ""}`;
    // All empty files are alike, so only a name can show that one was moved.
    const files = (op: Change["op"]): Change[] =>
      [...left].filter((one) => one.op === op && isFile(one) && (byName || (one.before ?? one.after) !== ""));
    const gone = groupBy(files("removed"), keyOf);
    for (const change of gone.size > 0 ? files("added") : []) {
      const source = gone.get(keyOf(change))?.pop();
      if (!source) continue;
      left.delete(source);
      Object.assign(change, { op: "moved", before: source.before, from: source.target });
    }
  }
  return [...left];
}

/** A row or record with no key was edited if a new one beside it keeps at least half of its fields. */
function withEdits(changes: Change[]): Change[] {
  const left = new Set(changes);
  const keyless = changes.filter(({ target }) => /^(?:row|record):.*\/~[^/]*$/s.test(target));
  for (const siblings of groupBy(keyless, ({ target }) => target.slice(0, target.lastIndexOf("/"))).values()) {
    const [gone = [], fresh = []] = ["removed", "added"].map((op) => siblings.filter((change) => change.op === op));
    if (gone.length * fresh.length > MAX_PAIRS) continue;
    const pairs = gone.flatMap((old) => fresh.map((next) => ({ old, next, share: shareKept(old.before, next.after) })));
    for (const { old, next } of pairs.filter(({ share }) => share >= 0.5).sort((a, b) => b.share - a.share)) {
      if (old.op === "removed" && left.delete(next)) Object.assign(old, { op: "changed", after: next.after });
    }
  }
  return [...left];
}

function shareKept(before: Json | undefined, after: Json | undefined): number {
  const [was, is] = [asObject(before), asObject(after)];
  const names = Object.keys({ ...was, ...is });
  return names.filter((name) => jsonEquals(was[name], is[name])).length / (names.length || 1);
}

function groupBy(changes: readonly Change[], keyOf: (change: Change) => string): Map<string, Change[]> {
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    const key = keyOf(change);
    if (!groups.get(key)?.push(change)) groups.set(key, [change]);
  }
  return groups;
}
