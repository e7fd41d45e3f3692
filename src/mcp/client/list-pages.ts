import { asArray, asObject, canonicalJson, type Json, type JsonObject } from "../../base/json/json.ts";

/** Ends a list whose server makes up a new cursor for every empty page. */
const MAX_PAGES = 10_000;

/**
 * The items of every page of a list, each once. `ask` resolves to a page's result. A server that ignores the cursor
 * sends its first page for ever, so the list ends at a cursor that repeats or a page that holds only repeats.
 */
export async function listItems(
  field: string,
  ask: (cursor: Json | undefined) => Promise<Json | undefined>,
): Promise<JsonObject[]> {
  const items = new Map<string, JsonObject>();
  const cursors = new Set<string>();
  for (let cursor: Json | undefined; cursors.size < MAX_PAGES; ) {
    const page = asObject(await ask(cursor));
    const [listed, known] = [asArray(page[field]).map(asObject), items.size];
    for (const item of listed) {
      const key = canonicalJson(item.uri ?? item.uriTemplate ?? item.name ?? item);
      if (!items.has(key)) items.set(key, item);
    }
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined || cursors.has(canonicalJson(cursor)) || (listed.length > 0 && items.size === known))
      break;
    cursors.add(canonicalJson(cursor));
  }
  return [...items.values()];
}
