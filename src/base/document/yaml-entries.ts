import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type Scalar,
  visit,
} from "yaml";
import { parseNumber } from "../json/exact-number.ts";
import type { Json } from "../json/json.ts";
import { messageOf } from "../reprise-error.ts";
import { type Entry, type Path, syntaxError } from "./entry.ts";
import { pasteHint } from "./paste-hint.ts";

const HINTS: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'Put text that holds ": " in quotes, and check the indentation.',
  TAB_AS_INDENT: "Indent with spaces.",
  TAG_RESOLVE_FAILED: 'Put text that starts with "!" in quotes.',
  BAD_DQ_ESCAPE: "Put text with backslashes in single quotes.",
  UNEXPECTED_TOKEN: 'Put text that holds "${", brackets or braces in quotes.',
  MISSING_CHAR: 'Check the commas and quotes, and put text that holds "${", brackets or braces in quotes.',
};

/** The documents of a YAML stream, without the empty ones. */
export function yamlEntries(file: string, text: string): Entry[] {
  const lineCounter = new LineCounter();
  const line = (offset = 0): number => lineCounter.linePos(offset).line;
  const options = { lineCounter, merge: true, prettyErrors: false, schema: "core", resolveKnownTags: false };
  return parseAllDocuments(text, options).flatMap((document) => {
    const error = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (error) {
      const at = line(error.pos[0]);
      const hint = pasteHint(text.split("\n")[at - 1]) ?? HINTS[error.code] ?? "";
      throw syntaxError(file, at, `not valid YAML: ${error.message}. ${hint}`.trim());
    }
    const value = jsonOf(document, (offset, problem) => syntaxError(file, line(offset), problem));
    if (value === null) return [];
    return {
      file,
      value,
      lineOf: (path) => line(locate(document, path).offset),
      sourceOf(path) {
        const { node } = locate(document, path);
        return isScalar(node) ? node.source : undefined;
      },
    };
  });
}

function jsonOf(document: Document, fault: (offset: number | undefined, problem: string) => Error): Json {
  visit(document, {
    Alias(_key, alias, ancestors) {
      const target = alias.resolve(document);
      if (!target) throw fault(alias.range?.[0], `*${alias.source} names no anchor. If it is text, put it in quotes.`);
      if (ancestors.includes(target)) throw fault(alias.range?.[0], `*${alias.source} contains itself.`);
    },
    Pair(_key, { key }) {
      if (isMap(key) || isSeq(key)) throw fault(key.range?.[0], "a key must be text. Put text with braces in quotes.");
    },
    Scalar(key, scalar) {
      if (typeof scalar.value === "number") scalar.value = key === "key" ? scalar.source : numberOf(scalar);
    },
  });
  try {
    return document.toJS() ?? null;
  } catch (error) {
    throw fault(document.range?.[0], `not valid YAML: ${messageOf(error)}.`);
  }
}

/** Only what JSON could spell is a number, give or take a sign or a zero: `007`, `0x1f` and `.inf` stay as typed. */
function numberOf({ source = "" }: Scalar): Json {
  return /^[+-]?(0|[1-9]\d*|(?=\.\d))(\.\d*)?([eE][+-]?\d+)?$/.test(source)
    ? parseNumber(
        source
          .replace(/^\+/, "")
          .replace(/^(-?)\./, "$10.")
          .replace(/\.(?!\d)/, ""),
      )
    : source;
}

function locate(document: Document, path: Path): { node: unknown; offset: number | undefined } {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const step of path) {
    const child = childOf(document, node, step);
    if (!child) return { node: undefined, offset };
    if (isNode(child.key)) offset = child.key.range?.[0];
    node = isAlias(child.value) ? child.value.resolve(document) : child.value;
  }
  return { node, offset };
}

function childOf(document: Document, node: unknown, step: PropertyKey): { key: unknown; value: unknown } | undefined {
  if (isAlias(node)) return childOf(document, node.resolve(document), step);
  if (isSeq(node)) return typeof step === "number" ? { key: node.items[step], value: node.items[step] } : undefined;
  if (!isMap(node)) return undefined;
  const named = (name: PropertyKey) => node.items.find(({ key }) => isScalar(key) && key.source === name);
  const merged = named("<<")?.value;
  const bases = isSeq(merged) ? merged.items : [merged];
  return named(step) ?? bases.map((base) => childOf(document, base, step)).find(Boolean);
}
