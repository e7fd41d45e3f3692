import { once } from "node:events";
import { styleText } from "node:util";
import { stringifyJson } from "../../base/json/json.ts";
import { plain } from "../../base/plain-text.ts";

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

/** Colours text for stdout, unless that is a pipe or `NO_COLOR` is set. */
export function paint(style: "bold" | "dim" | "red" | "green" | "yellow", text: string): string {
  const coloured = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return coloured ? styleText(style, text, { validateStream: false }) : text;
}
