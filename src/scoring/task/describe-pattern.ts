/** Matchers and patterns in words. Each description completes "the value must ...". */

import { type Json, stringifyJson } from "../../base/json/json.ts";
import type { Fact } from "./predicates.ts";
import { type ChangeMatcher, type ItemsPattern, patternOf } from "./value-pattern.ts";

export function describeFact(fact: Fact): string {
  const [first = "", ...others] = [fact].flat().map((spelling) => JSON.stringify(spelling));
  return others.length > 0 ? `${first} (or ${others.join(", ")})` : first;
}

export function describePattern(written: Json): string {
  const pattern = patternOf(written);
  if (pattern.form === "matcher") return describeMatcher(pattern.matcher);
  if (pattern.form !== "fields") return `be ${stringifyJson(written)}`;
  const fields = Array.from(pattern.fields, ([name, inner]) => `${name} to ${describePattern(inner)}`);
  return fields.length > 0 ? `have ${fields.join(" and ")}` : "be {}";
}

export function describeMatcher(matcher: ChangeMatcher): string {
  const { equals, starts_with, contains, contains_all = [], contains_none, facts, in_any_order } = matcher;
  const { made_by, other_than, regex, any, digest, under, adds, removes } = matcher;
  const parts = [
    equals !== undefined && equals !== null && `be ${stringifyJson(equals)}`,
    starts_with !== undefined && `start with ${JSON.stringify(starts_with)}`,
    ...[contains ?? [], contains_all].flat().map((part) => `contain ${JSON.stringify(part)}`),
    facts && (facts.length > 0 ? `say ${facts.map(describeFact).join(" and ")}, in any words` : "be any text"),
    ...(matcher.lines ?? []).map((group) => `have a line with ${group.map(describeFact).join(" and ")}`),
    ...(matcher.cells ?? []).flatMap((group, at) =>
      group.length > 0 ? `have ${group.map(describeFact).join(" and ")} in cell ${at + 1}` : [],
    ),
    contains_none && `not mention ${contains_none.map(describeFact).join(" or ")}`,
    in_any_order && `be ${stringifyJson(in_any_order)} in any order`,
    made_by && `name what "${made_by}" made`,
    other_than && `be none of ${stringifyJson(other_than)}`,
    regex !== undefined && `match /${regex}/`,
    any && "be anything",
    digest && `be the text with the digest ${digest}`,
    under && `stand under ${JSON.stringify(under)}`,
    removes && `lose ${describeItems(removes)}`,
    adds && `gain ${describeItems(adds)}`,
  ];
  return parts.filter(Boolean).join(" and ") || "be given";
}

function describeItems(items: ItemsPattern): string {
  if (items === "any") return "anything";
  if (!Array.isArray(items)) return `text that must ${describePattern(items)}`;
  const described = items.map((item) =>
    describePattern(item).replace(/^be |^(?=.)/, (be) => (be ? "" : "one that must ")),
  );
  return described.join(" and ") || "nothing";
}
