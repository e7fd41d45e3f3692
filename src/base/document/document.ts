import type { z } from "zod";
import { tryParseJson } from "../json/json.ts";
import { RepriseError } from "../reprise-error.ts";
import { type Entry, errorAt, partOf } from "./entry.ts";
import { jsonEntry } from "./json-entry.ts";
import { decodeText } from "./text.ts";
import { validate } from "./validate.ts";
import { yamlEntries } from "./yaml-entries.ts";

type Input = string | Uint8Array;

/** A file that holds one value, such as a config. An empty file is an empty mapping. */
export function parseEntry(file: string, input: Input): Entry {
  const [first, second] = topLevel(file, input);
  if (second) throw errorAt(second, [], "a second document starts here, but this file takes only one.");
  return first ?? jsonEntry(file, "{}");
}

/** A file that holds any number of values: one, a list, JSON Lines or a stream of YAML documents. */
export function parseEntries(file: string, input: Input): Entry[] {
  return topLevel(file, input).flatMap((entry) =>
    Array.isArray(entry.value) ? entry.value.map((_, index) => partOf(entry, [index])) : [entry],
  );
}

export function parseOne<Schema extends z.ZodType>(file: string, input: Input, schema: Schema): z.output<Schema> {
  return validate(parseEntry(file, input), schema);
}

function topLevel(file: string, input: Input): Entry[] {
  const text = decodeText(file, input);
  try {
    return text.trim() === "" ? [] : entriesOf(file, text);
  } catch (error) {
    if (error instanceof RangeError) throw new RepriseError("bad-syntax", `${file}: nested too deeply to read.`);
    throw error;
  }
}

/** The content decides between JSON and JSON Lines, since people save either under both names. */
function entriesOf(file: string, text: string): Entry[] {
  const isJson = /\.(json[cl]?|ndjson)$/i.test(file) || (!/\.ya?ml$/i.test(file) && /^\s*([[{]|\/[/*])/.test(text));
  const lines = text
    .split("\n")
    .map((line, index) => ({ line: line.trim(), number: index + 1 }))
    .filter(({ line }) => line !== "" && !/^(\/\/|#)/.test(line));
  const whole = lines.slice(0, 2).map(({ line }) => /^[[{]/.test(line) && tryParseJson(line) !== undefined);
  const brokenFirst = /\.(jsonl|ndjson)$/i.test(file) && whole[1] && lines[0]?.line.startsWith("{");
  if (whole[0] || brokenFirst) {
    if (isJson || whole[1]) return lines.map(({ line, number }) => jsonEntry(file, line, number));
  }
  return isJson ? [jsonEntry(file, text)] : yamlEntries(file, text);
}
