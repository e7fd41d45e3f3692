import { asArray, asObject, isNumber, isObject, type Json, type JsonObject, jsonEquals } from "../../base/json/json.ts";

/** One way in which arguments break a schema. Two of the same `kind` at one `path` meet the same check in a server. */
export interface Violation {
  path: string;
  kind: string;
  /** Says what is wrong from the schema and the agent's own value alone. */
  text: string;
}

function typeOf(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (isNumber(value)) return Number.isInteger(Number(String(value))) ? "integer" : "number";
  return typeof value;
}

/** Lenient servers read some strings as other types, so a refusal of one sort of string says nothing of the rest. */
function sortOf(value: Json): string {
  if (typeof value !== "string") return typeOf(value);
  if (/^\s*(?:-?[\d.]+(?:e[+-]?\d+)?|true|false|yes|no|on|off|null|)\s*$/i.test(value)) return `string ${value}`;
  return /^\s*[[{]/.test(value) ? "string of JSON" : "string";
}

/** The violations of the plain keywords. Those behind `anyOf`, `$ref` and the like are not looked for. */
export function violationsOf(value: Json, schema: JsonObject, path = ""): Violation[] {
  const found = (kind: string, text: string): Violation[] => [{ path, kind, text: `${path} ${text}` }];
  const types = [schema.type ?? []].flat();
  const type = typeOf(value);
  if (types.length > 0 && !types.includes(type) && !(type === "integer" && types.includes("number"))) {
    return found(`type ${sortOf(value)}`, `must be of type ${types.join(" or ")}`);
  }
  if (Array.isArray(schema.enum)) {
    const allowed = schema.enum;
    if (allowed.some((item) => jsonEquals(item, value))) return [];
    const nearly = allowed.some((item) => String(item).toLowerCase() === String(value).trim().toLowerCase());
    return found(nearly ? `enum ${value}` : "enum", "must be one of the values that the tool's schema lists");
  }
  const measures: [amount: number | undefined, least: string, most: string][] = [
    [isNumber(value) ? Number(String(value)) : undefined, "minimum", "maximum"],
    [typeof value === "string" ? [...value].length : undefined, "minLength", "maxLength"],
    [Array.isArray(value) ? value.length : undefined, "minItems", "maxItems"],
  ];
  for (const [amount, least, most] of measures) {
    const [low, high] = [schema[least], schema[most]];
    if (amount !== undefined && typeof low === "number" && amount < low)
      return found(least, `is below the schema's ${least}`);
    if (amount !== undefined && typeof high === "number" && amount > high)
      return found(most, `is above the schema's ${most}`);
  }
  if (Array.isArray(value)) return value.flatMap((item) => violationsOf(item, asObject(schema.items), `${path}[]`));
  return isObject(value) ? inObject(value, schema, path && `${path}.`) : [];
}

function inObject(value: JsonObject, schema: JsonObject, prefix: string): Violation[] {
  const properties = asObject(schema.properties);
  const missing = asArray(schema.required)
    .filter(
      (name) =>
        typeof name === "string" && !Object.hasOwn(value, name) && asObject(properties[name]).default === undefined,
    )
    .map((name) => ({ path: prefix + name, kind: "required", text: `${prefix}${name} is required` }));
  const wrong = Object.entries(value).flatMap(([name, item]): Violation[] => {
    if (Object.hasOwn(properties, name)) return violationsOf(item ?? null, asObject(properties[name]), prefix + name);
    const closed = schema.additionalProperties === false && schema.patternProperties === undefined;
    return closed
      ? [{ path: prefix + name, kind: "unknown", text: `${prefix}${name} is not an argument of this tool` }]
      : [];
  });
  return [...missing, ...wrong];
}
