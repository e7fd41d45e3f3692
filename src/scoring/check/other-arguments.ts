/** `nothing_else` in an argument predicate: what a call gave besides the arguments that are named. */

import { asObject, isObject, type Json, type JsonObject, jsonEquals, leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { isProse } from "../../mcp/tools/meaning.ts";
import { payloadsOf } from "../../mcp/tools/result-fields.ts";
import { DRY_RUN_NAME, plainName, SQL, wordsOf } from "../../mcp/tools/vocabulary.ts";
import type { Mismatch } from "../task/argument-match.ts";
import { creates } from "./call-target.ts";
import type { Trace } from "./trace.ts";

const shownFields = new WeakMap<Trace, Set<string>>();

/** `named` holds paths such as `issue_id` and `entities[].name`. */
export function otherArguments(trace: Trace, call: Exchange, named: ReadonlySet<string>): Mismatch[] {
  const { free = [], ignore = [] } = trace.ruleOf(call.server, call.tool ?? "");
  const replacesNothing = creates(call.tool ?? "") || trace.effectOfCall(call) === "read";
  const names = [...named].map((path) => path.replaceAll("[]", ""));
  const found: Mismatch[] = [];
  const visit = (value: Json | undefined, path: string, schema: JsonObject): void => {
    if (value === undefined || [names, free, ignore].some((paths) => paths.includes(path))) return;
    const name = path.split(".").at(-1) ?? "";
    if (path === "" || names.some((one) => one.startsWith(`${path}.`))) {
      if (Array.isArray(value)) for (const item of value) visit(item, path, asObject(schema.items));
      for (const [key, item] of Object.entries(asObject(value))) {
        visit(item, path ? `${path}.${key}` : key, asObject(asObject(schema.properties)[key]));
      }
      return;
    }
    if (value === false && DRY_RUN_NAME.test(plainName(name))) return;
    const isBlank =
      isEmpty(value) || jsonEquals(value, schema.default) || (value === false && schema.default === undefined);
    // In an update, even a default or a remark replaces what a field held. An option that is no field replaces nothing.
    const harmless =
      (isBlank && replacesNothing) || (isFreeText(name, value) && (replacesNothing || !isField(trace, call, name)));
    const idleOption =
      jsonEquals(value, schema.default) && value !== null && !isField(trace, call, name) && typeof value === "boolean";
    if (!harmless && !idleOption) found.push({ argument: path, expected: "be left out", actual: value, unsure: false });
  };
  visit(call.arguments, "", trace.schemaOf(call.server, call.tool));
  return found;
}

function isEmpty(value: Json): boolean {
  return (
    value === null || value === "" || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0)
  );
}

function isFreeText(name: string, value: Json): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every((item) => isFreeText(name, item));
  return (
    typeof value === "string" &&
    value !== "" &&
    (isProse(name, value) || (/\S\s+\S+\s+\S/.test(value) && !SQL.test(value)))
  );
}

/** Whether a result shows a field of this name that is no echo, or the tool that creates such a thing takes one. */
function isField(trace: Trace, { server, tool = "" }: Exchange, name: string): boolean {
  let fields = shownFields.get(trace);
  if (!fields) {
    const shown = trace.calls.flatMap((call) => {
      return [...leavesOf(payloadsOf(call.result))].filter(([leaf, key]) => call.arguments[key] !== leaf);
    });
    fields = new Set(shown.map(([, key]) => plainName(key)));
    shownFields.set(trace, fields);
  }
  if (fields.has(plainName(name))) return true;
  const makers = [...(trace.definitions.get(server)?.keys() ?? [])].filter((other) => {
    return creates(other) && wordsOf(other).at(-1) === wordsOf(tool).at(-1);
  });
  return makers.some((maker) => Object.hasOwn(asObject(trace.schemaOf(server, maker).properties), name));
}
