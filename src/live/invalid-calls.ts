/** Calls that a server should refuse. Once it is recorded refusing a kind of violation, replay can refuse that kind too. */

import { asArray, asObject, isObject, type Json, type JsonObject, without } from "../base/json/json.ts";
import { kindOf } from "../mcp/tools/meaning.ts";
import { IDENTIFIER_NAME, plainName } from "../mcp/tools/vocabulary.ts";
import { WORKDIR } from "../mcp/wire/workdir.ts";
import { objectionIn } from "./live-servers.ts";
import { type Offer, toolAsk } from "./offer.ts";
import type { ToolShape } from "./tool-shape.ts";
import type { Walk } from "./walk.ts";

const UNKNOWN = "reprise-unknown";
const MAX_SAMPLE_DEPTH = 4;

/** Reads go first, since a lenient server may accept a broken write, and the history then moves on. */
export async function askInvalid(walk: Walk, { tools }: Offer): Promise<void> {
  const { reset, options } = walk.base;
  const folder = reset ? `${WORKDIR}/` : "";
  const shapes = tools.map((tool) => {
    const valid = tool.examples[0] ?? asObject(sampleOf("", asObject(tool.definition.inputSchema), folder));
    return { tool, valid, isRead: walk.call(toolAsk(tool, valid)).effect === "read" };
  });
  for (const { tool, valid, isRead } of shapes.sort((a, b) => Number(b.isRead) - Number(a.isRead))) {
    // A sandbox does not undo what such a tool does elsewhere.
    if (!isRead && asObject(tool.definition.annotations).openWorldHint === true) continue;
    for (const args of brokenArguments(tool, valid, isRead, folder)) {
      const call = walk.call(toolAsk(tool, args));
      const answer = objectionIn(options, call) ? undefined : await walk.ask(call);
      if (answer?.failed === false && call.effect !== "read") break;
    }
  }
}

/** Each breaks one argument. In a write only a required one is broken, which a server cannot just ignore. */
function* brokenArguments(tool: ToolShape, valid: JsonObject, isRead: boolean, folder: string): Generator<JsonObject> {
  for (const [name, property] of tool.properties) {
    const required = tool.required.includes(name);
    if (required) yield without(valid, name);
    if (required || isRead) for (const value of wrongValues(property)) yield { ...valid, [name]: value };
    if (isRead && required && IDENTIFIER_NAME.test(plainName(name)))
      yield { ...valid, [name]: sampleOf(name, property, folder) };
  }
}

function wrongValues({ type, enum: allowed, minimum, maximum, minLength, minItems, items }: JsonObject): Json[] {
  const values: (Json | undefined)[] = [
    type === "string" ? 12345 : type && "text",
    type && null,
    allowed && type === "string" ? UNKNOWN : undefined,
    typeof minimum === "number" ? minimum - 1 : undefined,
    typeof maximum === "number" && Number.isSafeInteger(maximum + 1) ? maximum + 1 : undefined,
    minLength ? "" : undefined,
    minItems ? [] : undefined,
    asObject(items).type === "string" ? [12345] : undefined,
    asArray(asObject(items).required).length > 0 ? [{}] : undefined,
  ];
  return values.filter((value) => value !== undefined);
}

/** A value that fits a schema and names nothing that exists. */
function sampleOf(name: string, schema: JsonObject, folder: string, depth = 0): Json {
  const [allowed] = asArray(schema.enum);
  if (allowed !== undefined) return allowed;
  if (schema.type === "boolean") return false;
  if (schema.type === "number" || schema.type === "integer")
    return schema.maximum ?? (IDENTIFIER_NAME.test(plainName(name)) ? 987654321 : (schema.minimum ?? 1));
  if (depth === MAX_SAMPLE_DEPTH) return null;
  if (schema.type === "array") return [sampleOf(name, asObject(schema.items), folder, depth + 1)];
  if (schema.type !== "object" && !isObject(schema.properties))
    return kindOf(name) === "path" ? folder + UNKNOWN : UNKNOWN;
  const properties = asObject(schema.properties);
  const fields = asArray(schema.required).map(String);
  return Object.fromEntries(
    fields.map((field) => [field, sampleOf(field, asObject(properties[field]), folder, depth + 1)]),
  );
}
