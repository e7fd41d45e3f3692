import { asObject, asString, isObject, type Json, jsonEquals, stringifyJson } from "../../../base/json/json.ts";
import type { Change } from "../../../cassette/changes.ts";
import { changeLines } from "../../../scoring/changes-text.ts";
import type { CommitList, FileDiff, RowTable, ShownChanges } from "../api/outcome.ts";
import { aroundDifference } from "./call-diff.ts";

const MOST_CHANGES = 20;
const MOST_LINES = 200;
const MOST_FILES = 50;

/** Rows as one table for each table, commits as one list for each branch, and all else as diffs. */
export function shownChanges(changes: readonly Change[]): ShownChanges {
  const groups = new Map<string, Change[]>();
  for (const change of changes.slice(0, MOST_CHANGES)) {
    const key = tableOf(change) ?? branchOf(change) ?? change.target;
    groups.set(key, [...(groups.get(key) ?? []), change]);
  }
  return {
    groups: [...groups].flatMap(([place, own]): ShownChanges["groups"] => {
      if (own.every(tableOf)) return [rowTable(place, own)];
      return own.every(branchOf) ? [commitList(place, own)] : own.map(fileDiff);
    }),
    more: Math.max(0, changes.length - MOST_CHANGES),
  };
}

/** The count and digest that stand for very many rows are no row. */
function tableOf({ target, before, after }: Change): string | undefined {
  return isObject(after ?? before) ? /^row:(.+)\/(?!\*$)[^/]*$/s.exec(target)?.[1] : undefined;
}

function branchOf({ target, op }: Change): string | undefined {
  const [, repository, branch] = /^git:(.+?)\/commit\/(.+)\/\d+$/s.exec(target) ?? [];
  return branch && op === "added" ? `${repository === "." ? "" : `${repository}, `}branch ${branch}` : undefined;
}

/** The columns that changed come first, since a wide table would push them out of sight. */
function rowTable(place: string, changes: readonly Change[]): RowTable {
  const sides = changes.map(({ before, after }) => [asObject(before ?? after), asObject(after ?? before)] as const);
  const names = [...new Set(sides.flatMap(([was, is]) => Object.keys({ ...was, ...is })))];
  const differs = (name: string): boolean => sides.some(([was, is]) => !jsonEquals(was[name], is[name]));
  const columns = [...names.filter(differs), ...names.filter((name) => !differs(name))];
  const rows = changes.map(({ target, op }, index) => {
    const [was = {}, is = {}] = sides[index] ?? [];
    const cells = columns.map((name) => {
      const same = jsonEquals(was[name], is[name]);
      // "1" and 1, or "" and a missing field, must not look alike.
      const textOf = same || typeof was[name] === typeof is[name] ? cellText : (value?: Json) => stringifyJson(value);
      const [before, after] = [textOf(was[name]), textOf(is[name])];
      if (same) return { value: aroundDifference(after, "") };
      return { value: aroundDifference(after, before), was: aroundDifference(before, after) };
    });
    return { key: target.slice(target.lastIndexOf("/") + 1), op, cells };
  });
  return { form: "rows", place, columns, rows };
}

function cellText(value: Json | undefined): string {
  return value === undefined ? "" : typeof value === "string" && value !== "" ? value : stringifyJson(value);
}

function commitList(place: string, changes: readonly Change[]): CommitList {
  const numberOf = ({ target }: Change): number => Number(target.slice(target.lastIndexOf("/") + 1));
  const commits = changes
    .toSorted((a, b) => numberOf(a) - numberOf(b))
    .map(({ after }) => {
      const { hash, message, files } = asObject(after);
      const all = Object.entries(asObject(files)).map(([path, op]) => `${op} ${path}`);
      return {
        hash: asString(hash)?.slice(0, 7) ?? "",
        message: aroundDifference(asString(message) ?? "", ""),
        files: all.length > MOST_FILES ? [...all.slice(0, MOST_FILES), `and ${all.length - MOST_FILES} more`] : all,
      };
    });
  return { form: "commits", place, commits };
}

function fileDiff(change: Change): FileDiff {
  const { op, target, from } = change;
  const all = changeLines(change);
  const shown = all.slice(0, MOST_LINES);
  const [removed, added] = ["-", "+"].map((sign) => shown.filter((line) => line.startsWith(sign)));
  const seen = { "-": 0, "+": 0 };
  const lines = shown.map((line) => {
    const sign = line.charAt(0);
    const rival = sign === "-" ? added?.[seen[sign]++] : sign === "+" ? removed?.[seen[sign]++] : undefined;
    return sign + aroundDifference(line.slice(1), rival?.slice(1) ?? "");
  });
  return { form: "diff", op, target, from, lines, moreLines: all.length - shown.length };
}
