/** What `nothing_else` makes of the changes that no checkpoint accounts for. */

import { groupBy } from "../../base/group-by.ts";
import { asObject, isObject, jsonEquals } from "../../base/json/json.ts";
import type { Change } from "../../cassette/changes.ts";
import { lineEdit } from "../task/lines.ts";
import { listed, quoted } from "../task/quoting.ts";
import { type Changes, isFolder } from "./changes.ts";
import { type Extra, MOST_LISTED } from "./verdict.ts";

const VERBS = { added: "added", changed: "changed", removed: "deleted", moved: "moved" } as const;

export function extraChanges({ pool, accounted, unknown }: Changes, isAllowed: (target: string) => boolean): Extra[] {
  if (unknown) return [{ hit: null, reason: unknown }];
  const implied = impliedBy(pool.parts, accounted);
  const strays = pool.parts.filter((change) => !accounted.has(change) && !implied(change) && !isAllowed(change.target));
  const sources = new Set(strays.map(({ from }) => from));
  const groups = groupBy(
    strays.filter(({ target, op }) => op !== "removed" || !sources.has(target)),
    ({ target, op, from }) =>
      `${op} ${from ?? ""} ${target.startsWith("git:") ? target : target.replace(/\/[^/]*$/, "")}`,
  );
  return Array.from(groups.values(), (group) => ({
    hit: true,
    reason: `It also ${describe(group)}.`,
    targets: group.slice(0, MOST_LISTED).map(({ target }) => target),
    count: group.length,
  }));
}

/** A folder comes and goes with the files in it, rows go with their table, and a branch moves with its new commits. */
function impliedBy(changes: readonly Change[], accounted: ReadonlySet<Change>): (change: Change) => boolean {
  const parents = new Set<string>();
  for (const { target, op } of changes) {
    const path = target.replace(/^\w+:/, "file:");
    for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) parents.add(`${op} ${path.slice(0, at)}`);
  }
  const dropped = new Set(changes.filter(({ op }) => op === "removed").map(({ target }) => target));
  const commits = changes.filter(({ target }) => /^git:.*\/commit\/.*\/\d+$/s.test(target));
  const tips = new Set(
    commits.map(
      ({ target, after }) => `${target.replace("/commit/", "/branch/").replace(/\/\d+$/, "")} ${asObject(after).hash}`,
    ),
  );
  const committed = new Set(
    commits
      .filter((commit) => accounted.has(commit))
      .flatMap(({ target, after }) => {
        return Object.keys(asObject(asObject(after).files)).map(
          (path) => `${target.slice(0, target.indexOf("/commit/"))}/index/${path}`,
        );
      }),
  );
  return (change) => {
    const { target, op, before, after } = change;
    // An agent that writes a file back as it was may well lose its last line end.
    if (typeof before === "string" && typeof after === "string") return before.trimEnd() === after.trimEnd();
    if (isFolder(change)) return parents.has(`${op} ${target}`);
    if (op === "removed" && target.startsWith("row:"))
      return dropped.has(`table:${target.slice(4, target.lastIndexOf("/"))}`);
    return tips.has(`${target} ${asObject(after).commit}`) || (op === "removed" && committed.has(target));
  };
}

function describe(group: readonly Change[]): string {
  const { target, op, from } = group[0] as Change;
  if (from !== undefined) return `moved ${from} to ${target}`;
  if (group.length === 1 && !target.endsWith("/*")) return `${VERBS[op]} ${target}${detailOf(group[0] as Change)}`;
  const [, kind, place] = /^(row|record):(.*)\/[^/]*$/s.exec(target) ?? [];
  if (!kind) return `${VERBS[op]} ${listed(group.map((change) => change.target))}`;
  const count = target.endsWith("/*") ? "very many" : group.length;
  return `${VERBS[op]} ${count} ${kind}s of ${kind === "row" ? place?.split("/").at(-1) : place}`;
}

function detailOf({ op, before, after }: Change): string {
  if (op !== "changed") return "";
  if (isObject(before) && isObject(after)) {
    const fields = Object.keys({ ...before, ...after }).filter((name) => !jsonEquals(before[name], after[name]));
    return `: ${listed(fields.map((name) => `${name} from ${quoted(before[name], 40)} to ${quoted(after[name], 40)}`))}`;
  }
  if (typeof before !== "string" || typeof after !== "string") return "";
  if (after.trim() === "") return ", which is now empty";
  const { removed, added } = lineEdit(before, after);
  const parts = [
    ["lost", removed],
    ["gained", added],
  ] as const;
  const told = parts.flatMap(([verb, lines]) =>
    lines.length > 0
      ? `${verb} ${listed(
          lines.map(({ text }) => quoted(text, 60)),
          1,
        )}`
      : [],
  );
  return told.length > 0 ? `, which ${told.join(", and ")}` : ", in its white space only";
}
