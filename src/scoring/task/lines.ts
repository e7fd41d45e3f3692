/** A text as lines: what an edit did to them, and where each stands. */

import { diffArrays } from "diff";

export interface Line {
  text: string;
  /** Its place among all the lines of its text, from 0. */
  index: number;
}

export interface LineEdit {
  removed: Line[];
  added: Line[];
}

/** Past this many differing lines, all from the first to the last of them count as rewritten. */
const MAX_EDITS = 2000;

/** Without a byte order mark, line ends and trailing space. */
export function linesOf(text: string): string[] {
  return text
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd());
}

/** The form in which whole texts are compared. */
export function tidyText(text: string): string {
  return linesOf(text).join("\n").replace(/^\n+/, "").trimEnd().normalize("NFC");
}

/** Each run of neighbouring lines that differ. Blank lines do not count. */
export function hunksOf(before: string, after: string): LineEdit[] {
  const [old = [], now = []] = [before, after].map((text) =>
    linesOf(text).flatMap((line, index) => (line ? [{ text: line, index, key: unpadded(line) }] : [])),
  );
  let [start, end] = [0, 0];
  const shorter = Math.min(old.length, now.length);
  while (start < shorter && old[start]?.key === now[start]?.key) start++;
  while (start + end < shorter && old.at(-1 - end)?.key === now.at(-1 - end)?.key) end++;
  const [removed, added] = [old.slice(start, old.length - end), now.slice(start, now.length - end)];
  if (removed.length + added.length === 0) return [];
  const comparator = (a: { key: string }, b: { key: string }): boolean => a.key === b.key;
  const parts =
    removed.length > 0 && added.length > 0 && diffArrays(removed, added, { comparator, maxEditLength: MAX_EDITS });
  if (!parts) return [{ removed, added }];
  const hunks: LineEdit[] = [{ removed: [], added: [] }];
  for (const part of parts) {
    const hunk = hunks.at(-1) as LineEdit;
    if (part.removed) hunk.removed = hunk.removed.concat(part.value);
    else if (part.added) hunk.added = hunk.added.concat(part.value);
    else hunks.push({ removed: [], added: [] });
  }
  return hunks.filter((hunk) => hunk.removed.length + hunk.added.length > 0);
}

/** A row of a Markdown table is the same however it is aligned. */
function unpadded(line: string): string {
  return line.startsWith("|")
    ? line
        .split("|")
        .map((cell) => cell.trim().replace(/-{2,}/, "-"))
        .join("|")
    : line;
}

export function lineEdit(before: string, after: string): LineEdit {
  const hunks = hunksOf(before, after);
  return { removed: hunks.flatMap(({ removed }) => removed), added: hunks.flatMap(({ added }) => added) };
}

const HEADING = /^(?:(#{1,6}) \S|\[[^\]]+\]$)/;

/** Each line, with the Markdown heading or the less indented line that it stands under. */
export function linesWithTitles(text: string): string[] {
  const open: string[] = [];
  let heading = "";
  return linesOf(text)
    .filter(Boolean)
    .map((line) => {
      if (HEADING.test(line)) heading = line;
      while (open.length > 0 && indentOf(open.at(-1) ?? "") >= indentOf(line)) open.pop();
      const title = open.at(-1) ?? heading;
      open.push(line);
      return `${title}\n${line}`;
    });
}

/** The cells of a row. A table that is drawn with bars is split at those, and any other at its most frequent separator. */
export function cellsOf(row: string): string[] {
  const masked = row.replace(/"[^"]*"/g, (cell) => cell.replace(/[,;\t]/g, " "));
  const splits = (row.startsWith("|") ? ["|"] : ["\t", ",", ";", "|"]).map((separator) => masked.split(separator));
  let end = -1;
  return (splits.sort((a, b) => b.length - a.length)[0] ?? []).map(({ length }) => {
    end += length + 1;
    return row.slice(end - length, end);
  });
}

export function indentOf(line: string): number {
  return line.search(/\S/);
}

/** Whether a text nests by its indentation, as YAML and Python do: a colon opens a block that is indented further. */
export function isNested(lines: readonly string[]): boolean {
  return lines.some((line, at) => line.endsWith(":") && indentOf(lines[at + 1] ?? "") > indentOf(line));
}

/** The lines that a line stands under, nearest first: less indented ones, the first of its paragraph, and headings. */
export function headingsOf(lines: readonly string[], index: number): string[] {
  const found: string[] = [];
  let [indent, level, inParagraph] = [indentOf(lines[index] ?? ""), 7, true];
  for (let at = index - 1; at >= 0 && level > 1; at--) {
    const line = lines[at] ?? "";
    if (line === "") {
      inParagraph = false;
      continue;
    }
    const heading = HEADING.exec(line);
    const rank = heading ? (heading[1]?.length ?? 1) : 7;
    // A line that opens an indented block heads only that block.
    const opensParagraph = inParagraph && !lines[at - 1] && indentOf(lines[at + 1] ?? "") <= indentOf(line);
    if (rank < level || (level === 7 && (indentOf(line) < indent || opensParagraph))) found.push(line.trim());
    [indent, level] = [Math.min(indent, indentOf(line)), Math.min(level, rank)];
  }
  return found;
}

/** A text's number of lines and its 64-bit FNV-1a hash, as in `12:3fa9c0d1e2b47a58`. */
export function digestOf(text: string): string {
  const tidy = tidyText(text);
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(tidy)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return `${tidy.split("\n").length}:${hash.toString(16).padStart(16, "0")}`;
}
