import { asArray, asObject, isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import { branchesOf, fieldSchema, fitsSchema } from "../../mcp/tools/schema.ts";

const MAX_DEPTH = 8;

/** Gives the value of a field that a schema demands and an answer lacks, if it knows one. */
export type Filler = (name: string, type: string) => Json | undefined;

/** A value that keeps what fits a schema, and has the plainest that does in place of the rest. It may still not fit. */
export function conform(value: Json | undefined, root: JsonObject, fill: Filler): Json {
  const visit = (given: Json | undefined, schema: JsonObject, name: string, depth: number): Json => {
    if (given !== undefined && fitsSchema(given, schema, root)) return given;
    if (depth > MAX_DEPTH) return null;
    const branches = branchesOf(schema, root);
    const branch = branches.find(({ type }) => type !== "null") ?? {};
    const type = String([branch.type ?? (branch.properties ? "object" : "string")].flat()[0]);
    if (type === "array") return asArray(given).map((item) => visit(item, asObject(branch.items), name, depth + 1));
    if (type === "object") {
      const fields = isObject(given) ? given : {};
      const required = asArray(branch.required).map(String);
      const isAllowed = (key: string): boolean =>
        branch.additionalProperties !== false || Object.hasOwn(asObject(branch.properties), key);
      const kept = Object.keys(fields).filter((key) => isAllowed(key) && fields[key] !== null);
      const names = [...new Set([...kept, ...required])];
      return Object.fromEntries(
        names.map((key) => [key, visit(fields[key], fieldSchema(branch, key), key, depth + 1)]),
      );
    }
    const plainest = type === "string" ? "" : type === "boolean" ? false : (branch.minimum ?? 0);
    const choices = [fill(name, type), branch.const, branch.default, asArray(branch.enum)[0], null, plainest];
    return choices.find((choice) => choice !== undefined && fitsSchema(choice, schema, root)) ?? null;
  };
  return visit(value, root, "", 0);
}
