import { findNodeAtLocation, type Node } from "jsonc-parser";
import { jsonEntry, jsonTree } from "../../base/document/json-entry.ts";
import { asObject, isObject, type Json, stringifyJson } from "../../base/json/json.ts";
import { addBetweenBraces, type Keys, removeBetweenBraces, type Span, type Syntax } from "./syntax.ts";

/** JSON with comments and trailing commas. The library's own `modify` reformats neighbours, so it only locates here. */
export function jsonSyntax(file: string): Syntax {
  const find = (text: string, keys: Keys): Node => findNodeAtLocation(jsonTree(file, text), [...keys]) as Node;
  return {
    parse: (text) => (text.trim() ? asObject(jsonEntry(file, text).value) : {}),
    literal,
    locate(text, keys) {
      const node = find(text, keys);
      return { ...spanOf(node), items: childrenOf(node) };
    },
    add(text, keys, name, value) {
      const node = find(text, keys);
      return addBetweenBraces(text, node.offset, childrenOf(node), `${literal(name)}: ${literal(value)}`);
    },
    remove(text, keys) {
      const property = find(text, keys).parent as Node;
      const owner = property.parent as Node;
      return removeBetweenBraces(text, childrenOf(owner), owner.children?.indexOf(property) ?? 0);
    },
  };
}

function literal(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (!isObject(value)) return stringifyJson(value);
  const fields = Object.entries(value).map(([name, item]) => `${literal(name)}: ${literal(item)}`);
  return fields.length ? `{ ${fields.join(", ")} }` : "{}";
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

function childrenOf(node: Node): Span[] {
  return (node.children ?? []).map(spanOf);
}
