import { asObject, type JsonObject } from "../../base/json/json.ts";
import { Memo } from "../../base/memo.ts";
import { withDefaults } from "./arguments.ts";
import type { Effect, ToolRule } from "./rules.ts";
import { ALWAYS_VERB, ONLY_READING, READ_VERBS, VERB_AFTER_NOUN, WRITE_VERBS, wordsOf } from "./vocabulary.ts";

export interface ToolClass {
  effect: Effect;
  by: "config" | "readOnlyHint" | "name" | "nothing";
}

const byName = new Memo<string, Effect>(1024);

/** `definition` is the tool's entry in `tools/list`. Without `args`, a tool that is only sometimes a read is a write. */
export function classify(
  tool: string,
  definition: JsonObject | undefined,
  rule: ToolRule = {},
  args?: JsonObject,
): ToolClass {
  if (typeof rule.effect === "function") {
    const reads = args && rule.effect(asObject(withDefaults(args, asObject(definition?.inputSchema))));
    return { effect: reads ? "read" : "write", by: "config" };
  }
  if (rule.effect) return { effect: rule.effect, by: "config" };
  const hint = asObject(definition?.annotations).readOnlyHint;
  if (typeof hint === "boolean") return { effect: hint ? "read" : "write", by: "readOnlyHint" };
  const effect = byName.get(tool, () => effectOfName(tool));
  return { effect, by: effect === "unknown" ? "nothing" : "name" };
}

/** Whether a call may be sent to a live server that nothing resets. A name is not enough for that. */
export function isDeclaredRead({ effect, by }: ToolClass): boolean {
  return effect === "read" && by !== "name";
}

/** The first verb decides, since later ones are often nouns (`get_commit`). A last verb after a noun decides too. */
function effectOfName(tool: string): Effect {
  const words = wordsOf(tool);
  const first = words.findIndex((word) => READ_VERBS.has(word) || WRITE_VERBS.has(word));
  const verb = words[first];
  if (verb === undefined) return "unknown";
  if (WRITE_VERBS.has(verb)) return "write";
  const later = words.slice(first + 1);
  if (later.some((word) => word === "and" || word === "or" || word === "then")) {
    return later.some((word) => WRITE_VERBS.has(word)) ? "write" : "unknown";
  }
  const last = later.at(-1) ?? "";
  return ALWAYS_VERB.test(last) || (!ONLY_READING.test(verb) && VERB_AFTER_NOUN.test(last)) ? "write" : "read";
}
