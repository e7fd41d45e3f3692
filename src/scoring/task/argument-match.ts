import { isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import { compareRanks } from "../../base/rank.ts";
import { type Condition, conditionsOf, equalling, type MadeTest } from "./conditions.ts";
import type { ArgPredicate } from "./predicates.ts";
import type { Truth } from "./truth.ts";

/** A condition that a call's arguments do not meet. */
export interface Mismatch {
  argument: string;
  expected: string;
  /** Undefined if the argument was left out. */
  actual: Json | undefined;
  /** A regex is invalid or ran out of steps, so the condition may hold after all. */
  unsure: boolean;
}

export interface Demand {
  argument: string;
  /** What is left of the argument's path. */
  rest: string;
  condition: Condition;
}

/** An argument predicate, ready for many calls. */
export class ArgumentMatch {
  readonly demands: readonly Demand[];

  constructor({ must_include = {}, must_match = {} }: ArgPredicate = {}, fair = true) {
    const conditions = [
      ...Object.entries(must_include).map(([name, value]) => [name, [equalling(value ?? null, fair)]] as const),
      ...Object.entries(must_match).map(([name, matcher]) => [name, conditionsOf(matcher, fair)] as const),
    ];
    this.demands = conditions.flatMap(([argument, all]) =>
      all.map((condition) => ({ argument, rest: argument, condition })),
    );
  }

  get size(): number {
    return this.demands.length;
  }

  /** Empty if the predicate holds. */
  mismatches(args: JsonObject, made?: MadeTest): Mismatch[] {
    return within(args, "", this.demands, made);
  }
}

const NO_PREDICATE: ArgPredicate = {};
const prepared = {
  fair: new WeakMap<ArgPredicate, ArgumentMatch>(),
  paper: new WeakMap<ArgPredicate, ArgumentMatch>(),
};

/** A task is prepared once, however many takes are scored against it. */
export function matchOf(predicate: ArgPredicate = NO_PREDICATE, fair = true): ArgumentMatch {
  const known = fair ? prepared.fair : prepared.paper;
  let match = known.get(predicate);
  if (!match) {
    match = new ArgumentMatch(predicate, fair);
    known.set(predicate, match);
  }
  return match;
}

/** Whether arguments certainly meet a predicate, by the fair rules. */
export function matchesArguments(predicate: ArgPredicate, args: JsonObject): boolean {
  return matchOf(predicate).mismatches(args).length === 0;
}

/** Demands whose paths pass through one list must all hold for one of its items. */
function within(value: Json | undefined, name: string, demands: readonly Demand[], made?: MadeTest): Mismatch[] {
  const found: Mismatch[] = [];
  let deeper: Map<string, Demand[]> | undefined;
  for (const demand of demands) {
    const { argument, rest, condition } = demand;
    // A field whose own name holds a dot wins over a path.
    const step = isObject(value) && Object.hasOwn(value, rest) ? rest : (/^(?:\[\]|.[^.[]*)/s.exec(rest)?.[0] ?? "");
    if (step === rest && step !== "[]") {
      const actual = rest === "" ? value : fieldOf(value, rest);
      const holds = actual !== undefined && condition.holds(actual, rest || name, made);
      if (!holds) found.push({ argument, expected: condition.expected, actual, unsure: holds === null });
    } else {
      deeper ??= new Map();
      const next = { ...demand, rest: rest.slice(step.length).replace(/^\./, "") };
      deeper.set(step, [...(deeper.get(step) ?? []), next]);
    }
  }
  for (const [step, inner] of deeper ?? []) {
    found.push(
      ...(step === "[]" ? bestItem(value, name, inner, made) : within(fieldOf(value, step), step, inner, made)),
    );
  }
  return found;
}

function bestItem(value: Json | undefined, name: string, demands: readonly Demand[], made?: MadeTest): Mismatch[] {
  let best: Mismatch[] | undefined;
  for (const item of Array.isArray(value) ? value : [value]) {
    const found = within(item, name, demands, made);
    if (!best || isNearer(found, best)) best = found;
    if (best.length === 0) break;
  }
  return best ?? within(undefined, name, demands);
}

/** Whether arguments with these mismatches meet their predicate. Null if only a regex that gave up is in the way. */
export function truthOf(mismatches: readonly Mismatch[]): Truth {
  return mismatches.length === 0 || (mismatches.every(({ unsure }) => unsure) ? null : false);
}

/** How far arguments are from a predicate. */
export function distanceOf(mismatches: readonly Mismatch[]): [certain: number, any: number] {
  return [mismatches.filter(({ unsure }) => !unsure).length, Number(mismatches.length > 0)];
}

export function isNearer(a: readonly Mismatch[], b: readonly Mismatch[]): boolean {
  return compareRanks(distanceOf(a), distanceOf(b)) < 0;
}

function fieldOf(value: Json | undefined, name: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}
