import { createHash } from "node:crypto";
import { diffWordsWithSpace } from "diff";
import { asArray, type Json } from "../../base/json/json.ts";
import { splice } from "./syntax.ts";

/*
 * Undoing wrap's edits gives back every value, but not always every byte: a field returns in another place, an empty
 * list is gone, a string has other quotes. A layout is that remaining difference, as `[hash, ...edits]`. It counts from
 * the start of the server's entry and applies only to the very text that it was made for, so it cannot undo an edit.
 */
type Edit = [offset: number, length: number, text: string];

export function layoutBetween(undone: string, original: string, anchor: number): Json | undefined {
  if (undone === original) return undefined;
  const edits: Edit[] = [];
  let offset = -anchor;
  for (const { added, removed, value } of diffWordsWithSpace(undone, original)) {
    if (added || removed) {
      const last = edits.at(-1);
      const edit: Edit = last && last[0] + last[1] === offset ? last : [offset, 0, ""];
      if (edit !== last) edits.push(edit);
      if (added) edit[2] += value;
      else edit[1] += value.length;
    }
    if (!added) offset += value.length;
  }
  return [hashOf(undone, anchor, edits), ...edits];
}

export function applyLayout(undone: string, layout: Json | undefined, anchor: number): string {
  const [hash, ...rest] = asArray(layout);
  const edits = rest.filter(isEdit);
  if (edits.length === 0 || hash !== hashOf(undone, anchor, edits)) return undone;
  return edits.reduceRight(
    (text, [offset, length, replacement]) =>
      splice(text, { start: anchor + offset, end: anchor + offset + length }, replacement),
    undone,
  );
}

function isEdit(value: Json): value is Edit {
  return Array.isArray(value) && value.map((part) => typeof part).join() === "number,number,string";
}

/** Of the entry's text as far as the character after the last edit. */
function hashOf(text: string, anchor: number, edits: readonly Edit[]): string {
  const start = Math.min(0, ...edits.map(([offset]) => offset));
  const end = Math.max(...edits.map(([offset, length]) => offset + length)) + 1;
  const covered = text.slice(anchor + start, anchor + end);
  return createHash("sha256").update(covered).digest("hex").slice(0, 8);
}
