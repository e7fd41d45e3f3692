/** MCP allows any JSON Schema for a tool's arguments. Providers refuse a whole request for one that they dislike. */
import {
  asArray,
  asObject,
  asString,
  canonicalJson,
  isObject,
  type Json,
  type JsonObject,
  stringifyJson,
  without,
} from "../../base/json/json.ts";

/** OpenAI refuses all of these at the top of a schema, and Anthropic the first three. */
const NOT_AT_TOP = ["allOf", "anyOf", "oneOf", "not", "enum", "const"];
/** The keywords whose value is a schema or a list of schemas, and those that hold schemas by name. */
const NESTING = [
  "items",
  "prefixItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
];
const NAMING = ["properties", "patternProperties", "$defs", "definitions"];

/**
 * A schema that providers take, and that allows every call which the tool's own allows. The rules that it cannot
 * hold are spelled out for the tool's description.
 */
export function offeredSchema(inputSchema: Json | undefined): { schema: JsonObject; rules?: string } {
  const root = asObject(mended(without(asObject(inputSchema), "$schema")));
  const top = { ...referredTo(root, root), ...without(root, "$ref") };
  const { properties, required } = argumentsOf(root, root, new Set());
  const schema = { ...without(top, ...NOT_AT_TOP), type: "object", properties };
  const removed = NOT_AT_TOP.filter((keyword) => keyword in top).map((keyword) => [keyword, top[keyword]]);
  return {
    schema: required.length > 0 ? { ...schema, required } : schema,
    rules: removed.length > 0 ? stringifyJson(Object.fromEntries(removed)) : undefined,
  };
}

/** Rewrites what older drafts and lax servers write, at any depth. */
function mended(value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => mended(item) ?? null);
  if (!isObject(value)) return value;
  const schema = { ...value };
  for (const keyword of NESTING) if (keyword in schema) schema[keyword] = mended(schema[keyword]);
  for (const keyword of NAMING.filter((name) => isObject(schema[name]))) {
    const named = Object.entries(asObject(schema[keyword])).map(([name, inner]) => [name, mended(inner)]);
    schema[keyword] = Object.fromEntries(named);
  }
  if (Array.isArray(schema.items)) [schema.prefixItems, schema.items] = [schema.items, {}];
  if ([schema.type].flat().includes("array") && !isObject(schema.items)) schema.items = {};
  return Array.isArray(schema.required) ? schema : without(schema, "required");
}

interface Arguments {
  properties: JsonObject;
  required: string[];
}

/** Every argument that any branch names. One is required only if each alternative requires it. */
function argumentsOf(schema: JsonObject, root: JsonObject, above: ReadonlySet<JsonObject>): Arguments {
  if (above.has(schema)) return { properties: {}, required: [] };
  const inner = (branch: Json): Arguments => argumentsOf(asObject(branch), root, new Set([...above, schema]));
  const own = { properties: asObject(schema.properties), required: asArray(schema.required).map(String) };
  const referred = referredTo(schema, root);
  const all = [own, ...[...(referred ? [referred] : []), ...asArray(schema.allOf)].map(inner)];
  const choices = [schema.anyOf, schema.oneOf].map((branches) => asArray(branches).map(inner));
  const always = choices.flatMap((branches) =>
    (branches[0]?.required ?? []).filter((name) => branches.every(({ required }) => required.includes(name))),
  );
  // A branch often only narrows what the schema has declared in full, so the declaration wins.
  const layers = [...choices.map(eitherOf), ...all.map(({ properties }) => properties).reverse()];
  return {
    properties: Object.fromEntries(layers.flatMap((layer) => Object.entries(layer))),
    required: [...new Set([...all.flatMap(({ required }) => required), ...always])],
  };
}

function eitherOf(branches: readonly Arguments[]): JsonObject {
  const shapes = new Map<string, Map<string, Json>>();
  for (const [name, shape = {}] of branches.flatMap(({ properties }) => Object.entries(properties)))
    shapes.set(name, (shapes.get(name) ?? new Map()).set(canonicalJson(shape), shape));
  return Object.fromEntries(
    [...shapes].map(([name, found]) => [
      name,
      found.size > 1 ? { anyOf: [...found.values()] } : [...found.values()][0],
    ]),
  );
}

function referredTo({ $ref }: JsonObject, root: JsonObject): JsonObject | undefined {
  const steps = /^#\/(.+)/.exec(asString($ref) ?? "")?.[1]?.split("/");
  return steps?.reduce((found, step) => asObject(found[step.replaceAll("~1", "/").replaceAll("~0", "~")]), root);
}
