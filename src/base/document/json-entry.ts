import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { parseNumber } from "../json/exact-number.ts";
import type { Json } from "../json/json.ts";
import { type Entry, type Path, syntaxError } from "./entry.ts";
import { pasteHint } from "./paste-hint.ts";
import { lineAt } from "./text.ts";

/** One JSON value, in which comments and trailing commas are allowed. `firstLine` places it in a longer file. */
export function jsonEntry(file: string, text: string, firstLine = 1): Entry {
  const line = (offset: number): number => firstLine - 1 + lineAt(text, offset);
  const source = (node: Node): string => text.slice(node.offset, node.offset + node.length);

  function read(node: Node): Json {
    if (node.type === "array") return (node.children ?? []).map(read);
    if (node.type === "number") return parseNumber(source(node));
    if (node.type !== "object") return node.value;
    const fields = new Map<string, Json>();
    for (const property of node.children ?? []) {
      const [key, value] = property.children as [Node, Node];
      if (fields.has(key.value)) throw syntaxError(file, line(key.offset), `the key ${source(key)} occurs twice.`);
      fields.set(key.value, read(value));
    }
    return Object.fromEntries(fields);
  }

  // The tree is several times the size of the value, and is wanted again only to explain a fault.
  let tree: Node | undefined;
  function find(path: Path): Node | undefined {
    tree ??= jsonTree(file, text, firstLine);
    return findNodeAtLocation(tree, [...path] as (string | number)[]);
  }

  function lineOf(path: Path): number {
    const node = find(path);
    if (!node) return lineOf(path.slice(0, -1));
    return line(node.parent?.type === "property" ? node.parent.offset : node.offset);
  }

  return {
    file,
    value: read(jsonTree(file, text, firstLine)),
    lineOf,
    sourceOf(path) {
      const node = find(path);
      return node && source(node);
    },
  };
}

export function jsonTree(file: string, text: string, firstLine = 1): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (tree && !error) return tree;
  const offset = error?.offset ?? 0;
  const problem = error ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&") : "value expected";
  const column = offset - text.slice(0, offset).lastIndexOf("\n");
  const line = lineAt(text, offset);
  const hint = /[\u201c\u201d']/.test(text[offset] ?? "")
    ? 'Strings need plain double quotes (").'
    : pasteHint(text.split("\n")[line - 1]);
  const message = `not valid JSON at column ${column}: ${problem.toLowerCase()}. ${hint ?? ""}`;
  throw syntaxError(file, firstLine - 1 + line, message.trim());
}
