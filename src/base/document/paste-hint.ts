/** Why a line that was pasted from a page or a chat may not parse, though it looks right. */
export function pasteHint(line = ""): string | undefined {
  if (/^\s*```/.test(line)) return "Remove the lines of backticks, which are Markdown.";
  return /[\u00a0\u202f]/.test(line) ? "This line holds a no-break space. Type a plain one in its place." : undefined;
}
