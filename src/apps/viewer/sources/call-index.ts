import { setImmediate } from "node:timers/promises";
import type { CassetteReader } from "../../../cassette/cassette-reader.ts";
import { KINDS, SERVED } from "../../../cassette/records.ts";
import { askOfMessage } from "../../../mcp/wire/key.ts";
import { readMessage } from "../../../mcp/wire/message.ts";
import { isCall } from "../../../mcp/wire/protocol.ts";
import type { CallRow } from "../api/api.ts";

export interface IndexedCall extends Pick<CallRow, "id" | "take" | "server" | "name" | "served"> {
  /** Not a handshake, a list or other housekeeping. */
  isCall: boolean;
  isTool: boolean;
}

const BATCH = 500;
const KEPT_SEARCHES = 8;
const [REQUEST, ANSWER] = [KINDS.indexOf("request"), KINDS.indexOf("answer")];
const WHERE = `WHERE message.id > ? AND kind IN (${REQUEST}, ${ANSWER}) ORDER BY message.id LIMIT ${BATCH}`;

/** A few words on each exchange of a cassette, to filter and page by. It reads only what is new, a batch at a time. */
export class CallIndex {
  readonly calls: IndexedCall[] = [];
  /** One `tools/list` for each server and size of answer, since a log repeats the same list in every take. */
  readonly lists = new Map<string, number>();
  readonly #unanswered = new Map<number, IndexedCall>();
  readonly #words = new Map<string, string>();
  readonly #searches = new Map<string, { reach: number; found: Set<number> }>();
  #reach = 0;

  async catchUp({ store }: CassetteReader): Promise<void> {
    type Columns = [number, number, number | null, number, string, string, Buffer | null];
    const sql = `SELECT message.id, exchange, served, length(bytes), take.name, server, iif(kind = ${REQUEST}, bytes, NULL)
      FROM message CROSS JOIN connection ON connection.id = connection CROSS JOIN take ON take.id = message.take ${WHERE}`;
    for (;;) {
      const rows = store.all<Columns>(sql, this.#reach);
      for (const [id, exchange, served, size, take, server, request] of rows) {
        this.#reach = id;
        if (request) this.#open(id, take, server, request);
        else this.#close(exchange, served, size);
      }
      if (rows.length < BATCH) return;
      await setImmediate();
    }
  }

  /** The ids of the exchanges whose request or answer holds the text, in any case. */
  async search({ store }: CassetteReader, text: string): Promise<Set<number>> {
    const search = this.#searches.get(text) ?? { reach: 0, found: new Set<number>() };
    this.#searches.set(text, search);
    for (const old of [...this.#searches.keys()].slice(0, -KEPT_SEARCHES)) this.#searches.delete(old);
    const pattern = patternOf(text);
    for (;;) {
      const rows = store.all<[number, number, string]>(
        `SELECT id, exchange, CAST(bytes AS TEXT) FROM message ${WHERE}`,
        search.reach,
      );
      for (const [id, exchange, message] of rows) {
        search.reach = id;
        if (pattern.test(message)) search.found.add(exchange || id);
      }
      if (rows.length < BATCH) return search.found;
      await setImmediate();
    }
  }

  #open(id: number, take: string, server: string, request: Buffer): void {
    const message = readMessage(request);
    if (!message) return;
    const { tool, method } = askOfMessage(server, message);
    const call: IndexedCall = {
      id,
      take: this.#shared(take),
      server: this.#shared(server),
      name: this.#shared(tool || method),
      served: "unanswered",
      isCall: isCall(method),
      isTool: Boolean(tool),
    };
    this.calls.push(call);
    this.#unanswered.set(id, call);
  }

  #close(exchange: number, served: number | null, size: number): void {
    const call = this.#unanswered.get(exchange);
    if (!call) return;
    this.#unanswered.delete(exchange);
    call.served = SERVED[served ?? -1] ?? "failed";
    if (!call.isTool && call.name === "tools/list") this.lists.set(`${call.server} ${size}`, call.id);
  }

  #shared(word: string): string {
    if (!this.#words.has(word)) this.#words.set(word, word);
    return this.#words.get(word) ?? word;
  }
}

/** Messages are stored as JSON, often with JSON inside a string, so a character may stand in any of its escapes. */
function patternOf(text: string): RegExp {
  const hex = (unit: string): string => unit.charCodeAt(0).toString(16).padStart(4, "0");
  const parts = text
    .slice(0, 500)
    .split("")
    .map((unit) => {
      if (/[\w ]/.test(unit)) return unit;
      const cases = [...new Set([unit, unit.toLowerCase(), unit.toUpperCase()])].map(hex).join("|");
      if (unit === "\\") return String.raw`(?<!\\)\\+(?!\\)`;
      return String.raw`(?:\\{0,3}\u${hex(unit)}|\\{1,2}u(?:${cases}))`;
    });
  return new RegExp(parts.join("").replaceAll(String.raw`(?!\\)(?<!\\)\\+`, ""), "i");
}
