import { didYouMean } from "../../base/document/likely.ts";
import { asObject, type JsonObject } from "../../base/json/json.ts";
import type { ArgPredicate } from "../../scoring/task/predicates.ts";
import { error, type Finding } from "./finding.ts";

/** The arguments of a predicate that none of the schemas has. `lack` starts the message. */
export function* lintArguments(
  predicate: ArgPredicate | undefined,
  schemas: readonly JsonObject[],
  path: Finding["path"],
  lack: string,
): Generator<Finding> {
  for (const argument of Object.keys({ ...predicate?.must_include, ...predicate?.must_match })) {
    const known = schemas.map((schema) => namesInPlaceOf(argument, schema));
    if (known.length === 0 || known.includes(undefined)) continue;
    const names = new Set(known.flatMap((some) => some ?? []));
    yield error("unknown-argument", path, `${lack} "${argument}".${didYouMean(argument, names)}`);
  }
}

export function takesArguments({ properties, additionalProperties }: JsonObject): boolean {
  return properties === undefined || Boolean(additionalProperties) || Object.keys(asObject(properties)).length > 0;
}

/** The paths that a schema has where `argument` leaves it. Undefined if it has that path, or may have. */
function namesInPlaceOf(argument: string, schema: JsonObject): string[] | undefined {
  const [, brackets, rest = ""] = /^(\[\]\.?)?(.*)$/s.exec(argument) ?? [];
  // A predicate reads a lone value as a list of one.
  if (brackets) return namesInPlaceOf(rest, asObject(schema.items ?? schema))?.map((name) => brackets + name);
  const properties = asObject(schema.properties);
  const fields = Object.keys(properties);
  if (argument === "" || fields.length === 0 || schema.additionalProperties || fields.includes(argument))
    return undefined;
  const [, field = "", dot = "", deeper = ""] = /^([^.[]*)(\.?)(.*)$/s.exec(argument) ?? [];
  if (!fields.includes(field)) return fields;
  return namesInPlaceOf(deeper, asObject(properties[field]))?.map((name) => field + dot + name);
}
