import { once } from "node:events";
import { stringifyJson } from "../../base/json/json.ts";

/** Data, on stdout. Await it in a loop over many lines, so that a slow reader does not fill the memory. */
export function print(line = ""): Promise<unknown> | undefined {
  return process.stdout.write(`${line}\n`) ? undefined : once(process.stdout, "drain").catch(() => {});
}

/** One JSON Line. U+2028 and U+2029 are escaped, since some line readers cut at them. */
export function printJson(value: unknown): Promise<unknown> | undefined {
  return print(stringifyJson(value).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`));
}

/** Progress and diagnostics, on stderr. */
export function warn(text: string): void {
  process.stderr.write(`reprise: ${text.split("\n").map(plain).join("\n")}\n`);
}

const MAX_UNREAD_STDERR = 16 * 2 ** 20;

/** A client that never reads stderr must neither block the server nor fill the memory. */
export function passStderr(chunk: Buffer): void {
  if (process.stderr.writableLength < MAX_UNREAD_STDERR) process.stderr.write(chunk);
}

/** Text from a server, an agent or a file, made safe for one line of a terminal. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (mark) => {
    return { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[mark] ?? `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function clip(text: string, width: number): string {
  return text.length > width ? `${plain(text.slice(0, width - 1))}…` : plain(text);
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;

/** Colours text for stdout, unless that is a pipe or `NO_COLOR` is set. */
export function paint(style: keyof typeof STYLES, text: string): string {
  const coloured = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return coloured ? `\u001b[${STYLES[style]}m${text}\u001b[0m` : text;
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
