import type { Rules, ToolRule } from "../replay/rules.ts";
import { matchesArguments } from "../task/argument-match.ts";
import { asObject, type JsonObject, parseJson, stringifyJson } from "../wire/json.ts";
import { type ConfigFields, type ToolConfig, writtenRulesSchema } from "./config-schema.ts";

type Written = Pick<ConfigFields, "tools" | "shared_state">;

/** From a config, or from what `writtenRules` stored in a take. Stored rules that no longer parse count as none. */
export function rulesOf(source: Written | JsonObject | undefined): Rules {
  const { tools = {}, shared_state = [] } = writtenRulesSchema.safeParse(source ?? {}).data ?? {};
  return {
    sharedState: shared_state,
    tools: new Map(Object.entries(tools).map(([name, tool]) => [name, ruleOf(tool)])),
  };
}

/** What a take stores as `meta.rules`. Undefined if the config has no rules. */
export function writtenRules({ tools, shared_state }: Written): JsonObject | undefined {
  if (Object.keys(tools).length + shared_state.length === 0) return undefined;
  return asObject(parseJson(stringifyJson({ tools, shared_state })));
}

function ruleOf({ effect, same_as, ...lists }: ToolConfig): ToolRule {
  const predicate = typeof effect === "object" ? { must_match: effect.read_if } : {};
  const rule: ToolRule = {
    ...lists,
    sameAs: same_as,
    effect: typeof effect === "object" ? (args) => matchesArguments(predicate, args) : effect,
  };
  // An absent field must not hide the one that the tool inherits through `same_as`.
  return Object.fromEntries(Object.entries(rule).filter(([, value]) => value !== undefined));
}
