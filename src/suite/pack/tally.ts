import { asObject, asString } from "../../base/json/json.ts";
import type { Item } from "../../cassette/contents.ts";
import { bodyOf, readMessage } from "../../mcp/wire/message.ts";
import { isHandshake, META, metaOf } from "../../mcp/wire/protocol.ts";
import type { Manifest } from "./manifest.ts";

/** Gathers what a manifest says of a cassette while its contents go by. */
export class Tally {
  takes = 0;
  exchanges = 0;
  #from = Number.POSITIVE_INFINITY;
  #to = Number.NEGATIVE_INFINITY;
  readonly #servers = new Map<string, Manifest["servers"][number]>();
  readonly #serverOf = new Map<number, string>();
  readonly #handshakes = new Set<number>();

  /** `configured` are servers to list even if nothing was recorded of them. */
  constructor(configured: readonly string[]) {
    for (const name of configured) this.#server(name);
  }

  get servers(): Manifest["servers"] {
    return [...this.#servers.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  get recorded(): Manifest["recorded"] {
    const date = (time: number): string => new Date(Math.min(Math.max(time, 0), Date.UTC(9999, 0))).toISOString();
    return this.#from > this.#to ? null : { from: date(this.#from), to: date(this.#to) };
  }

  add(item: Item): void {
    if ("take" in item) {
      const { startedAt, endedAt = startedAt } = item.take;
      this.takes++;
      // An import of undated traffic starts at 0.
      if (startedAt !== 0) [this.#from, this.#to] = [Math.min(this.#from, startedAt), Math.max(this.#to, endedAt)];
    } else if ("connection" in item) {
      this.#serverOf.set(item.connection.id, this.#server(item.connection.server).name);
    } else if (item.message.kind === "request") {
      this.exchanges++;
      if (isHandshake(readMessage(item.message.bytes)?.method ?? "")) this.#handshakes.add(item.message.id);
    } else if (item.message.kind === "answer" && this.#handshakes.delete(item.message.exchange)) {
      const message = readMessage(item.message.bytes);
      const result = asObject(message && bodyOf(message));
      const { name, version } = asObject(result.serverInfo ?? metaOf(result)[META.serverInfo]);
      const server = this.#server(this.#serverOf.get(item.message.connection) ?? "");
      server.software = asString(name)?.slice(0, 200) ?? server.software;
      if (typeof version === "string" && !server.versions.includes(version)) server.versions.push(version);
    }
  }

  #server(name: string): Manifest["servers"][number] {
    const server = this.#servers.get(name) ?? { name, software: null, versions: [] };
    this.#servers.set(name, server);
    return server;
  }
}
