import { type Condition, conditionsOf, factsIn, saying } from "./conditions.ts";
import { describePattern } from "./describe-pattern.ts";
import { cellsOf, linesWithTitles } from "./lines.ts";
import type { Fact } from "./predicates.ts";
import type { ChangeMatcher } from "./value-pattern.ts";

/** A whole cell of a row, or the value of a setting, in quotes that it does not need. */
const QUOTED_VALUE = /(?<=^|[,;\t]|[:-] |\w=)(["'])([^"',;\t]*)\1(?=$|[,;\t])/g;

const prepared = new WeakMap<ChangeMatcher, Condition[]>();

/** In a change, `contains` looks for a fact, whatever the field is called. */
export function plainConditions(matcher: ChangeMatcher): Condition[] {
  const {
    starts_with,
    other_than,
    regex,
    contains_none,
    made_by,
    contains = [],
    contains_all = [],
    facts = [],
  } = matcher;
  const given = [starts_with, other_than, regex, contains_none, made_by].some((part) => part !== undefined);
  const conditions = prepared.get(matcher) ?? [
    ...[...[contains].flat(), ...contains_all, ...facts].map(saying),
    ...(matcher.lines ?? []).map(sayingTogether),
    ...(matcher.cells ? [inCells(matcher.cells)] : []),
    ...(given ? conditionsOf({ starts_with, other_than, regex, contains_none, made_by }, true) : []),
  ];
  prepared.set(matcher, conditions);
  return conditions;
}

function sayingTogether(facts: Fact[]): Condition {
  const holds: Condition["holds"] = (value) => {
    const lines = typeof value === "string" ? linesWithTitles(value) : Array.isArray(value) ? value : [value];
    return lines.some((line) => facts.every((fact) => factsIn(line).holds(fact)));
  };
  return { expected: describePattern({ lines: [facts] }), holds };
}

function inCells(cells: Fact[][]): Condition {
  const holds: Condition["holds"] = (value) => {
    const given = cellsOf(String(value));
    return cells.every((facts, at) => facts.every((fact) => factsIn(given[at] ?? "").holds(fact)));
  };
  return { expected: describePattern({ cells }), holds };
}

/** `port=80` for `port = 80`, and `a,b c` for `a,"b c"`. */
export function tight(line: string): string {
  return line
    .replace(QUOTED_VALUE, "$2")
    .replaceAll("'", '"')
    .replace(/\s+/g, " ")
    .replace(/ ?([=:,;|<>+/()[\]{}]) ?/g, "$1");
}
