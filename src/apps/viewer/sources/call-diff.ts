import { diffLines } from "diff";
import { stringifyJson } from "../../../base/json/json.ts";
import type { Exchange } from "../../../cassette/records.ts";
import { counted } from "../../../eval/report/figures.ts";
import type { Nearest } from "../../../mcp/wire/outcome.ts";
import type { DiffLine } from "../api/api.ts";

const CONTEXT = 3;
const MOST_EDITS = 200;
const WIDTH = 400;
const BEFORE_DIFFERENCE = 60;

/** A call against its nearest recording. Without the recording itself, the log still has the first path that differs. */
export function callDiff(asked: Exchange, recorded: Exchange | undefined): DiffLine[] {
  const runs = recorded && diffLines(textOf(recorded), textOf(asked), { maxEditLength: MOST_EDITS });
  const lines = runs?.flatMap(({ value, added, removed }, index): DiffLine[] => {
    const side = added ? "asked" : removed ? "recorded" : "both";
    const texts = linesOf(value);
    const hidden = side === "both" ? texts.length - 2 * CONTEXT : 0;
    if (hidden > 1) texts.splice(CONTEXT, hidden, `… ${counted(hidden, "line")} are the same`);
    const rival = side === "both" ? undefined : runs[index + (added ? -1 : 1)];
    const rivals = rival?.added || rival?.removed ? linesOf(rival.value) : [];
    return texts.map((text, line) => ({ side, text: aroundDifference(text, rivals[line] ?? "") }));
  });
  if (lines?.length) return lines;
  const nearest: Partial<Nearest> = asked.note.nearest ?? {};
  if (!nearest.path) return [{ side: "both", text: aroundDifference(stringifyJson(asked.arguments), "") }];
  return (["recorded", "asked"] as const).map((side) => ({ side, text: `${nearest.path}: ${nearest[side]}` }));
}

/** A long text, cut to its start and the part where it first differs from another. */
export function aroundDifference(text: string, other: string): string {
  if (Math.max(text.length, other.length) <= WIDTH) return text;
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const start = same > 2 * BEFORE_DIFFERENCE ? same - BEFORE_DIFFERENCE : 0;
  const head = start > 0 ? `${text.slice(0, BEFORE_DIFFERENCE / 2)}…` : "";
  return `${head}${text.slice(start, start + WIDTH)}${text.length > start + WIDTH ? "…" : ""}`;
}

function textOf({ arguments: given }: Exchange): string {
  const sorted = Object.entries(given).sort(([a], [b]) => (a < b ? -1 : 1));
  return sorted.map(([name, value]) => `${name}: ${stringifyJson(value, 2)}\n`).join("");
}

function linesOf(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}
