import type { Json, JsonObject } from "../../base/json/json.ts";
import { asArray, asObject } from "../../base/json/json.ts";

/** The items of every page of a list. `ask` resolves to a page's result. A cursor that repeats ends the list. */
export async function listItems(
  field: string,
  ask: (cursor: Json | undefined) => Promise<Json | undefined>,
): Promise<JsonObject[]> {
  const pages: Json[][] = [];
  const cursors = new Set<Json | undefined>();
  for (let cursor: Json | undefined; !cursors.has(cursor); ) {
    cursors.add(cursor);
    const page = asObject(await ask(cursor));
    pages.push(asArray(page[field]));
    cursor = page.nextCursor ?? undefined;
  }
  return pages.flat().map(asObject);
}
