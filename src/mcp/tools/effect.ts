import { asObject, asString, type JsonObject } from "../../base/json/json.ts";
import { Memo } from "../../base/memo.ts";
import { withDefaults } from "./arguments.ts";
import type { Effect, ToolRule } from "./rules.ts";
import {
  ACTIONS,
  ALSO_NOUN,
  ALSO_OBJECT,
  ALWAYS_VERB,
  CONSUMED,
  MANNER,
  ONLY_READING,
  READ_VERBS,
  READING_ACTION,
  REMOVING_VERBS,
  VERB_AFTER_NOUN,
  WRITE_VERBS,
  wordsOf,
} from "./vocabulary.ts";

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
  const named = byName.get(tool, () => effectOfName(tool));
  const effect = named === "read" && definition && speaksOfWriting(definition) ? "unknown" : named;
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
  const isOnlyVerb = ONLY_READING.test(verb);
  if (ALWAYS_VERB.test(last) || (!isOnlyVerb && VERB_AFTER_NOUN.test(last))) return "write";
  // `status_change` and `search_index_rebuild` start with a noun, and `git_fetch` says nothing of what it reads.
  const core = later.slice(0, later.findLastIndex((word) => !MANNER.test(word)) + 1);
  const mayAct = ALSO_NOUN.test(verb) ? actsOnNoun(core) : first > 0 && core.length === 0 && verb === "fetch";
  return mayAct || later.some((word) => CONSUMED.has(word)) ? "unknown" : "read";
}

/** Before the last word, only what is never a noun counts: `list_remove_item` acts, and `list_merge_requests` reads. */
function actsOnNoun(words: readonly string[]): boolean {
  const last = words.at(-1) ?? "";
  if (words.some((word) => ALWAYS_VERB.test(word) || REMOVING_VERBS.has(word))) return true;
  return isAction(last) && !(words.length === 1 && ALSO_OBJECT.test(last));
}

function isAction(word: string): boolean {
  const stems = [word, word.replace(/^(?:re|un|de)/, "")];
  return (
    stems.some((stem) => WRITE_VERBS.has(stem) || ACTIONS.has(stem)) ||
    /..(?:ify|i[sz]e)$/.test(word.replace(/size$/, ""))
  );
}

/** A name is the weakest sign of a read, so anything else that the server says against it counts. */
function speaksOfWriting({ annotations, description }: JsonObject): boolean {
  const { destructiveHint, idempotentHint } = asObject(annotations);
  const opening = /^\W*([a-z]+)/i.exec(asString(description) ?? "")?.[1]?.toLowerCase() ?? "";
  const verbs = [opening, opening.replace(/s$/, ""), opening.replace(/es$/, "")];
  return (
    destructiveHint === true ||
    idempotentHint === false ||
    verbs.some((verb) => isAction(verb) && !READING_ACTION.test(verb))
  );
}
