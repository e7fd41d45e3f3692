import { asArray, asObject, asString, type JsonObject } from "../base/json/json.ts";
import { lookupKeysFor } from "../mcp/tools/lookup-keys.ts";
import type { Recording } from "./recording.ts";

/** Lists repeat, so only this many are ever read in search of a tool. */
const MAX_LISTS = 256;

export interface Listed {
  definition: JsonObject;
  list: Recording;
}

/** A server's tools, as its recorded lists give them. The lists come best first, and are read only when needed. */
export class Catalog {
  readonly #unread: Iterator<Recording>;
  readonly #lists: Recording[] = [];
  readonly #tools = new Map<string, Listed>();
  readonly #keys = new Map<string, ReadonlySet<string>>();

  constructor(lists: Iterator<Recording>) {
    this.#unread = lists;
  }

  find(tool: string): Listed | undefined {
    while (!this.#tools.has(tool) && this.#read());
    return this.#tools.get(tool);
  }

  /** By the tools that were listed together with this one. */
  keysFor(tool: string): ReadonlySet<string> | undefined {
    const listed = this.#keys.has(tool) ? undefined : this.find(tool);
    if (listed) this.#keys.set(tool, lookupKeysFor(tool, asArray(asObject(listed.list.body).tools).map(asObject)));
    return this.#keys.get(tool);
  }

  all(): Listed[] {
    while (this.#read());
    return [...this.#tools.values()];
  }

  /** The first page of each list whose every page was recorded as the server gave it. */
  completeLists(): Recording[] {
    this.all();
    return this.#lists.filter((first) => {
      let page: Recording | undefined = first.call.ask.params.cursor === undefined ? first : undefined;
      for (let pages = 0; page && !page.inferred && pages < MAX_LISTS; pages++) {
        const cursor: string | undefined = asString(asObject(page.body).nextCursor);
        if (cursor === undefined) return true;
        page = this.#lists.find((other) => other.take === first.take && other.call.ask.params.cursor === cursor);
      }
      return false;
    });
  }

  #read(): boolean {
    const list: Recording | undefined = this.#lists.length < MAX_LISTS ? this.#unread.next().value : undefined;
    if (!list) return false;
    if (list.failed) return true;
    this.#lists.push(list);
    for (const item of asArray(asObject(list.body).tools)) {
      const name = asString(asObject(item).name);
      if (name !== undefined && !this.#tools.has(name)) this.#tools.set(name, { definition: asObject(item), list });
    }
    return true;
  }
}
