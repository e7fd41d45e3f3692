/** Text from a server, an agent or a file, made safe for one line of a terminal. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (mark) => {
    return { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[mark] ?? `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function clip(text: string, width: number): string {
  return text.length > width ? `${plain(text.slice(0, width - 1))}…` : plain(text);
}

/** Rows as lines, with each column as wide as its widest cell. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
