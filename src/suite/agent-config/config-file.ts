import { decodeExactly, encodingOf } from "../../base/document/text.ts";
import { jsonSyntax } from "./json-syntax.ts";
import type { Syntax } from "./syntax.ts";
import { isToml, tomlSyntax } from "./toml-syntax.ts";

/** An agent's config as text that can be edited and written back in the encoding that it came in. */
export interface ConfigFile {
  path: string;
  text: string;
  syntax: Syntax;
  encode(text: string): Buffer;
}

export function openConfigFile(path: string, bytes: Uint8Array): ConfigFile {
  const whole = decodeExactly(path, bytes);
  const mark = whole.startsWith("\ufeff") ? "\ufeff" : "";
  const text = whole.slice(mark.length);
  const encoding = encodingOf(bytes);
  return {
    path,
    text,
    syntax: isToml(path, text) ? tomlSyntax(path) : jsonSyntax(path),
    encode(edited) {
      const encoded = Buffer.from(mark + edited, encoding === "utf-8" ? "utf8" : "utf16le");
      return encoding === "utf-16be" ? encoded.swap16() : encoded;
    },
  };
}
