/** A batch is judged item by item, so that one call with two items equals two calls with one. */

import { isObject, type Json } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { matchOf } from "../task/argument-match.ts";
import type { ArgPredicate } from "../task/predicates.ts";

/** The way through nested lists that all of a tool's predicates take, such as `["entities", "[]"]`. Empty for none. */
export function batchPathOf(predicates: readonly (ArgPredicate | undefined)[]): string[] {
  const paths = predicates.map((predicate) => {
    const all = matchOf(predicate).demands.map(({ argument }): string[] => argument.match(/\[\]|[^.[]+/g) ?? []);
    const lists = all.map((steps) => steps.slice(0, steps.lastIndexOf("[]") + 1));
    const wholes = new Set(all.map((steps) => steps.join(".")));
    // A list that a condition names as a whole stays whole.
    const open = lists.filter(
      (steps) => !steps.some((step, index) => step === "[]" && wholes.has(steps.slice(0, index).join("."))),
    );
    return open.sort((a, b) => b.length - a.length)[0] ?? [];
  });
  const [first = []] = paths;
  const length = first.findIndex((step, index) => paths.some((steps) => steps[index] !== step));
  const shared = length < 0 ? first : first.slice(0, length);
  return shared.slice(0, shared.lastIndexOf("[]") + 1);
}

/** A copy of the call for each item, with that item alone in its list. */
export function itemsOf(call: Exchange, path: readonly string[]): Exchange[] {
  const all = path.length === 0 ? [] : split(call.arguments, path);
  return all.length < 2 ? [call] : all.map((args) => ({ ...call, arguments: args as Exchange["arguments"] }));
}

function split(value: Json, [step, ...rest]: readonly string[]): Json[] {
  if (step === "[]" && Array.isArray(value) && value.length > 0)
    return value.flatMap((item) => split(item, rest).map((one) => [one]));
  const inner = step !== undefined && isObject(value) ? value[step] : undefined;
  return inner === undefined
    ? [value]
    : split(inner, rest).map((one) => ({ ...(value as object), [step as string]: one }));
}
