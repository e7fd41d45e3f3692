/** What a run adds to the prompt of a task with an `answer`. It is the same for all, so that it gives nothing away. */
export const CLOSING_LINE_REQUEST: string =
  'End your reply with one line of the form "ANSWER: ...". It gives just the facts that were asked for, with no working ' +
  'and no alternatives. If nothing was asked, write "ANSWER: done".';

/** In capitals the label may stand anywhere. In any other case it must open a line. */
const LABELS = [
  /(?<![\p{L}\p{N}])ANSWER[*_`]{0,3} ?[:：]/gu,
  /^[ \t>#*_`-]{0,12}(?:final )?answer[*_`]{0,3} ?[:：]/gim,
];
const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)])\s+/;

/** What follows the last `ANSWER:` of a message, with the list or paragraph that the line opens. */
export function closingLine(reply: string): string | undefined {
  const message = reply.replaceAll(CLOSING_LINE_REQUEST, "");
  let start = -1;
  for (const label of LABELS) {
    for (const { 0: text, index } of message.matchAll(label)) start = Math.max(start, index + text.length);
  }
  if (start < 0) return undefined;
  const [first = "", ...rest] = message
    .slice(start)
    .replace(/^[*_`\s]+/, "")
    .split(/\r?\n/);
  const below = /^[*_` \t]*\r?\n/.test(message.slice(start));
  const end = rest.findIndex((line) => (below ? line.trim() === "" : !LIST_ITEM.test(line)));
  const lines = [first, ...(end < 0 ? rest : rest.slice(0, end))].map((line, index) =>
    index > 0 || below ? line.replace(LIST_ITEM, "") : line,
  );
  return lines.join("; ").replace(/(?<![*_`\s])[*_`\s]+$/, "") || undefined;
}
