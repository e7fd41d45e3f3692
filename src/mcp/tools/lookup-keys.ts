/** A server's own reads say how its things are named: `get_booking(code)` makes `code` the id in `cancel_booking`. */
import { asArray, asObject, type JsonObject } from "../../base/json/json.ts";
import { classify } from "./effect.ts";
import { isListing, isProse } from "./meaning.ts";
import { nounsOf } from "./subject.ts";
import { plainName, QUALIFIER, SELECTORS } from "./vocabulary.ts";

/** The arguments by which alone a read finds the sort of thing that `tool` is named for. */
export function lookupKeysFor(tool: string, definitions: readonly JsonObject[]): ReadonlySet<string> {
  const nouns = nounsOf(tool);
  const keys = definitions.flatMap((definition) => {
    const read = String(definition.name);
    const [key, another] = asArray(asObject(definition.inputSchema).required);
    if (typeof key !== "string" || another !== undefined || isListing(read)) return [];
    const selects = SELECTORS.has(plainName(key)) || QUALIFIER.test(plainName(key).replace(/^page$/, ""));
    if (selects || isProse(key, "") || !nouns.includes(nounsOf(read).at(-1) ?? "")) return [];
    return classify(read, definition).effect === "read" ? [key] : [];
  });
  return new Set(keys);
}
