import { isNumber, isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import type { ImportedCall } from "./imported-take.ts";

const SEEN = "No description was recorded. The arguments were inferred from recorded calls, and there may be others.";
const UNSEEN = "No description was recorded, and no arguments could be inferred.";

/** Tool definitions made up from calls. They hold names and types only: a value would hand the agent the solution. */
export class InferredTools {
  readonly #calls = new Map<string, JsonObject[]>();

  observe({ server, tool, arguments: args }: ImportedCall): void {
    const calls = this.#calls.get(`${server}.${tool}`) ?? [];
    calls.push(args);
    this.#calls.set(`${server}.${tool}`, calls);
  }

  /** Nothing is required and nothing forbidden, since calls cannot show either. */
  definitionOf(server: string, tool: string): JsonObject {
    const calls = this.#calls.get(`${server}.${tool}`);
    return { name: tool, description: calls ? SEEN : UNSEEN, inputSchema: schemaOf(calls ?? [{}]) };
  }
}

function schemaOf(values: readonly Json[]): JsonObject {
  const given = values.filter((value) => value !== null);
  if (given.length === 0) return {};
  if (given.every(Array.isArray)) return { type: "array", items: schemaOf(given.flat()) };
  if (given.every(isObject)) {
    const names = [...new Set(given.flatMap(Object.keys))].sort();
    const valuesOf = (name: string): Json[] =>
      given.map((item) => (Object.hasOwn(item, name) ? (item[name] ?? null) : null));
    return { type: "object", properties: Object.fromEntries(names.map((name) => [name, schemaOf(valuesOf(name))])) };
  }
  if (given.every(isNumber)) return { type: "number" };
  const type = typeof given[0];
  return type !== "object" && given.every((value) => typeof value === type) ? { type } : {};
}
