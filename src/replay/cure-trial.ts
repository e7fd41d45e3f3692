/** Tries each cure against a call that was not served, so that none is offered which would not help. */
import { asArray, type JsonObject } from "../base/json/json.ts";
import { classify, isDeclaredRead } from "../mcp/tools/effect.ts";
import { isIdName } from "../mcp/tools/made-values.ts";
import { isProse, mayBePath, roleOf } from "../mcp/tools/meaning.ts";
import { groupOf, type ToolRule } from "../mcp/tools/rules.ts";
import {
  CLOCK_NAME,
  IDENTIFIER_NAME,
  PER_REQUEST,
  plainName,
  QUALIFIER,
  SELECTORS,
  SQL,
} from "../mcp/tools/vocabulary.ts";
import type { Cure } from "../mcp/wire/outcome.ts";
import { align } from "./align.ts";
import { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { History } from "./history.ts";
import { type Difference, differencesOf } from "./miss.ts";
import { isResetIn } from "./partial-reset.ts";
import { reaches } from "./reach.ts";
import type { Recording } from "./recording.ts";

const MAX_DIFFERENCES = 64;
const MAX_WRITES = 2000;

/** A rule under which the nearest recording would answer the call. `serve` finds the answer to a call in this take. */
export function ruleToServe(
  call: Call,
  nearest: Recording,
  serve: (call: Call) => Choice | undefined,
): JsonObject | undefined {
  const recorded = nearest.call;
  const differences = [...differencesOf(recorded.arguments, call.arguments, "")];
  if (!call.ask.tool || differences.length > MAX_DIFFERENCES) return undefined;
  if (differences.length === 0) {
    // Only a tool that nothing has classed can be declared a read in good conscience.
    const isGuessed = call.effect === "unknown" && nearest.answer !== undefined;
    return isGuessed && serve(new Call(call.ask, call.definition, { ...call.rule, effect: "read" }, call.keys))
      ? { effect: "read" }
      : undefined;
  }
  const added = new Map<Part, Set<string>>();
  for (const difference of differences) {
    const path = difference.path.replace(/\[\d+\]/g, "");
    const part = partFor(call, difference, path);
    if (part)
      added.set(part, new Set([...(added.get(part) ?? call.rule[part] ?? freeByDefault(part, call, recorded)), path]));
  }
  const lists = Object.fromEntries([...added].map(([part, paths]) => [part, [...paths]]));
  const under = ({ ask, definition, rule, keys }: Call): Call =>
    new Call(ask, definition, { ...rule, ...lists } satisfies ToolRule, keys);
  const [before, now] = [under(recorded), under(call)];
  const isJoined = before.targetKey === now.targetKey && recorded.targetKey !== call.targetKey;
  return isJoined && !(lists.free && nearest.failed) && serve(recorded)?.recording ? lists : undefined;
}

type Part = "paths" | "free" | "ignore";

/** To ignore what a write stores, or what a read is about, would make replay answer for another call. */
function partFor(call: Call, { recorded, asked }: Difference, path: string): Part | undefined {
  const key = path.split(".").at(-1) ?? "";
  const name = plainName(key);
  const texts = [recorded, asked].filter((value) => typeof value === "string");
  // A time may as well be what a write stores, or the id of a message.
  if (PER_REQUEST.test(name) && !CLOCK_NAME.test(name)) return "ignore";
  if (texts.some((text) => mayBePath(key, text))) return "paths";
  if (IDENTIFIER_NAME.test(name) || isIdName(key) || SELECTORS.has(name)) return undefined;
  if (call.effect === "read")
    return QUALIFIER.test(name) || asArray(call.schema.required).includes(path) ? undefined : "ignore";
  const isWording = (text: string): boolean =>
    isProse(key, text) || (isSentence(text) && roleOf(key, text) === "identifier" && !SQL.test(text));
  return texts.length > 0 && texts.every(isWording) ? "free" : undefined;
}

/** Three words or more, and not in capitals for the most part, as a name or an address is. */
function isSentence(text: string): boolean {
  const words = text.match(/\p{L}+/gu) ?? [];
  return words.length >= 3 && words.filter((word) => /^\p{Lu}/u.test(word)).length * 2 <= words.length;
}

/** A `free` rule replaces the default names, so it must repeat those that these calls use. */
function freeByDefault(part: Part, ...calls: Call[]): string[] {
  return part === "free"
    ? calls.flatMap(({ target }) => [...target.free.keys()].map((place) => place.replace(/\[\d+\]/g, "")))
    : [];
}

/** Without a sandbox, `widen` sends only reads, and gets their answers as they are after the recorded take's writes. */
export function canWiden({ world, written }: History, call: Call): Cure["widen"] {
  const { server, tool, key } = call.ask;
  if (key.includes("${secret:")) return false;
  if (!world.from || isResetIn(world.from.world, groupOf(world.rules, server))) return true;
  if (call.effect !== "read") return false;
  const timeline = world.timeline(world.from.id);
  const count = timeline.countBefore(Number.POSITIVE_INFINITY, MAX_WRITES) ?? 0;
  const { unmade, unrecorded } = align(timeline.slice(0, count), written.slice(-MAX_WRITES));
  if ([...unmade, ...unrecorded].some((write) => reaches(write, { call, body: undefined }, ""))) return false;
  return !tool || isDeclaredRead(classify(tool, call.definition, call.rule, call.arguments)) || "if-declared";
}
