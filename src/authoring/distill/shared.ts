/** From the checkpoints of several right takes to those that all of them meet. */

import {
  asArray,
  asObject,
  canonicalJson,
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  leavesOf,
} from "../../base/json/json.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { familyOf, overwrites } from "../../mcp/tools/meaning.ts";
import { FactText } from "../../scoring/task/facts/fact-text.ts";
import type { ArgPredicate, Fact, Matcher } from "../../scoring/task/predicates.ts";
import { type ChangeCheckpoint, rangeOf, type ToolEffect } from "../../scoring/task/task-spec.ts";
import { patternOf } from "../../scoring/task/value-pattern.ts";
import { predicateOf } from "./arguments.ts";
import { textIn } from "./sources.ts";

export type Outcome = ChangeCheckpoint | ToolEffect;
type Warn = (text: string) => void;

/** What only some takes did is allowed, and not required. Where they differ, only what they have in common is. */
export function sharedOutcomes(ours: readonly Outcome[], theirs: readonly Outcome[], warn: Warn): Outcome[] {
  const left = new Set(theirs);
  const partners = new Map<Outcome, Outcome>();
  // The best matches go first, so that an item of a batch finds its own counterpart.
  for (const isMatch of [
    isSame,
    ...[1, 0.5, 0].map((least) => (a: Outcome, b: Outcome) => likeness(a, b) > least - 1e-9 && likeness(a, b) > 0),
  ]) {
    for (const one of ours.filter((checkpoint) => !partners.has(checkpoint))) {
      const partner = Array.from(left).find((other) => isMatch(one, other));
      if (partner && left.delete(partner)) partners.set(one, partner);
    }
  }
  const ids = new Set(ours.map(({ checkpoint_id }) => checkpoint_id));
  const optional = (one: Outcome): Outcome => ({
    ...one,
    required: false,
    count: one.count && { max: rangeOf(one.count).max },
  });
  const merged = ours.map((one) => {
    const other = partners.get(one);
    if (!other) return optional(one);
    const loosened = (): void =>
      warn(
        `The takes differ in "${one.checkpoint_id}", so the task requires only what they share there. Check that all of them are right.`,
      );
    const [a, b] = [rangeOf(one.count), rangeOf(other.count)];
    const count = jsonEquals(one.count, other.count)
      ? one.count
      : { min: Math.min(a.min, b.min), max: Math.max(...[one, other].map(({ count }) => rangeOf(count ?? 1).max)) };
    if (one.kind === "change")
      return { ...one, count, after: common(one.after, (other as ChangeCheckpoint).after, loosened) };
    return { ...withRoute(one, other as ToolEffect, loosened), count };
  });
  const extra = [...left].map((one) => {
    let id = one.checkpoint_id;
    while (ids.has(id)) id += "b";
    ids.add(id);
    return { ...optional(one), checkpoint_id: id };
  });
  return [...merged, ...extra];
}

export function sharedFacts(facts: readonly Fact[], texts: readonly string[]): Fact[] {
  const held = texts.map((text) => new FactText(text));
  return facts.filter((fact) => held.every((text) => text.holds(fact)));
}

/** Nothing says that any other take was right, so its tool is accepted only for the same values on the same target. */
export function withSameWrite(ours: ToolEffect, theirs: readonly ToolEffect[]): ToolEffect {
  const [wanted, mine] = [valuesOf(ours), ours.equivalence_set[0]?.tool_name ?? ""];
  const hasWording = Object.values(ours.arg_predicate?.must_match ?? {}).some(({ facts }) => facts?.length);
  const same = theirs.find((other) => {
    const { server_id, tool_name = "" } = other.equivalence_set[0] ?? {};
    const isAlike =
      familyOf(tool_name) === familyOf(mine) && (hasWording || overwrites(tool_name) === overwrites(mine));
    const isNew = ours.equivalence_set.every((tool) => tool.server_id === server_id && tool.tool_name !== tool_name);
    return isNew && isAlike && wanted.length > 1 && wanted.every((value) => valuesOf(other).includes(value));
  });
  return same ? withRoute(ours, same, () => {}) : ours;
}

function isSame(a: Outcome, b: Outcome): boolean {
  const plain = ({ checkpoint_id: _id, required: _required, ...rest }: Outcome): string => canonicalJson(rest as Json);
  return plain(a) === plain(b);
}

/** From 0, for two that cannot be the same step, to 1. */
function likeness(a: Outcome, b: Outcome): number {
  const [ours, theirs] = [valuesOf(a), valuesOf(b)];
  const share = ours.filter((value) => theirs.includes(value)).length / (ours.length || 1);
  if (a.kind === "change") {
    const isTarget =
      b.kind === "change" &&
      jsonEquals([a.target, a.op, a.from, a.where] as Json, [b.target, b.op, b.from, b.where] as Json);
    return isTarget ? Math.max(share, 0.01) : 0;
  }
  if (b.kind !== "tool_effect") return 0;
  const isTool = routeOf(a, b) >= 0;
  const isFamily = familyOf(a.equivalence_set[0]?.tool_name ?? "") === familyOf(b.equivalence_set[0]?.tool_name ?? "");
  return isTool
    ? a.arg_predicate?.must_include
      ? share
      : Math.max(share, 0.01)
    : isFamily && share >= 0.5
      ? share * 0.9
      : 0;
}

