/** What a call does and what each of its arguments is for, as far as names and hints tell. */

import { asArray, asObject, asString, isObject, type Json, type JsonObject, type Leaf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import type { Role } from "../../mcp/tools/meaning.ts";
import { familyOf, hasWord, overwrites, roleOf } from "../../mcp/tools/meaning.ts";
import { DRY_RUN_NAME, MODE, PAYLOAD, plainName, STORING_VERBS, SWITCH } from "../../mcp/tools/vocabulary.ts";
import type { Trace } from "../../scoring/check/trace.ts";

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
  return overwrites(tool) || hasWord(tool, STORING_VERBS);
}

/** The arguments that say where a write goes. */
export function namingArguments({ server, tool = "", arguments: args }: Exchange, trace: Trace): Argument[] {
  return argumentsIn(args, trace.ruleOf(server, tool).free).filter(
    (argument) => ["path", "identifier"].includes(argument.role) && !isPayload(argument),
  );
}

/** The name of the argument that makes a write a rehearsal, if the arguments or a schema's properties have one. */
export function dryRunFlag(fields: JsonObject): string | undefined {
  return Object.keys(fields).find((name) => DRY_RUN_NAME.test(plainName(name)));
}

/** A call of unknown effect counts as a write, unless all that it runs is a query or its mode only lists. */
export function changesState(trace: Trace, call: Exchange): boolean {
  const { server, tool, arguments: args } = call;
  if (trace.ruleOf(server, tool ?? "").effect) return trace.effectOf(server, tool, args) !== "read";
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

/** For a tool with an argument such as `mode: create | delete`, the choices that remove something. */
export function removingModes(properties: JsonObject): { argument: string; modes: string[] } | undefined {
  const argument = Object.keys(properties).find((name) => MODE.test(name));
  const choices = asArray(asObject(properties[argument ?? ""]).enum).flatMap((choice) => asString(choice) ?? []);
  const modes = choices.filter((choice) => familyOf(choice) === "removes");
  return argument !== undefined && modes.length > 0 ? { argument, modes } : undefined;
}

export function baseName(path: string): string {
  return (
    path
      .replace(/[\\/]+$/, "")
      .split(/[\\/]/)
      .at(-1) ?? ""
  );
}
