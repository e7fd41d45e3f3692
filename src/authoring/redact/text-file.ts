import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { parseAllDocuments, visit } from "yaml";
import { readBytes } from "../../base/files/read-bytes.ts";
import type { Rewrite } from "../../mcp/secrets/encodings.ts";
import { rewriteJson } from "./rewrite-item.ts";

/** A larger file is searched in pieces, like a binary one, and never rewritten. */
const MAX_TEXT_BYTES = 64 * 2 ** 20;

export interface TextFile {
  text: string;
  /** Back to the file's own encoding. */
  encode(text: string): Buffer;
}

/** Undefined for a binary file, where a replacement of another length would break the format. */
export function readTextFile(path: string): TextFile | undefined {
  if (statSync(path).size > MAX_TEXT_BYTES) return undefined;
  const bytes = readBytes(path);
  const mark = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  if (mark === "fffe" || mark === "feff") {
    const order = (buffer: Buffer): Buffer => (mark === "feff" ? buffer.swap16() : buffer);
    return { text: order(bytes).toString("utf16le"), encode: (text) => order(Buffer.from(text, "utf16le")) };
  }
  if (bytes.includes(0) || bytes.toString("latin1", 0, 5) === "%PDF-") return undefined;
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return { text: bytes.toString(encoding), encode: (text) => Buffer.from(text, encoding) };
}

/** YAML and JSON are rewritten value by value, so that they still parse. */
export function rewriteFileText(name: string, text: string, rewrite: Rewrite): string {
  if (/\.(?:json[cl]?|ndjson)$/i.test(name)) {
    // Outside its strings, strict JSON has only numbers, where a placeholder could not stand.
    return /^\s*(?:\/[/*]|#)|[,[{]\s*\/[/*]/m.test(text)
      ? rewrite(rewriteJson(text, rewrite))
      : rewriteJson(text, rewrite);
  }
  // The second pass is for comments.
  return rewrite(/\.ya?ml$/i.test(name) ? rewriteYaml(text, rewrite) : text);
}

function rewriteYaml(text: string, rewrite: Rewrite): string {
  let result = "";
  let copied = 0;
  for (const document of parseAllDocuments(text)) {
    if (document.errors.length > 0) continue;
    visit(document, {
      Scalar(_, { value, range }) {
        const changed = typeof value === "string" ? rewrite(value) : value;
        if (changed === value || !range) return;
        const [start, end] = range;
        // A block's range takes in the line break after it.
        result += text.slice(copied, start) + JSON.stringify(changed);
        copied = start + text.slice(start, end).trimEnd().length;
      },
    });
  }
  return result + text.slice(copied);
}
