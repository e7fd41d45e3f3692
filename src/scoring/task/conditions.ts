/** What each part of a matcher asks of one argument, under each scoring. */

import { canonicalNumber } from "../../base/json/exact-number.ts";
import { isNumber, isObject, type Json, jsonEquals, type Leaf, leavesOf, stringifyJson } from "../../base/json/json.ts";
import { Memo } from "../../base/memo.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { isPath, isProse } from "../../mcp/tools/meaning.ts";
import { SQL } from "../../mcp/tools/vocabulary.ts";
import { WORKDIR } from "../../mcp/wire/workdir.ts";
import { assign } from "./assignment.ts";
import { describeFact, describeMatcher } from "./describe-pattern.ts";
import { instantOf } from "./facts/calendar.ts";
import { FactText } from "./facts/fact-text.ts";
import { normalText } from "./normal-text.ts";
import { Phrase } from "./phrase.ts";
import type { Fact, Matcher } from "./predicates.ts";
import { regexOf } from "./regex/regex.ts";
import { not, some, type Truth } from "./truth.ts";
import { searchFor, Wording } from "./wording.ts";

export interface Condition {
  /** Completes "the argument must ...". */
  expected: string;
  /** `name` is that of the nearest enclosing field. */
  holds(value: Json, name: string, made?: MadeTest): Truth;
}

/** Whether a value is, or mentions, one that the server made for a checkpoint. */
export type MadeTest = (checkpoint: string, value: Json, name: string) => Truth;

export function conditionsOf(matcher: Matcher, fair: boolean): Condition[] {
  const { equals, starts_with, contains, contains_all = [], other_than, regex } = matcher;
  const conditions: Condition[] = [];
  if (equals !== undefined && equals !== null) conditions.push(equalling(equals, fair));
  if (starts_with !== undefined) conditions.push(starting(starts_with, fair));
  for (const part of contains === undefined ? contains_all : [contains, ...contains_all]) {
    conditions.push(containing(part, fair));
  }
  if (other_than) {
    const allowed = other_than.map((value) => equalling(value, fair));
    const holds: Condition["holds"] = (value, name) => not(some(allowed, (one) => one.holds(value, name)));
    conditions.push({ expected: `be none of ${stringifyJson(other_than)}`, holds });
  }
  if (regex !== undefined) {
    const { search, problem } = regexOf(regex);
    const holds: Condition["holds"] = (value) => (fair && problem ? null : someText(value, "", search));
    conditions.push({ expected: `match /${regex}/`, holds });
  }
  const { facts, contains_none = [], in_any_order, made_by } = matcher;
  if (facts?.length) conditions.push(...facts.map(saying));
  for (const fact of contains_none) {
    conditions.push({ expected: `not mention ${describeFact(fact)}`, holds: (value) => !factsIn(value).holds(fact) });
  }
  if (in_any_order) conditions.push(listing(in_any_order));
  if (made_by !== undefined) {
    const holds: Condition["holds"] = (value, name, made) => (made ? made(made_by, value, name) : null);
    conditions.push({ expected: describeMatcher({ made_by }), holds });
  }
  return conditions.length > 0 ? conditions : [{ expected: "be given", holds: () => true }];
}

const texts = new Memo<string, FactText>(64);

/** All the text of a value, however it is nested. */
export function factsIn(value: Json): FactText {
  const text = typeof value === "string" ? value : Array.from(leavesOf(value), ([leaf]) => leaf).join(" ;\n");
  return texts.get(
    text,
    () => new FactText(text),
    () => text.length < 2 ** 20,
  );
}

export function saying(fact: Fact): Condition {
  return { expected: `say ${describeFact(fact)}`, holds: (value) => factsIn(value).holds(fact) };
}

function listing(wanted: readonly Json[]): Condition {
  const holds: Condition["holds"] = (value, name) => {
    if (!Array.isArray(value) || value.length !== wanted.length) return false;
    const claimants = wanted.map((item) => {
      return { candidates: [...value.keys()].filter((index) => fairlyEqual(item, value[index], name)), min: 1, max: 1 };
    });
    return assign(claimants).every((share) => share.length > 0);
  };
  return { expected: `be ${stringifyJson(wanted)} in any order`, holds };
}

