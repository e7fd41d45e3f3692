import {
  asArray,
  asObject,
  asString,
  canonicalJson,
  isNumber,
  type Json,
  type JsonObject,
  jsonEquals,
} from "../base/json/json.ts";
import { kindOf } from "../mcp/tools/meaning.ts";
import { IDENTIFIER_NAME, plainName, QUERIES, SELECTORS, SIZE_LIMITS, wordsOf } from "../mcp/tools/vocabulary.ts";
import type { Call } from "../replay/call.ts";
import type { Lead } from "./leads.ts";

const LIMITS = [1, 5, 10];
const GLOBS = ["*", "**/*"];
const MAX_CHOICES = 8;
/** Kinds so general that `table_name` takes a `name`, and `name` takes an `entityName`. */
const GENERAL_KINDS = ["id", "name", "number", "key", "slug"];

/** One tool of a server, with what its schema and its recorded calls say about how to call it. */
export class ToolShape {
  readonly server: string;
  readonly name: string;
  readonly definition: JsonObject;
  readonly properties: ReadonlyMap<string, JsonObject>;
  readonly required: readonly string[];
  readonly examples: readonly JsonObject[];
  /** Optional arguments that every recorded call to this server gave alike, such as the repository to work in. */
  readonly usual: JsonObject;

  constructor(server: string, definition: JsonObject, known: readonly Call[]) {
    const schema = asObject(definition.inputSchema);
    this.server = server;
    this.name = asString(definition.name) ?? "";
    this.definition = definition;
    this.properties = new Map(
      Object.entries(asObject(schema.properties)).map(([name, property]) => [name, plainSchema(property)]),
    );
    this.required = asArray(schema.required).flatMap((name) => asString(name) ?? []);
    const ofServer = known.filter(({ ask }) => ask.server === server && ask.tool);
    this.examples = ofServer.filter(({ ask }) => ask.tool === this.name).map((call) => call.arguments);
    const usual = Object.entries(ofServer[0]?.arguments ?? {}).filter(([name, value]) => {
      const isOption = this.properties.has(name) && !this.required.includes(name);
      return isOption && ofServer.every((call) => jsonEquals(call.arguments[name], value));
    });
    this.usual = Object.fromEntries(usual);
  }

  /** Arguments aimed at a lead, if it has something that this tool takes. `context` is the call that revealed it. */
  aimedAt(lead: Lead, context: Lead, searchable: boolean): JsonObject | undefined {
    const optional = [...this.properties.keys()].filter((name) => IDENTIFIER_NAME.test(plainName(name)));
    const given: JsonObject = {};
    for (const name of this.required.length > 0 ? this.required : optional) {
      const value = this.#valueFor(name, lead, searchable);
      // Of a repository's `path` and a `filePath` in it, one value can be only one.
      if (value !== undefined && !Object.values(given).flat().includes([value].flat()[0])) given[name] = value;
    }
    if (Object.keys(given).length === 0) return undefined;
    for (const name of this.required) given[name] ??= this.#valueFor(name, context, false) ?? this.#choices(name)[0];
    return Object.values(given).includes(undefined) ? undefined : { ...this.usual, ...given };
  }

  /** The same call with one of these arguments changed. Size limits multiply quickly, so they are optional. */
  *variants(args: JsonObject, names: readonly string[], withLimits: boolean): Generator<JsonObject> {
    for (const name of names) {
      const property = this.properties.get(name) ?? {};
      const isLimit = SIZE_LIMITS.has(plainName(name)) && /^(?:number|integer)$/.test(String(property.type));
      const isOption = property.enum !== undefined || property.type === "boolean" || isGlob(name);
      if (!isOption && !(isLimit && withLimits)) continue;
      const values = isLimit
        ? [...this.#choices(name), ...LIMITS.filter((limit) => allows(property, limit))]
        : this.#choices(name);
      for (const value of values) yield { ...args, [name]: value };
    }
  }

  /** The call for the page after this answer, if the answer gives a token for it. */
  nextPage(args: JsonObject, leads: readonly Lead[]): JsonObject | undefined {
    const name = [...this.properties.keys()].find((key) =>
      /^(?:cursor|after|(?:page|next|continuation)token|startcursor)$/.test(plainName(key)),
    );
    const token = leads
      .flatMap((lead) => [...lead])
      .find(([kind]) => /^(?:next(?:cursor|pagetoken|token)|endcursor)$/.test(kind));
    return name && token ? { ...args, [name]: token[1] } : undefined;
  }

  #choices(name: string): Json[] {
    const property = this.properties.get(name) ?? {};
    const offered =
      property.type === "boolean"
        ? [true, false]
        : isGlob(name) && property.type === "string"
          ? GLOBS
          : asArray(property.enum);
    const values = [...this.examples.map((args) => args[name]), property.default, ...offered].filter(
      (value) => value !== undefined,
    );
    return [...new Map(values.map((value) => [canonicalJson(value), value])).values()].slice(0, MAX_CHOICES);
  }

  #valueFor(name: string, lead: Lead, searchable: boolean): Json | undefined {
    const property = this.properties.get(name) ?? {};
    const item = property.type === "array" ? plainSchema(property.items) : property;
    const wanted = kindOf(name);
    const words = wordsOf(this.name).map(kindOf);
    const isSearch =
      searchable && QUERIES.has(plainName(name)) && words.some((word) => word === "search" || word === "find");
    const fits = (kind: string): boolean =>
      GENERAL_KINDS.some(
        (general) => (kind === general && wanted.endsWith(general)) || (wanted === general && kind.endsWith(general)),
      ) ||
      (kind === "id" && words.includes(wanted) && !SELECTORS.has(wanted)) ||
      (kind === "name" && (isSearch || (words.includes(wanted) && !SELECTORS.has(wanted))));
    const value = lead.get(wanted) ?? (wanted === "path" ? undefined : [...lead].find(([kind]) => fits(kind))?.[1]);
    const typed = value === undefined ? undefined : asType(value, item);
    return typed === undefined || property.type !== "array" ? typed : [typed];
  }
}

/** Generators write an optional field as a choice between its type and null. */
function plainSchema(property: Json | undefined): JsonObject {
  const schema = asObject(property);
  const branches = asArray(schema.anyOf)
    .map(asObject)
    .filter(({ type }) => type !== "null");
  const merged = branches.length === 1 ? { ...branches[0], ...schema } : schema;
  return Array.isArray(merged.type) ? { ...merged, type: merged.type.find((type) => type !== "null") } : merged;
}

function isGlob(name: string): boolean {
  return /^(?:pattern|glob)$/.test(plainName(name));
}

function allows({ minimum, maximum }: JsonObject, value: number): boolean {
  return value >= Number(minimum ?? value) && value <= Number(maximum ?? value);
}

function asType(value: Json, { type = "string", enum: allowed }: JsonObject): Json | undefined {
  if (Array.isArray(allowed)) return allowed.includes(value) ? value : undefined;
  if (type === "string") return String(value);
  if (type !== "number" && type !== "integer") return undefined;
  return isNumber(value) ? value : /^\d{1,15}$/.test(String(value)) ? Number(value) : undefined;
}
