import { RepriseError } from "../reprise-error.ts";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** By the byte order mark; without one, by the zero bytes that UTF-16 puts beside an ASCII character. */
export function encodingOf(bytes: Uint8Array): Encoding {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Every character of a file, with its byte order mark and line ends as they are. */
export function decodeExactly(file: string, bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    // Guessing a legacy code page would silently change the text that a check looks for.
    const lossy = new TextDecoder(encoding).decode(bytes);
    const line = lineAt(lossy, lossy.indexOf("\ufffd"));
    throw new RepriseError(
      "bad-encoding",
      `${file}:${line}: this is not UTF-8 or UTF-16 text. Save the file as UTF-8.`,
    );
  }
}

/** A file's text as if it had been saved cleanly: no byte order mark, no DOS end mark, and `\n` for every line end. */
export function decodeText(file: string, input: string | Uint8Array): string {
  const text = typeof input === "string" ? input : decodeExactly(file, input);
  // Files joined with `cat` keep a mark at the start of each part.
  const clean = text.replace(/\r+\n|\r/g, "\n").replace(/(^|\n)\ufeff+/g, "$1");
  return clean.endsWith("\u001a") ? clean.slice(0, -1) : clean;
}

/** From 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