export function equalling(wanted: Json, fair: boolean): Condition {
  return {
    expected: `be ${stringifyJson(wanted)}`,
    holds: (value, name) => (fair ? fairlyEqual(wanted, value, name) : jsonEquals(wanted, value)),
  };
}

export function fairlyEqual(wanted: Json | undefined, value: Json | undefined, name: string): boolean {
  if (wanted === value) return true;
  if (typeof value === "string" && (typeof wanted === "string" || isNumber(wanted))) {
    const text = String(wanted);
    if (isPath(name, text)) return normalPath(text) === normalPath(value);
    if (instantOf(text) !== undefined) return instantOf(text) === instantOf(value);
    if (SQL.test(text)) return plainSql(text) === plainSql(value);
    if (isProse(name, text)) return sameWording(text, value);
    if (typeof wanted === "string") return false;
  }
  if (Array.isArray(wanted) && Array.isArray(value)) {
    return wanted.length === value.length && wanted.every((item, index) => fairlyEqual(item, value[index], name));
  }
  if (isObject(wanted) && isObject(value)) {
    return Object.keys({ ...wanted, ...value }).every((key) => fairlyEqual(wanted[key], value[key], key));
  }
  // An unquoted id in a task is a number, where the tool takes it as text.
  const [a, b] = [wanted, value].map((side) => (isNumber(side) || typeof side === "string" ? String(side) : ""));
  return [a, b].every((side) => /^-?(?!0\d)\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(side ?? ""))
    ? canonicalNumber(a ?? "") === canonicalNumber(b ?? "")
    : false;
}

/** Outside its quotes, neither the case nor the spacing of a statement counts. */
function plainSql(statement: string): string {
  const pieces = statement.replace(/;\s*$/, "").match(/'[^']*'|"[^"]*"|[\w.]+|\S/g) ?? [];
  return pieces.map((piece) => (/^['"]/.test(piece) ? piece : piece.toLowerCase())).join(" ");
}

/** Each holds the other, so they differ at most in how they spell their numbers. */
export function sameWording(wanted: string, value: string): boolean {
  const [a, b] = [normalText(wanted).trim(), normalText(value).trim()];
  return a === b || (new Phrase(a).isIn(b) && new Phrase(b).isIn(a));
}

function starting(start: string, fair: boolean): Condition {
  const normal = normalText(start);
  const holds: Condition["holds"] = (value, name) =>
    someText(value, name, (text, key) => {
      if (text.startsWith(start) || !fair) return text.startsWith(start);
      if (isPath(key, text)) return rooted(text).startsWith(rooted(start) + (start.endsWith("/") ? "/" : ""));
      return isProse(key, text) && normalText(text).trimStart().startsWith(normal);
    });
  return { expected: `start with ${JSON.stringify(start)}`, holds };
}

function containing(part: string, fair: boolean): Condition {
  const [exact, search] = [new Phrase(part), searchFor(part)];
  const fairly: Condition["holds"] = (value, name) =>
    someText(value, name, (text, key) => {
      if (isProse(key, text)) return search(new Wording(text));
      return exact.isIn(text) || (isPath(key, text) && exact.isIn(rooted(text)));
    });
  const literally: Condition["holds"] = (value) =>
    someText(value, "", (text) => (Array.isArray(value) || isObject(value) ? text === part : text.includes(part)));
  return { expected: `contain ${JSON.stringify(part)}`, holds: fair ? fairly : literally };
}

function rooted(path: string): string {
  return path.startsWith("/") ? normalPath(path) : `${WORKDIR}/${normalPath(path)}`.replace(/\/\.$/, "");
}

function someText(value: Json, name: string, test: (text: string, name: string) => Truth): Truth {
  if (typeof value === "string") return test(value, name);
  return some<[Leaf, string]>(leavesOf(value, name), ([leaf, key]) => leaf !== null && test(String(leaf), key));
}
