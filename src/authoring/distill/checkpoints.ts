import { asObject, stringifyJson } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { overwrites } from "../../mcp/tools/meaning.ts";
import { END } from "../../scoring/check/assessment.ts";
import type { Checkpoint, ToolEffect } from "../../scoring/task/task-spec.ts";
import { constraintsOf, predicateFrom } from "./constraints.ts";
import type { Effect } from "./effects.ts";
import type { Reading } from "./readings.ts";
import { argumentsIn, baseName, changesState, namingArguments } from "./roles.ts";
import type { Sources } from "./sources.ts";
import { slugOf } from "./words.ts";

/** Routes with one predicate share it; any other brings its own. */
export function effectCheckpoint(effect: Effect): ToolEffect {
  const [first, ...others] = effect.map(({ constraints }) => predicateFrom(constraints));
  const [{ call, constraints }] = effect;
  const subject = constraints.find(({ about }) => about === "target")?.fact?.text ?? "";
  return {
    checkpoint_id: slugOf(`${call.tool} ${subject}`),
    kind: "tool_effect",
    equivalence_set: effect.map(({ call: { server, tool = "" } }, index) => {
      const own =
        index > 0 && stringifyJson(others[index - 1]) !== stringifyJson(first) ? (others[index - 1] ?? {}) : undefined;
      return { server_id: server, tool_name: tool, arg_predicate: own };
    }),
    arg_predicate: first,
    must_succeed: true,
  };
}

/** The arguments that name what an effect's tool overwrites, if it surely does and the effect asks something of the content. */
export function overwrittenPlace(effect: Effect, { trace }: Sources): string[] | undefined {
  const [{ call, constraints }] = effect;
  const { server, tool = "" } = call;
  const definition = asObject(trace.definitions.get(server)?.get(tool));
  const mayAdd =
    asObject(definition.annotations).destructiveHint === false ||
    Object.keys({ ...asObject(trace.schemaOf(server, tool).properties), ...call.arguments }).some((name) =>
      /append|mode|offset|insert/i.test(name),
    );
  if (mayAdd || !overwrites(tool) || !constraints.some(({ about }) => about === "content")) return undefined;
  const names = namingArguments(call, trace).map(({ path }) => path);
  const isShared = (name: string): boolean => effect.every((route) => Object.hasOwn(route.call.arguments, name));
  return names.length > 0 && names.every(isShared) ? names : undefined;
}

/**
 * "This value was obtained" where the result has one that every take obtained. A read with no value to show for it is
 * required as a call, to any tool that gave the same answer in one of the `witnesses`.
 */
export function readingCheckpoint(
  reading: Reading,
  takes: readonly Sources[],
  witnesses: readonly Sources[],
): Checkpoint | undefined {
  const { call, values, either } = reading;
  const [reference] = takes;
  if (!reference || reading.locates) return undefined;
  const subject = argumentsIn(call.arguments).find(({ role }) => role !== "option")?.value ?? "";
  const checkpoint_id = `read-${slugOf(baseName(String(subject)), 3) || slugOf(call.server)}`;
  const shared = [...values].filter((value) => takes.every((take) => take.teller(value, END)));
  if (shared.length > 0 || either) {
    const predicate = shared.length > 0 ? { contains_all: shared } : { contains_any: either };
    return { checkpoint_id, kind: "value_produced", predicate, scope: "any_tool_result" };
  }
  if (values.size > 0 || call.tool === undefined) return undefined;
  const said = reference.trace.said(call).raw;
  const routes = new Map<string, Effect[number]>();
  for (const take of [...takes, ...witnesses]) {
    const same = (other: Exchange): boolean =>
      other.tool !== undefined && !changesState(take.trace, other) && take.trace.said(other).raw === said;
    for (const other of take === reference ? [call] : take.calls.filter(same)) {
      const key = take.trace.keyOf(other.server, other.tool ?? "");
      const route = { call: other, constraints: constraintsOf(other, other.arguments, take) };
      // Two empty answers are alike whatever was asked, so the question must be alike too.
      const [first = route] = routes.values();
      if (!routes.has(key) && factsOf(route) === factsOf(first)) routes.set(key, route);
    }
  }
  return { ...effectCheckpoint([...routes.values()] as Effect), checkpoint_id };
}

function factsOf({ constraints }: Effect[number]): string {
  return constraints
    .map(({ fact }) => fact?.text)
    .sort()
    .join("\n");
}
