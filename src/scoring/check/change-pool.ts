/** A take's changes, as `change` checkpoints are matched against them. */

import { groupBy } from "../../base/group-by.ts";
import { isObject, type Json, stringifyJson } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import { tidyText } from "../task/lines.ts";
import { targetPattern } from "../task/target-pattern.ts";

/** One way to look at some of the changes. */
export interface View extends Change {
  /** The changes that a checkpoint accounts for by meeting it. */
  parts: Change[];
  /** The two ends of a move, which checkpoints may also ask for apart. */
  half?: true;
  /** For the records of a JSON file: what was done to each. */
  ops?: Change["op"][];
}

const JSON_FILE = /^record:(.*?\.(?:jsonl?|ndjson))(?:\/|$)/is;

export class ChangePool {
  /** What `nothing_else` looks at. A move is its two ends. */
  readonly parts: Change[] = [];
  /** Sorted by target. */
  readonly #views: View[] = [];
  readonly #byPattern = new Map<string, View[]>();

  constructor(changes: readonly Change[]) {
    for (const change of changes) {
      const { target, from, before, after } = change;
      const ends: Change[] =
        from === undefined
          ? [change]
          : [
              { target: from, op: "removed", before },
              { target, op: "added", after, from },
            ];
      this.parts.push(...ends);
      this.#views.push({ ...change, parts: ends });
      if (from !== undefined)
        for (const end of ends) this.#views.push({ ...end, from: undefined, parts: [end], half: true });
    }
    for (const view of [...retypedMoves(changes), ...jsonFiles(changes)]) this.#views.push(view);
    for (const view of this.#views) view.target = view.target.normalize("NFC");
    this.#views.sort((a, b) => (a.target < b.target ? -1 : Number(a.target > b.target)));
  }

  at(pattern: string): readonly View[] {
    let found = this.#byPattern.get(pattern);
    if (found) return found;
    const [stem = ""] = pattern.normalize("NFC").split(/\/?\*/);
    const matches = pattern.includes("*") ? targetPattern(pattern) : (target: string): boolean => target === stem;
    let [low, high] = [0, this.#views.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#views[middle]?.target ?? "") < stem) low = middle + 1;
      else high = middle;
    }
    found = [];
    for (let view = this.#views[low]; view?.target.startsWith(stem); view = this.#views[++low]) {
      if (matches(view.target)) found.push(view);
      else if (!pattern.includes("*")) break;
    }
    this.#byPattern.set(pattern, found);
    return found;
  }
}

/** An agent that moves a file by writing it anew may well lose its last line end. */
function retypedMoves(changes: readonly Change[]): View[] {
  const texts = changes.filter(
    ({ target, before, after }) => target.startsWith("file:") && typeof (before ?? after) === "string",
  );
  const gone = groupBy(
    texts.filter(({ op }) => op === "removed"),
    ({ before }) => tidyText(String(before)),
  );
  return texts.flatMap((change): View[] => {
    const source = gone.size > 0 && change.op === "added" ? gone.get(tidyText(String(change.after)))?.pop() : undefined;
    return source
      ? [{ ...change, op: "moved", before: change.after, from: source.target, parts: [source, change] }]
      : [];
  });
}

/** The changed records of each JSON file as one changed text, with a line for each value. */
function jsonFiles(changes: readonly Change[]): View[] {
  const files = groupBy(changes, ({ target }) => JSON_FILE.exec(target)?.[1]);
  return [...files].flatMap(([path, parts]): View[] => {
    if (path === undefined) return [];
    const [before, after] = (["before", "after"] as const).map((side) => {
      return parts
        .flatMap((part) => [part.target.slice(`record:${path}`.length).replace(/~\w+/, ""), ...linesOf(part[side], "")])
        .join("\n");
    });
    const ops = parts.map(({ op }) => op);
    const isNew = ops.every((op) => op === "added");
    return [
      {
        target: `file:${path}`,
        op: isNew ? "added" : "changed",
        before: isNew ? undefined : before,
        after,
        parts,
        ops,
      },
    ];
  });
}

function linesOf(value: Json | undefined, name: string): string[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item) => linesOf(item, name));
  if (!isObject(value)) return [`${JSON.stringify(name)}: ${stringifyJson(value)}`];
  return Object.keys(value)
    .sort()
    .flatMap((key) => linesOf(value[key], key));
}
