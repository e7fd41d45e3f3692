import { type Json, leavesOf } from "../base/json/json.ts";
import { type Made, madeByComparison } from "../mcp/tools/binding.ts";
import { isIdName, MadeValueFinder } from "../mcp/tools/made-values.ts";
import { familyOf, hasWord } from "../mcp/tools/meaning.ts";
import { adds, changesTo, isSameThing, type Naming, nounsOf, verbOf } from "../mcp/tools/subject.ts";
import { OVERWRITING_VERBS, SESSION_NOUNS, STORING_VERBS } from "../mcp/tools/vocabulary.ts";
import type { Call } from "./call.ts";
import { keyFor } from "./shaping/records.ts";

/** A write that succeeded, in a recorded take or in a live one. */
export interface Written {
  call: Call;
  /** Equal for two calls on one connection. */
  connection: unknown;
  /** Its answer. */
  readonly body: Json | undefined;
}

const idCache = new WeakMap<Written, Made[]>();

/** The ids that a write's answer shows and its arguments do not. The server may have made them, or only told them. */
export function idsShownBy(write: Written): Made[] {
  let ids = idCache.get(write);
  if (!ids) {
    const { ask, arguments: args, rule } = write.call;
    const given = new Set([...leavesOf(args)].flatMap(([leaf, name]) => (isIdName(name) ? String(leaf) : [])));
    ids = new MadeValueFinder()
      .next({ tool: ask.tool, arguments: args, result: write.body, wrote: true, volatile: rule.volatile })
      .filter(({ kind, value, name, path }) => {
        // `P2` and `v1` are more often a constant than an id.
        const isDistinct = value.length >= 5 || isIdName(name) || /^\d+$/.test(value) || path.includes("~");
        return kind === "id" && isDistinct && !given.has(value);
      });
    idCache.set(write, ids);
  }
  return ids;
}

/**
 * Whether a write brought a new thing about. Where its verb does not say so, as in `place_order`, its answer does: it
 * named no such thing, and got the id of one that the server's reads find.
 */
export function addsThing(write: Written): boolean {
  const { ask, effect, keys, subjects } = write.call;
  if (verbOf(ask.tool) !== undefined) return adds(ask.tool);
  const isStored = Boolean(keys?.size) && !nounsOf(ask.tool).some((noun) => SESSION_NOUNS.has(noun));
  return effect === "write" && isStored && !subjects.some(({ own }) => own) && idsShownBy(write).length > 0;
}

/** Whether a write plainly stores something, by its name or by its answer. */
export function stores(write: Written): boolean {
  return write.call.isLasting || (verbOf(write.call.ask.tool) === undefined && addsThing(write));
}

/** The values that a write's answer made, as another answer to it shows. `alike` says that both came in one state. */
export function madeIn({ call, body }: Written, other: Pick<Written, "body">, alike: boolean): Made[] {
  return madeByComparison(body, other.body, { tool: call.ask.tool, volatile: call.rule.volatile, alike });
}

/** The argument by which a write is aimed at the thing that has one of these ids or paths. */
export function aimOf({ subjects }: Call, ids: readonly string[]): Naming | undefined {
  return subjects.find((subject) => ids.some((id) => isSameThing(subject, id)));
}

/** Whether the argument gives the name of a thing that the write brings about, or replaces whole. */
export function namesNew({ ask, subjects }: Call, naming: Naming): boolean {
  const { tool } = ask;
  if (naming.by === "path") {
    const isLast = naming.name === subjects.at(-1)?.name;
    if (new Set(subjects.map(({ name }) => name)).size > 1)
      return /^(?:dest|to|new|target)/i.test(naming.name) || (isLast && adds(tool));
    return adds(tool) || replaces(tool);
  }
  if (!naming.own || !subjects.includes(naming)) return false;
  return naming.by === "name" ? adds(tool) || replaces(tool) : /create|insert|put|upsert/i.test(tool);
}

export function replaces(tool: string): boolean {
  return hasWord(tool, OVERWRITING_VERBS) || hasWord(tool, STORING_VERBS);
}

/** Whether the thing that the argument names is gone after the write. `remove_label` leaves its issue there. */
export function takesAway(call: Call, naming: Naming): boolean {
  const { tool } = call.ask;
  if (familyOf(tool) === "moves") return naming.by === "path" && !namesNew(call, naming);
  return familyOf(tool) === "removes" && naming.own && !nounsOf(tool).some((noun) => keyFor(changesTo(naming), noun));
}

/** A write of a live take. */
export interface MadeWrite extends Written {
  /** The recording that it got unchanged, if it did. */
  source: number | undefined;
  isFaithful: boolean;
}
