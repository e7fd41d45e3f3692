import { structuredPatch } from "diff";
import {
  asArray,
  asObject,
  canonicalJson,
  isObject,
  type Json,
  parseJson,
  stringifyJson,
  without,
} from "../base/json/json.ts";
import { substanceOf } from "./same-answer.ts";

const MAX_LINES = 40;
const MAX_LINE_LENGTH = 400;
const MAX_EDITS = 2000;

/** The lines that differ between two answers, with `-` for the recorded and `+` for the live. Text is shown as text. */
export function answerDiff(recorded: Json | undefined, live: Json | undefined): string[] {
  const [before, after] = [asObject(substanceOf(recorded)), asObject(substanceOf(live))];
  // Structured content usually says the same again, so it is shown only when nothing else differs.
  const spoken = lineDiff(
    rendered(without(before, "structuredContent")),
    rendered(without(after, "structuredContent")),
  );
  return spoken.length > 0 ? spoken : valueDiff(before, after);
}

export function valueDiff(before: Json, after: Json): string[] {
  return lineDiff(sorted(before), sorted(after));
}

function rendered(answer: Json): string {
  const blocks = asArray(asObject(answer).content);
  const texts = blocks.map((block) => (isObject(block) && typeof block.text === "string" ? block.text : sorted(block)));
  const rest = blocks.length > 0 ? without(asObject(answer), "content") : asObject(answer);
  return [...texts, ...(Object.keys(rest).length > 0 ? [sorted(rest)] : [])].join("\n");
}

function sorted(value: Json): string {
  return stringifyJson(parseJson(canonicalJson(value)), 2);
}

function lineDiff(before: string, after: string): string[] {
  const patch = structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", { context: 2, maxEditLength: MAX_EDITS });
  if (!patch) return [`(more than ${MAX_EDITS} lines differ)`];
  const lines = patch.hunks.flatMap((hunk, index) => [...(index > 0 ? [" ..."] : []), ...aroundChange(hunk.lines)]);
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES), ` ... and ${lines.length - MAX_LINES} more lines`]
    : lines;
}

/** A long line is cut to the part where it first differs from its counterpart. */
function aroundChange(lines: readonly string[]): string[] {
  const [removed = "", added = ""] = ["-", "+"].map((sign) => lines.find((line) => line.startsWith(sign)));
  let same = 1;
  while (same < removed.length && removed[same] === added[same]) same++;
  return lines.map((line) => {
    if (line.length <= MAX_LINE_LENGTH) return line;
    const start = line === removed || line === added ? Math.max(1, same - MAX_LINE_LENGTH / 4) : 1;
    const end = start + MAX_LINE_LENGTH;
    return `${line[0]}${start > 1 ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`;
  });
}