function valuesOf(checkpoint: Outcome): string[] {
  const { must_include = {}, must_match = {} } = (checkpoint.kind === "tool_effect" && checkpoint.arg_predicate) || {};
  const demands = checkpoint.kind === "change" ? checkpoint.after : [must_include, must_match as JsonObject];
  return Array.from(leavesOf(demands), ([leaf]) =>
    normalPath(String(leaf))
      .toLowerCase()
      .replace(/(?<=\d),(?=\d{3})/g, ""),
  );
}

function routeOf(ours: ToolEffect, { equivalence_set: [tool] }: ToolEffect): number {
  return ours.equivalence_set.findIndex(
    ({ server_id, tool_name }) => server_id === tool?.server_id && tool_name === tool.tool_name,
  );
}

function withRoute(ours: ToolEffect, theirs: ToolEffect, loosened: () => void): ToolEffect {
  const at = routeOf(ours, theirs);
  const [tool, route] = [theirs.equivalence_set[0], ours.equivalence_set[at]];
  if (!route && tool) {
    const final_for = ours.final_for?.every((name) => Object.hasOwn(theirs.arg_predicate?.must_include ?? {}, name))
      ? ours.final_for
      : undefined;
    return {
      ...ours,
      final_for,
      equivalence_set: [...ours.equivalence_set, { ...tool, arg_predicate: theirs.arg_predicate }],
    };
  }
  const arg_predicate = commonPredicate(route?.arg_predicate ?? ours.arg_predicate, theirs.arg_predicate, loosened);
  return route?.arg_predicate
    ? { ...ours, equivalence_set: ours.equivalence_set.with(at, { ...route, arg_predicate }) }
    : { ...ours, arg_predicate };
}

function commonPredicate(a: ArgPredicate = {}, b: ArgPredicate = {}, loosened: () => void): ArgPredicate {
  const [ours = {}, theirs = {}] = [a, b].map(({ must_include = {}, must_match }): Record<string, Matcher> => {
    return {
      ...Object.fromEntries(Object.entries(must_include).map(([name, equals]) => [name, { equals }])),
      ...must_match,
    };
  });
  const names = Object.keys(ours).filter((name) => Object.hasOwn(theirs, name));
  const demands = names.map((name): [string, Matcher] => {
    const [mine = {}, other = {}] = [ours[name], theirs[name]];
    const isPath = typeof mine.equals === "string" && normalPath(mine.equals) === normalPath(String(other.equals));
    if (isPath || (mine.made_by && other.made_by && !mine.facts)) return [name, mine];
    const matcher = asObject(common(mine as Json, other as Json, loosened));
    return [name, matcher.any ? { facts: [] } : matcher];
  });
  const hasOthers = Object.keys({ ...ours, ...theirs }).length > names.length;
  return { ...predicateOf(new Map(demands)), nothing_else: (a.nothing_else && !hasOthers) || undefined };
}

function common(a: Json | undefined, b: Json | undefined, loosened: () => void): Json | undefined {
  if (jsonEquals(a, b)) return a;
  const [ours, theirs] = [asObject(a), asObject(b)];
  const forms = [a, b].map((side) => patternOf(side ?? null).form);
  if (forms.every((form) => form === "fields")) {
    return Object.fromEntries(
      Object.keys({ ...ours, ...theirs }).map((name) => [name, common(ours[name], theirs[name], loosened)]),
    );
  }
  if ((ours.adds ?? ours.removes) && (theirs.adds ?? theirs.removes)) {
    const items = (name: string): Json | undefined => {
      const shared = common(ours[name], theirs[name], loosened);
      return isObject(shared) && shared.any ? "any" : shared;
    };
    return { removes: items("removes"), adds: items("adds") };
  }
  const hasFacts = (side: Json | undefined): boolean => /"(?:facts|lines|cells)":/.test(canonicalJson(side ?? null));
  const worded = [a, b].find(hasFacts);
  if (worded !== undefined && a !== undefined && b !== undefined) {
    const all = [worded].flat().flatMap((item) => {
      const { facts, lines, cells } = asObject(item);
      return [...asArray(facts), ...[lines, cells].flatMap(asArray).flat()];
    }) as Fact[];
    const facts = sharedFacts(all, [textIn(a), textIn(b)]);
    if (facts.length === 0 && all.length > 0) loosened();
    return { facts, ...(ours.made_by !== undefined && theirs.made_by !== undefined && { made_by: ours.made_by }) };
  }
  loosened();
  return { any: true };
}
