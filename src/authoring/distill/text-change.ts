/** What is demanded of a file's text, and of the items that a list gained and lost. */

import type { Json, JsonObject } from "../../base/json/json.ts";
import { factsIn } from "../../scoring/task/conditions.ts";
import { editOf } from "../../scoring/task/edit-items.ts";
import { FactText } from "../../scoring/task/facts/fact-text.ts";
import { tokensOf } from "../../scoring/task/facts/tokens.ts";
import { digestOf, hunksOf, type Line, linesOf, tidyText } from "../../scoring/task/lines.ts";
import type { Matcher } from "../../scoring/task/predicates.ts";
import type { Draft } from "./draft.ts";
import { freeText, isFreeText } from "./free-text.ts";
import { blockOf, boxOf, isData, isRow, placed, sectionOf, withCells } from "./line-place.ts";

/** A longer text is named by its digest. */
const MAX_QUOTED = 400;
const MAX_LINES = 40;

export function exactly(text: string): Json {
  return text.length > MAX_QUOTED ? { digest: digestOf(text) } : text;
}

/** A copy is required whole, and so is a text that the prompt spells out. So are the lines of an extract. */
export function newText(text: string, context: string, draft: Draft): Json {
  const { sources } = draft;
  const tidy = tidyText(text);
  const lines = tidy.split("\n").filter(Boolean);
  if (isServers(lines, draft) || (/\s/.test(tidy) && sources.isCopy(text))) return exactly(text);
  if (tidy.length < MAX_QUOTED && sources.prompt.holds(tidy)) return { facts: [tidy] };
  const copied = lines.filter((line) => sources.isLine(line));
  if (lines.length > 1 && copied.length === lines.length)
    return lines.length > MAX_LINES ? exactly(text) : { adds: lines };
  const matcher = freeText(text, context, draft);
  if (copied.length < 3 || copied.length < 0.6 * lines.length) return withLines(matcher, lines);
  const kept = new FactText(copied.join("\n"));
  const own = matcher.facts?.filter((fact) => !kept.holds(fact)) ?? [];
  return { ...matcher, facts: [...new Set(copied.filter((line) => /[\p{L}\p{N}]/u.test(line))), ...own] } as Json;
}

/** In a list, each name or id keeps its own values on its line, so that two cannot be swapped. */
function withLines(matcher: Matcher, lines: readonly string[]): Json {
  const { facts = [] } = matcher;
  const held = lines.slice(0, MAX_LINES).map((line) => facts.filter((fact) => factsIn(line).holds(fact)));
  const items = held.filter((some) => some.length > 1 && some.length < 5);
  const isList = items.length > 1 && items.every((some) => some.length === items[0]?.length);
  const isProse = lines.some(
    (line, at) => items.includes(held[at] ?? []) && /\p{L}{2}[.!?]$/u.test(line) && !/^\s*[-*•\d]/.test(line),
  );
  if (!isList || isProse) return matcher as Json;
  const rest = facts.filter((fact) => !items.some((some) => some.includes(fact)));
  return { ...matcher, facts: rest.length > 0 ? rest : undefined, lines: items } as Json;
}

/** Text that no write holds, as after a merge or a copy, has no wording of the agent's in it. */
function isServers(lines: readonly string[], { sources }: Draft): boolean {
  return !lines.slice(0, MAX_LINES).some((line) => tokensOf(line).some(({ text }) => sources.wasWritten(text)));
}

/** A line that mostly keeps the one it replaces is required as it stands. Other new lines are free text. */
export function editedText(before: string, after: string, context: string, draft: Draft): Json {
  const hunks = hunksOf(before, after);
  const [old, now] = [linesOf(before), linesOf(after)];
  const removed = hunks.flatMap((hunk) => hunk.removed);
  const added = hunks.flatMap((hunk) => hunk.added);
  const pinned = new Set(
    hunks.flatMap((hunk) => {
      const inPlace = (line: Line, at: number): boolean =>
        keepsMost(line.text, hunk.removed[at]?.text ?? hunk.removed.at(-1)?.text);
      return hunk.added.filter(
        (line, at) =>
          inPlace(line, at) ||
          draft.sources.isLine(line.text) ||
          isData(line, now, draft) ||
          isServers([line.text], draft),
      );
    }),
  );
  const free = added.filter((line) => !pinned.has(line));
  // Lines that only changed places, as in a sorted list, are all still there: only the whole text shows that.
  const texts = new Set(removed.map(({ text }) => text));
  const reordered = added.some(({ text }) => texts.has(text));
  if (free.length === 0 && (reordered || removed.length + added.length > MAX_LINES || hunks.length === 0))
    return exactly(after);
  const removes = removed.length > MAX_LINES ? "any" : removed.map((line) => placed(line, old, line.text));
  const wording = (lines: readonly Line[]): JsonObject => ({
    ...(freeText(lines.map(({ text }) => text).join("\n"), context, draft) as JsonObject),
    ...sectionOf(lines[0] as Line, now, draft),
    ...boxOf(lines),
  });
  // One new line, or new rows of a table, are demanded one for one. Longer prose may be laid out in any way.
  const oneForOne = free.length <= MAX_LINES && (pinned.size > 0 || free.every((line) => isRow(line, now)));
  const inserted = new Set(hunks.flatMap((hunk) => (hunk.removed.length === 0 ? hunk.added : [])));
  const asItStands = (line: Line): Json => {
    const under = inserted.has(line) ? blockOf(line, now) : undefined;
    return under !== undefined && old.includes(under)
      ? { equals: line.text, under: under.trim() }
      : placed(line, now, line.text);
  };
  const adds = oneForOne
    ? added.map((line) => (pinned.has(line) ? asItStands(line) : withCells(wording([line]), line, now)))
    : wording(added);
  return { ...(removed.length > 0 && { removes }), ...(added.length > 0 && { adds }) };
}

export function editedList(
  name: string,
  before: Json | undefined,
  after: readonly Json[],
  context: string,
  draft: Draft,
): Json {
  const [removes = [], added = []] = Object.values(editOf(before, after as Json)).map((items) =>
    items.map(({ value }) => value),
  );
  if (removes.length + added.length === 0) return before === undefined ? { any: true } : { equals: after as Json };
  const isFree =
    added.every((item) => typeof item === "string") &&
    added.some((item) => isFreeText(name, item as string, draft.sources));
  const adds = isFree ? (freeText(added.join("\n"), context, draft) as Json) : added;
  if (before === undefined) return isFree ? adds : { in_any_order: added };
  return { ...(removes.length > 0 && { removes }), ...(added.length > 0 && { adds }) };
}

function keepsMost(line: string, old: string | undefined): boolean {
  if (old === undefined) return false;
  const was = new Set(tokensOf(old).map(({ text }) => text));
  const words = tokensOf(line);
  const fresh = words.filter(({ text }) => !was.has(text));
  return (
    fresh.filter(({ kind }) => kind === "word").length <= Math.max(1, words.length / 4) &&
    words.length - fresh.length >= was.size / 3
  );
}
