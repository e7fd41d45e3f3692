/** What a call does and what each of its arguments is for, as far as names and hints tell. */

import { asArray, asObject, asString, isObject, type Json, type JsonObject, type Leaf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { PRESENTATION, plainName, SIZE_LIMITS, SQL, wordsOf } from "../../mcp/tools/vocabulary.ts";
import type { Trace } from "../../scoring/check/trace.ts";
import { isPath, isProse } from "../../scoring/task/conditions.ts";

/** `label` sorts a thing without naming it, `locator` only finds the place of an edit, and `option` changes no effect. */
export type Role = "path" | "identifier" | "prose" | "code" | "label" | "locator" | "option";

export interface Argument {
  /** As a predicate names it: `entities[].name`. */
  path: string;
  name: string;
  value: Leaf;
  role: Role;
}

export function argumentsIn(value: Json | undefined, free: readonly string[] = [], path = "", name = ""): Argument[] {
  if (Array.isArray(value)) return value.flatMap((item) => argumentsIn(item, free, `${path}[]`, name));
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, item]) => {
      // A predicate cannot spell a path through such a name.
      return /[.[]/.test(key) && typeof item === "object"
        ? []
        : argumentsIn(item, free, path ? `${path}.${key}` : key, key);
    });
  }
  if (value === undefined) return [];
  return [{ path, name, value, role: free.includes(path.replaceAll("[]", "")) ? "prose" : roleOf(name, value) }];
}

function roleOf(name: string, value: Leaf): Role {
  const plain = plainName(name);
  if (value === null || value === "" || typeof value === "boolean" || PRESENTATION.has(plain)) return "option";
  if (typeof value !== "string") return SIZE_LIMITS.has(plain) && plain !== "count" ? "option" : "identifier";
  if (/^(?:code|script|command|expression)$/.test(plain)) return "code";
  if (/^(?:old|search|find)(?:text|string|str|content)$/.test(plain)) return "locator";
  if (isProse(name, value) || SQL.test(value) || /^(?:sql|new(?:string|str))$/.test(plain) || value.includes("\n"))
    return "prose";
  if (isPath(name, value)) return "path";
  return /(?:type|kind|mode|encoding|language)$/.test(plain) ? "label" : "identifier";
}

/** The arguments that hold what a write stores, where others say where it goes. */
const PAYLOAD = /^(?:new)?(?:value|val|data|amount|total|count|quantity|qty|balance)$/;
/** The booleans that are the effect itself, where others only say how to go about it. */
const SWITCH =
  /^(?:is)?(?:enabled?|disabled|active|on|done|completed?|checked|state|public|private|visible|archived|locked|starred|pinned|resolved|approved|paid)$/;

/** Whether an argument of a write is a value that it stores whole. */
export function isPayload({ path, name, value, role }: Argument): boolean {
  const plain = plainName(name);
  if (path.endsWith("[]")) return false;
  if (typeof value === "boolean") return PAYLOAD.test(plain) || SWITCH.test(plain);
  return role === "identifier" && PAYLOAD.test(plain);
}

/** Whether a call leaves nothing of what its target held. */
export function replaces({ tool = "", arguments: args }: Exchange): boolean {
  if (args.append === true || args.mode === "append") return false;
  return overwrites(tool) || wordsOf(tool).some((word) => /^(?:save|store|upsert)$/.test(word));
}

/** Whether a tool's name leaves no doubt of that. One that saves or stores may keep a list. */
export function overwrites(tool: string): boolean {
  return wordsOf(tool).some((word) => /^(?:write|set|put|overwrite)$/.test(word));
}

/** The arguments that say where a write goes. */
export function namingArguments({ server, tool = "", arguments: args }: Exchange, trace: Trace): Argument[] {
  return argumentsIn(args, trace.ruleOf(server, tool).free).filter(
    (argument) => ["path", "identifier"].includes(argument.role) && !isPayload(argument),
  );
}

/** The name of the argument that makes a write a rehearsal, if the arguments or a schema's properties have one. */
export function dryRunFlag(fields: JsonObject): string | undefined {
  return Object.keys(fields).find((name) => /^(?:dryrun|preview|simulate|validateonly)$/.test(plainName(name)));
}

/** The argument by which one tool does the work of several. */
const MODE = /^(?:mode|action|operation|op)$/i;

/** A call of unknown effect counts as a write, unless all that it runs is a query or its mode only lists. */
export function changesState(trace: Trace, call: Exchange): boolean {
  const { server, tool, arguments: args } = call;
  if (args[dryRunFlag(args) ?? ""] === true || trace.effectOf(server, tool, args) === "read") return false;
  if (
    Object.entries(trace.fullArguments(call)).some(
      ([name, value]) => MODE.test(name) && /^(?:list|show|get)\b/.test(String(value)),
    )
  )
    return false;
  const isQuery = (value: unknown): boolean =>
    typeof value === "string" && /^\s*(?:select|explain|show)\s[^;]*;?\s*$/i.test(value);
  return !["sql", "query", "statement"].some((name) => isQuery(args[name]));
}

/** Whether a call only says which files there are. */
export function listsFiles({ tool = "" }: Exchange): boolean {
  return wordsOf(tool).some((word) => /^(?:list|ls|tree|search|find|glob)$/.test(word));
}

/** For a tool with an argument such as `mode: create | delete`, the choices that remove something. */
export function removingModes(properties: JsonObject): { argument: string; modes: string[] } | undefined {
  const argument = Object.keys(properties).find((name) => MODE.test(name));
  const choices = asArray(asObject(properties[argument ?? ""]).enum).flatMap((choice) => asString(choice) ?? []);
  const modes = choices.filter((choice) => familyOf(choice) === "removes");
  return argument !== undefined && modes.length > 0 ? { argument, modes } : undefined;
}

export type Family = "removes" | "moves" | "writes";

export function familyOf(tool: string): Family {
  const words = wordsOf(tool);
  if (words.some((word) => /^(?:delete|remove|drop|purge|truncate|clear|clean|reset|kill|destroy|rm)$/.test(word)))
    return "removes";
  return words.some((word) => /^(?:move|rename|mv)$/.test(word)) ? "moves" : "writes";
}

export function baseName(path: string): string {
  return (
    path
      .replace(/[\\/]+$/, "")
      .split(/[\\/]/)
      .at(-1) ?? ""
  );
}
