/** A JSON Schema as far as its references and choices, which the plain keywords of violations.ts leave out. */
import {
  asArray,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  without,
} from "../../base/json/json.ts";
import { violationsOf } from "./violations.ts";

const MAX_DEPTH = 64;
/** A pattern that repeats a repetition can take for ever, and a cassette may come from anyone. */
const NESTED_REPEAT = /[+*}|][^()]*\)[+*{]/;

/** The schemas of which a value must fit one, with references followed and `allOf` merged. */
export function branchesOf(schema: JsonObject, root: JsonObject, depth = 0): JsonObject[] {
  if (depth > 8) return [{}];
  const reference = asString(schema.$ref)?.split("/").slice(1);
  const target = reference?.reduce((inner, key) => asObject(inner[key]), root);
  const parts = [...(target ? [target] : []), ...asArray(schema.allOf).map(asObject)];
  const merge = (a: JsonObject, b: JsonObject): JsonObject => {
    const properties = a.properties && b.properties && { ...asObject(a.properties), ...asObject(b.properties) };
    return {
      ...a,
      ...b,
      ...(properties && { properties }),
      required: [...asArray(a.required), ...asArray(b.required)],
    };
  };
  if (parts.length > 0) return branchesOf(parts.reduce(merge, without(schema, "$ref", "allOf")), root, depth + 1);
  const choices = asArray(schema.anyOf ?? schema.oneOf).map(asObject);
  if (choices.length === 0) return [schema];
  return choices.flatMap((choice) => branchesOf(merge(without(schema, "anyOf", "oneOf"), choice), root, depth + 1));
}

/** What a branch demands of one field. */
export function fieldSchema({ properties, additionalProperties }: JsonObject, name: string): JsonObject {
  return asObject(Object.hasOwn(asObject(properties), name) ? asObject(properties)[name] : additionalProperties);
}

export function fitsSchema(value: Json, schema: JsonObject, root: JsonObject = schema, depth = 0): boolean {
  const inner = (item: Json | undefined, of: JsonObject): boolean => fitsSchema(item ?? null, of, root, depth + 1);
  const fits = (branch: JsonObject): boolean => {
    if (violationsOf(value, branch).length > 0) return false;
    if (branch.const !== undefined && !jsonEquals(branch.const, value)) return false;
    if (typeof value === "string") return matches(value, asString(branch.pattern));
    if (typeof value === "number") {
      const { exclusiveMinimum: low, exclusiveMaximum: high } = branch;
      return !(typeof low === "number" && value <= low) && !(typeof high === "number" && value >= high);
    }
    if (Array.isArray(value)) return value.every((item) => inner(item, asObject(branch.items)));
    return !isObject(value) || Object.entries(value).every(([name, item]) => inner(item, fieldSchema(branch, name)));
  };
  return depth < MAX_DEPTH && branchesOf(schema, root).some(fits);
}

/** A pattern that cannot be tried counts as met. */
function matches(text: string, pattern: string | undefined): boolean {
  if (pattern === undefined || NESTED_REPEAT.test(pattern) || text.length > 1024) return true;
  try {
    return new RegExp(pattern, "u").test(text);
  } catch {
    return true;
  }
}

/** The order of the keys in each map that the schema leaves free, where a server may read a meaning into it. */
export function keyOrderOf(args: JsonObject, root: JsonObject): string {
  if (!Object.values(args).some((value) => typeof value === "object")) return "";
  const visit = (value: Json | undefined, schema: JsonObject, isTop: boolean): string => {
    if (typeof value !== "object" || value === null) return "";
    const branches = branchesOf(schema, root);
    if (Array.isArray(value)) {
      const items = asObject(branches.find((branch) => branch.items)?.items);
      return value.map((item) => visit(item, items, false)).join("");
    }
    if (!isObject(value)) return "";
    const declaring = (name: string): JsonObject | undefined =>
      branches.find(({ properties }) => Object.hasOwn(asObject(properties), name));
    const names = Object.keys(value);
    const free = isTop ? [] : names.filter((name) => !declaring(name));
    const inner = names
      .toSorted()
      .map((name) => visit(value[name], fieldSchema(declaring(name) ?? branches[0] ?? {}, name), false));
    return (free.length > 1 ? JSON.stringify(free) : "") + inner.join("");
  };
  return visit(args, root, true);
}
