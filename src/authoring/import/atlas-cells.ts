/** MCP-Atlas keeps lists inside text cells, in several spellings. In Parquet and JSON they may be lists already. */

import {
  asArray,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
  stringifyJson,
} from "../../base/json/json.ts";
import { readJson } from "../../base/table/json-rows.ts";
import { textOf } from "../../mcp/wire/protocol.ts";
import type { ImportedCall } from "./imported-take.ts";
import { BadRow } from "./summary.ts";

const PYTHON_ITEM = /\s*(?:'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)")\s*(?:,\s*|$)/gsy;
const PYTHON_ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"', "\n": "" };
const CLAIM_SEPARATORS = [/\n *•/, /\n *- /, /\n *\* /, /\n *\d+\. /, /;/, /\|\|/];

/** A JSON list, or Python's way of writing a list of strings. Undefined if the cell is plain text. */
function listIn(cell: Json | undefined, column: string): Json[] | undefined {
  if (typeof cell !== "string") return cell === undefined || cell === null ? [] : [cell].flat();
  const written = cell.trim();
  if (!/^\[\s*(?:["'{\]]|$)/.test(written)) return written ? undefined : [];
  const { value, problem } = readJson(written);
  if (Array.isArray(value)) return value;
  const inside = written.slice(1, -1);
  const items = [...inside.matchAll(PYTHON_ITEM)];
  if (!written.endsWith("]") || items.map(([whole]) => whole).join("") !== inside) {
    throw new BadRow(`${column} starts like a list, but is ${problem}.`);
  }
  return items.map(([, single, double]) =>
    (single ?? double ?? "").replace(
      /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)/gs,
      (whole, code: string) =>
        code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (PYTHON_ESCAPES[code] ?? whole),
    ),
  );
}

/** The claims of a list are kept word for word. Plain text is cut at its bullets, numbers or semicolons. */
export function claimsIn(cell: Json | undefined): string[] {
  const listed = listIn(cell, "GTFA_CLAIMS");
  if (listed) {
    const texts = listed.map((item) => (isObject(item) ? (item.claim ?? item.text) : item));
    if (texts.some((item) => item === undefined || Array.isArray(item)))
      throw new BadRow("GTFA_CLAIMS must list texts.");
    return texts.map((item) => String(item ?? "").trim()).filter(Boolean);
  }
  return String(cell)
    .split(CLAIM_SEPARATORS.find((separator) => separator.test(String(cell))) ?? "\n")
    .map((claim) => claim.replace(/^\s*(?:•|(?:[*-]|\d+[.)])\s)/, "").trim())
    .filter((claim) => claim.length > 3);
}

export interface ToolName {
  server: string;
  tool: string;
}

/** Servers' names have hyphens only, so the first underscore divides. Two servers also go by older names. */
function toolNamed(name: string | undefined, column: string): ToolName {
  const [, server, tool] = /^([^_]+)_(.+)$/.exec(name?.trim() ?? "") ?? [];
  if (!server || !tool) throw new BadRow(`${column} names the tool "${name ?? ""}", which is not SERVER_TOOL.`);
  return { server: server === "brave" ? "brave-search" : server === "MongoDB" ? "mongodb" : server, tool };
}

export function toolsIn(cell: Json | undefined): ToolName[] {
  const items =
    listIn(cell, "ENABLED_TOOLS") ??
    String(cell)
      .split(/[,\n]/)
      .filter((name) => name.trim());
  return items.map((item) => toolNamed(asString(item) ?? asString(asObject(item).name), "ENABLED_TOOLS"));
}

/** The calls of an OpenAI chat transcript, and its last words if they follow the last call. */
export function trajectoryIn(cell: Json | undefined): { calls: ImportedCall[]; answer: string | undefined } {
  const messages = listIn(cell, "TRAJECTORY");
  if (!messages?.every(isObject)) throw new BadRow("TRAJECTORY must be a JSON list of chat messages.");
  const calls: ImportedCall[] = [];
  const waiting: { id: Json | undefined; call: ImportedCall }[] = [];
  let answer: string | undefined;
  for (const message of messages) {
    if (message.role === "assistant") answer = textOf({ content: blocksOf(message.content) }) || undefined;
    for (const made of asArray(message.tool_calls).map(asObject)) {
      const { name, arguments: written } = asObject(made.function);
      const args = typeof written === "string" ? readJson(written.trim() || "{}").value : (written ?? {});
      if (!isObject(args))
        throw new BadRow(`in TRAJECTORY, the arguments of call ${calls.length + 1} are no JSON object.`);
      const call = { ...toolNamed(asString(name), "TRAJECTORY"), arguments: args, answer: undefined };
      calls.push(call);
      waiting.push({ id: made.id, call });
      answer = undefined;
    }
    const index = message.role === "tool" ? waiting.findIndex(({ id }) => id === message.tool_call_id) : -1;
    for (const { call } of index < 0 ? [] : waiting.splice(index, 1))
      call.answer = { result: resultOf(message.content) };
  }
  return { calls, answer };
}

function blocksOf(content: Json | undefined): JsonObject[] {
  return [content ?? []].flat().map((block) => {
    if (isObject(block) && typeof block.type === "string") return block;
    return { type: "text", text: asString(block) ?? stringifyJson(block) };
  });
}

/** The data marks a failure on a block, or only by its first word. The protocol marks it on the result. */
function resultOf(content: Json | undefined): JsonObject {
  const blocks = blocksOf(content);
  const flags = blocks.map(({ isError }) => isError).filter((flag) => typeof flag === "boolean");
  const failed = flags.length > 0 ? flags.includes(true) : textOf({ content: blocks }).startsWith("Error: ");
  return { content: blocks.map((block) => ({ ...block, isError: undefined })), isError: failed || undefined };
}
