/** What a line's place in its file demands of it: its block, its section, its columns. */

import type { Json, JsonObject } from "../../base/json/json.ts";
import { factsIn } from "../../scoring/task/conditions.ts";
import { cellsOf, headingsOf, indentOf, type Line } from "../../scoring/task/lines.ts";
import type { Matcher } from "../../scoring/task/predicates.ts";
import type { Draft } from "./draft.ts";

const CELL_END = /,(?! )|[;\t|]/;
const NESTED_ITEM = /^\s+- \S+$/;
const SETTING = /^\s*([\w.-]+)\s*[:=]\s*\S+$/;

/** Whether a line has as many cells as the one above it. */
export function isRow({ text, index }: Line, lines: readonly string[]): boolean {
  const cells = (line = ""): number => line.split(CELL_END).length;
  return cells(text) > 1 && cells(text) === cells(lines[index - 1]);
}

/** A row of single values and names, a setting among settings, and a value in a nested list have nothing to word in another way. */
export function isData(line: Line, lines: readonly string[], { sources }: Draft): boolean {
  const [, key] = SETTING.exec(line.text) ?? [];
  if (key !== undefined)
    return sources.isGiven(key) && [-1, 1].some((step) => SETTING.test(lines[line.index + step] ?? ""));
  if (NESTED_ITEM.test(line.text)) return blockOf(line, lines) !== undefined;
  const isValue = (cell: string): boolean => !cell.includes(" ") || sources.names.has(cell) || sources.isField(cell);
  return isRow(line, lines) && line.text.split(CELL_END).every((cell) => isValue(cell.trim()));
}

/** The line that opens the block of a nested line, the header of a row, or the section of a setting. */
export function blockOf({ text, index }: Line, lines: readonly string[]): string | undefined {
  const above = lines.slice(0, index);
  const parent = above.findLast((line) => line !== "" && indentOf(line) < indentOf(text));
  if (parent?.endsWith(":")) return parent;
  if (above.length > 0 && above.every(Boolean) && isRow({ text, index: 1 }, lines)) return lines[0];
  return SETTING.test(text) ? above.findLast((line) => /^\[[^\]]+\]$/.test(line)) : undefined;
}

/** A line that stands in the text more than once is told by what it stands under. */
export function placed({ index }: Line, lines: readonly string[], text: string): Json {
  const twins = lines.flatMap((line, at) => (at !== index && line.trim() === text.trim() ? headingsOf(lines, at) : []));
  const under = twins.length > 0 ? headingsOf(lines, index).find((heading) => !twins.includes(heading)) : undefined;
  return under === undefined ? text : { equals: text, under };
}

/** In a row with free text in it, each fact keeps its column. */
export function withCells(matcher: JsonObject, line: Line, lines: readonly string[]): Json {
  const { facts = [] } = matcher as Matcher;
  const texts = cellsOf(line.text).map(factsIn);
  if (!isRow(line, lines) || texts.length < 3 || texts.length !== cellsOf(lines[line.index - 1] ?? "").length)
    return matcher;
  const fixed = facts.filter((fact) => texts.filter((text) => text.holds(fact)).length === 1);
  if (fixed.length < 2) return matcher;
  const cells = texts.map((text) => fixed.filter((fact) => text.holds(fact)));
  const rest = facts.filter((fact) => !fixed.includes(fact));
  return { ...matcher, facts: rest.length > 0 ? rest : undefined, cells };
}

/** A new item of a checklist must be ticked or open, as the reference left it. */
export function boxOf(lines: readonly Line[]): { regex?: string } {
  const [, mark] = (lines.length === 1 && /^\s*[-*] \[([ xX])\]/.exec(lines[0]?.text ?? "")) || [];
  return mark === undefined ? {} : { regex: mark === " " ? "\\[ \\]" : "\\[[xX]\\]" };
}

/** New text must go under the heading that the prompt names. */
export function sectionOf({ index }: Line, lines: readonly string[], { sources }: Draft): { under?: string } {
  const isHeading = (line: string): boolean => /^(?:#{2,6} |\[[^\]]+\]$)/.test(line);
  const under = headingsOf(lines, index).find((line) => isHeading(line) && sources.prompt.holds(line));
  return under !== undefined && lines.filter(isHeading).length > 1 ? { under } : {};
}
