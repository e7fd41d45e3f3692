import { asObject, type JsonObject, parseJson, stringifyJson } from "../../base/json/json.ts";
import type { Rules, ToolRule } from "../../mcp/tools/rules.ts";
import { matchesArguments } from "../../scoring/task/argument-match.ts";
import type { Matcher } from "../../scoring/task/predicates.ts";
import { type ConfigFields, type ToolConfig, writtenRulesSchema } from "./config-schema.ts";

type Written = Pick<ConfigFields, "tools" | "shared_state" | "unrecorded_writes">;

/** From a config, or from what `writtenRules` stored in a take. Stored rules that no longer parse count as none. */
export function rulesOf(source: Written | JsonObject | undefined): Rules {
  const { tools = {}, shared_state = [], unrecorded_writes } = writtenRulesSchema.safeParse(source ?? {}).data ?? {};
  return {
    sharedState: shared_state,
    tools: new Map(Object.entries(tools).map(([name, tool]) => [name, ruleOf(tool)])),
    assumeWrites: unrecorded_writes === "assume",
  };
}

/** What a take stores as `meta.rules`. Undefined if the config has no rules. */
export function writtenRules({ tools, shared_state, unrecorded_writes }: Written): JsonObject | undefined {
  if (Object.keys(tools).length + shared_state.length === 0 && unrecorded_writes !== "assume") return undefined;
  return asObject(parseJson(stringifyJson({ tools, shared_state, unrecorded_writes })));
}

function ruleOf({ effect, same_as, ...lists }: ToolConfig): ToolRule {
  const rule: ToolRule = {
    ...lists,
    sameAs: same_as,
    effect: typeof effect === "object" ? readIf(effect.read_if) : effect,
  };
  // An absent field must not hide the one that the tool inherits through `same_as`.
  return Object.fromEntries(Object.entries(rule).filter(([, value]) => value !== undefined));
}

/** A task's matcher is content with one item of a list. A batch of statements is a read only if each of them is. */
function readIf(matchers: Record<string, Matcher>): (args: JsonObject) => boolean {
  const predicates = Object.entries(matchers).map(([name, matcher]) => ({ name, must_match: { [name]: matcher } }));
  return (args) =>
    predicates.every((predicate) => {
      const value = args[predicate.name];
      const each =
        Array.isArray(value) && value.length > 0 ? value.map((item) => ({ [predicate.name]: item })) : [args];
      return each.every((one) => matchesArguments(predicate, one));
    });
}
