import { textAt } from "../../base/json/scan.ts";
import type { Item } from "../../cassette/contents.ts";

/** Says where each item of a cassette stands, in words that a user finds again in `show`. Give it all, in order. */
export class Places {
  readonly #takes = new Map<number, string>();
  readonly #servers = new Map<number, string>();
  /** The tool or method of each request that is not yet answered. */
  readonly #asked = new Map<number, string>();

  of(item: Item): string {
    if ("take" in item) {
      this.#takes.set(item.take.id, `take "${item.take.name}"`);
      return `${this.#takes.get(item.take.id)}, its final answer or metadata`;
    }
    if ("connection" in item) {
      this.#servers.set(item.connection.id, item.connection.server);
      return "a server's name";
    }
    const { id, take, connection, kind, exchange, bytes } = item.message;
    if (kind === "request") this.#asked.set(id, textAt(bytes, ["params", "name"]) ?? textAt(bytes, ["method"]) ?? "");
    const what = [kind, this.#servers.get(connection), this.#asked.get(exchange || id)].filter(Boolean);
    if (kind === "answer") this.#asked.delete(exchange);
    return `${this.#takes.get(take) ?? "before any take"}, message ${id} (${what.join(", ")})`;
  }
}
