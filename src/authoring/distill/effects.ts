/** The writes that a task requires, and the other tools that are known to do the same. */

import { canonicalJson, type JsonObject } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { familyOf } from "../../mcp/tools/meaning.ts";
import { mismatchesOf } from "../../scoring/check/call-match.ts";
import { matchesArguments } from "../../scoring/task/argument-match.ts";
import { searchFor } from "../../scoring/task/wording.ts";
import type { Constraint } from "./constraint.ts";
import { constraintsOf, predicateFrom } from "./constraints.ts";
import { argumentsIn, changesState, isPayload, namingArguments, replaces } from "./roles.ts";
import type { Sources } from "./sources.ts";

/** One tool's way to an effect. */
export interface Route {
  call: Exchange;
  constraints: Constraint[];
}

/** The first route is the reference's. */
export type Effect = [Route, ...Route[]];

/** Each item of a batch is an effect of its own, so that one call or several will do. A write that was replaced is none. */
export function effectsOf(sources: Sources): Effect[] {
  const writes = sources.calls.filter((call) => changesState(sources.trace, call));
  const places = new Map(writes.map((call) => [call, placeOf(call, sources)]));
  const lastAt = new Map(Array.from(places, ([call, place]) => [place, call]));
  const effects = new Map<string, Effect>();
  for (const [call, place] of places) {
    if (place !== undefined && lastAt.get(place) !== call) continue;
    for (const route of routesOf(call, sources)) {
      const key = canonicalJson([
        call.server,
        call.tool ?? "",
        route.constraints.map(({ argument, matcher }) => [argument, matcher as JsonObject]),
      ]);
      effects.delete(key);
      effects.set(key, [route]);
    }
  }
  return [...effects.values()];
}

/** What a write replaces, if it does and names it. */
function placeOf(call: Exchange, { trace }: Sources): string | undefined {
  if (!replaces(call)) return undefined;
  const names = namingArguments(call, trace).map(
    ({ path, value, role }) => `${path}=${role === "path" ? normalPath(String(value)) : value}`,
  );
  return names.length > 0 ? canonicalJson([call.server, ...names.sort(), call.tool ?? ""]) : undefined;
}

function routesOf(call: Exchange, sources: Sources): Route[] {
  const args = call.arguments;
  const [name = "", items] =
    Object.entries(args).find(([key, value]) => {
      const flat = Array.isArray(value) && value.every((item) => typeof item === "string");
      return Array.isArray(value) && value.length > 0 && !(flat && argumentsIn({ [key]: value })[0]?.role === "prose");
    }) ?? [];
  const shares = Array.isArray(items) ? items.map((item) => ({ ...args, [name]: [item] })) : [args];
  return shares.map((share) => ({ call, constraints: constraintsOf(call, share, sources) }));
}

/** The effect as far as another successful take has it too, with that take's route. Undefined if it has nothing like it. */
export function sharedWith(effect: Effect, other: Sources): Effect | undefined {
  const holding = (route: Route, call: Exchange): Constraint[] =>
    route.constraints.filter((one) => mismatchesOf(other.trace, call, predicateFrom([one])).length === 0);
  const writes = other.calls.filter((call) => changesState(other.trace, call));
  for (const [index, route] of effect.entries()) {
    const calls = writes.filter((call) => sameTool(other, route.call, call));
    const [best] = calls.map((call) => holding(route, call)).sort((a, b) => b.length - a.length);
    const aimed =
      best?.some(({ about }) => about === "target") || !route.constraints.some(({ about }) => about === "target");
    if (best && aimed) return effect.with(index, { ...route, constraints: best }) as Effect;
  }
  const candidates = writes.filter((call) => !effect.some((route) => sameTool(other, route.call, call)));
  const [found] = candidates
    .flatMap((call) => routesOf(call, other))
    .map((route) => ({ route, ...likeness(effect[0], route) }))
    .filter(({ aimed, facts }) => aimed || facts.length > 0)
    .sort((a, b) => Number(b.aimed) - Number(a.aimed) || b.facts.length - a.facts.length);
  if (!found) return undefined;
  const only = (route: Route): Route => narrowed(route, found.facts);
  const [first, ...rest] = effect;
  return [only(first), ...rest.map(only), only(found.route)];
}

/**
 * The effect with the routes that any other take shows. Nothing says that such a take succeeded, so its call must be of
 * the same family and server, have the same target and hold every fact.
 */
export function withRoutesFrom(effect: Effect, other: Sources): Effect {
  const [reference] = effect;
  const wanted = contentsOf(reference);
  const stored = storedBy(reference.call);
  const routes: Effect = [...effect];
  for (const call of wanted.length > 0 || stored ? other.calls : []) {
    if (call.server !== reference.call.server || familyOf(call.tool ?? "") !== familyOf(reference.call.tool ?? ""))
      continue;
    if (routes.some((route) => sameTool(other, route.call, call)) || !changesState(other.trace, call)) continue;
    if (wanted.length === 0 && storedBy(call) !== stored) continue;
    if (!wanted.every((text) => searchFor(text)(other.trace.asked(call)))) continue;
    const route = routesOf(call, other).find((one) => {
      const { aimed, facts } = likeness(reference, one);
      const asStrict = wanted.length > 0 || one.constraints.length >= reference.constraints.length;
      return aimed && asStrict && facts.length === wanted.length;
    });
    if (route) routes.push(narrowed(route, wanted));
  }
  return routes;
}

/** The values that a call puts in place of the old ones, or "". Adding a value is another effect than setting it. */
function storedBy(call: Exchange): string {
  const payloads = replaces(call) ? argumentsIn(call.arguments).filter(isPayload) : [];
  return payloads.map(({ value }) => String(value)).join("\n");
}

function sameTool({ trace }: Sources, a: Exchange, b: Exchange): boolean {
  return trace.keyOf(a.server, a.tool ?? "") === trace.keyOf(b.server, b.tool ?? "");
}

function contentsOf({ constraints }: Route): string[] {
  return constraints.flatMap(({ about, matcher }) => (about === "content" ? (matcher.contains ?? []) : []));
}

/** Whether two routes have a target in common, and the facts of the first that the second carries too. */
function likeness(first: Route, second: Route): { aimed: boolean; facts: string[] } {
  const targets = ({ constraints }: Route): string[] =>
    constraints.flatMap(({ about, matcher }) =>
      about === "target" ? normalPath(String(matcher.equals ?? matcher.starts_with)) : [],
    );
  const aimed = targets(first).some((target) => targets(second).includes(target));
  return { aimed, facts: contentsOf(first).filter((text) => proseHolding(second, text) !== undefined) };
}

function proseHolding({ call }: Route, text: string): string | undefined {
  const paths = argumentsIn(call.arguments)
    .filter((argument) => argument.role === "prose" || isPayload(argument))
    .map(({ path }) => path.replace(/(?:\[\])+$/, ""));
  return paths.find((path) => matchesArguments({ must_match: { [path]: { contains: text } } }, call.arguments));
}

/** A route whose free text is asked for exactly these facts. */
function narrowed(route: Route, facts: readonly string[]): Route {
  const rest = route.constraints.filter(({ about, matcher }) => about !== "content" || matcher.contains === undefined);
  const contents = facts.flatMap((text): Constraint[] => {
    const own = route.constraints.find(({ matcher }) => matcher.contains === text);
    if (own) return own.about === "content" ? [own] : [];
    const argument = proseHolding(route, text);
    return argument === undefined ? [] : [{ argument, about: "content", matcher: { contains: text } }];
  });
  return { ...route, constraints: [...rest, ...contents] };
}
