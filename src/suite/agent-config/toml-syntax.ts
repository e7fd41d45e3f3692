import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { syntaxError } from "../../base/document/entry.ts";
import { isObject, type Json, type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { addBetweenBraces, insert, type Keys, removeBetweenBraces, type Span, type Syntax, splice } from "./syntax.ts";

/** A `[table]` header or a `key = value`, with the whole path that it defines. */
interface Definition {
  node: AST.TOMLTable | AST.TOMLKeyValue;
  keys: Keys;
  /** How many of those keys the enclosing table supplies. */
  depth: number;
}

export function isToml(path: string, text: string): boolean {
  return /\.toml$/i.test(path) || /^[ \t]*\[mcp_servers[.\]]/m.test(text);
}

export function tomlSyntax(file: string): Syntax {
  function tree(text: string): AST.TOMLProgram {
    try {
      return parseTOML(text, { tomlVersion: "1.1" });
    } catch (error) {
      if (error instanceof ParseError) throw syntaxError(file, error.lineNumber, `not valid TOML: ${error.message}.`);
      throw error;
    }
  }

  /** What defines the value at `keys` or a part of it. One table can be spread over headers and dotted keys. */
  function under(text: string, keys: Keys): Definition[] {
    const all = [...definitionsIn(tree(text).body[0].body, [])];
    return all.filter((found) => keys.every((key, index) => found.keys[index] === key));
  }

  function remove(text: string, keys: Keys): string {
    const [first] = under(text, keys);
    return first ? remove(removeNode(text, first.node), keys) : text;
  }

  return {
    parse: (text) => getStaticTOMLValue(tree(text)) as JsonObject,
    literal,
    locate(text, keys) {
      const { node } = under(text, keys)[0] as Definition;
      const value = node.type === "TOMLKeyValue" ? node.value : node;
      return { ...spanOf(value), items: value.type === "TOMLArray" ? value.elements.map(spanOf) : [] };
    },
    add(text, keys, name, value) {
      const found = under(text, keys);
      const sibling = found.findLast(({ node, depth }) => node.type === "TOMLKeyValue" && depth <= keys.length);
      const { node, depth, keys: own } = sibling ?? (found[0] as Definition);
      const field = (from: number): string => `${[...keys.slice(from), name].map(keyOf).join(".")} = ${literal(value)}`;
      if (node.type === "TOMLTable") return addLine(text, node, field(keys.length));
      if (own.length === keys.length) return insert(text, node.value.range[0] + 1, field(keys.length));
      if (node.parent.type !== "TOMLInlineTable") return addLine(text, node, field(depth));
      return addBetweenBraces(text, node.parent.range[0], node.parent.body.map(spanOf), field(depth));
    },
    remove,
  };
}

function* definitionsIn(nodes: readonly Definition["node"][], base: Keys): Generator<Definition> {
  for (const node of nodes) {
    const keys = node.type === "TOMLTable" ? node.resolvedKey.map(String) : [...base, ...getStaticTOMLValue(node.key)];
    yield { node, keys, depth: base.length };
    if (node.type === "TOMLTable") yield* definitionsIn(node.body, keys);
    else if (node.value.type === "TOMLInlineTable") yield* definitionsIn(node.value.body, keys);
  }
}

function addLine(text: string, after: Definition["node"], line: string): string {
  const { start, end } = spanOf(after);
  const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
  return insert(text, end + text.slice(end).search(/\r?\n|$/), `${/\r?\n/.exec(text)?.[0] ?? "\n"}${indent}${line}`);
}

/** The inverse of `addLine`. A comment on the line stays. */
function removeNode(text: string, node: Definition["node"]): string {
  if (node.parent.type === "TOMLInlineTable") {
    return removeBetweenBraces(text, node.parent.body.map(spanOf), node.parent.body.indexOf(node as AST.TOMLKeyValue));
  }
  const { start, end } = spanOf(node);
  if (/^[ \t]*#/.test(text.slice(end))) return splice(text, { start, end });
  const newline = text.lastIndexOf("\n", start);
  return splice(text, { start: Math.max(0, text[newline - 1] === "\r" ? newline - 1 : newline), end });
}

function literal(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (!isObject(value)) return stringifyJson(value).replaceAll("\u007f", "\\u007f");
  const fields = Object.entries(value).map(([name, item]) => `${keyOf(name)} = ${literal(item)}`);
  return fields.length ? `{ ${fields.join(", ")} }` : "{}";
}

function keyOf(name: string): string {
  return /^[\w-]+$/.test(name) ? name : literal(name);
}

function spanOf({ range: [start, end] }: { range: [number, number] }): Span {
  return { start, end };
}
