import { asObject, tryParseJson } from "../../../base/json/json.ts";
import type { CassetteReader } from "../../../cassette/cassette-reader.ts";
import { argumentsOf } from "../../../cassette/exchanges.ts";
import { scanCalls, scanTexts } from "../../../cassette/scan-calls.ts";
import { askOfMessage } from "../../../mcp/wire/key.ts";
import { readMessage } from "../../../mcp/wire/message.ts";
import { isCall } from "../../../mcp/wire/protocol.ts";
import type { Served } from "../../../mcp/wire/served.ts";
import type { CallRow } from "../api/api.ts";
import { answerText, holdsAll, requestText } from "../api/search.ts";

export interface IndexedCall extends Pick<CallRow, "id" | "server" | "name" | "served"> {
  /** By id, since a take can be renamed. */
  take: number;
  /** Not a handshake, a list or other housekeeping. */
  isCall: boolean;
  isTool: boolean;
}

const KEPT_SEARCHES = 32;

/** A few words on each exchange of a cassette, to filter and page by. It reads only what is new, a batch at a time. */
export class CallIndex {
  readonly calls: IndexedCall[] = [];
  /** One `tools/list` for each server and size of answer, since a log repeats the same list in every take. */
  readonly lists = new Map<string, number>();
  readonly #unanswered = new Map<number, IndexedCall>();
  readonly #words = new Map<string, string>();
  readonly #searches = new Map<string, { reach: number; found: Set<number> }>();
  #reach = 0;

  async catchUp(reader: CassetteReader): Promise<void> {
    const ids = new Map<string, number>();
    await scanCalls(reader, this.#reach, ({ id, exchange, served, size, take, server, request }) => {
      // Two questions may be catching up at once.
      if (id <= this.#reach) return;
      this.#reach = id;
      if (!ids.has(take)) ids.set(take, reader.findTake(take)?.id ?? 0);
      if (request) this.#open(id, ids.get(take) ?? 0, server, request);
      else this.#close(exchange, served, size);
    });
    for (const call of this.#unanswered.values())
      if (call.served === "unanswered" && wasCancelled(reader, call)) call.served = "cancelled";
  }

  /** The ids of the exchanges whose request or answer holds a word in lower case, as a person reads them. */
  async search(reader: CassetteReader, text: string): Promise<Set<number>> {
    const search = this.#searches.get(text) ?? { reach: 0, found: new Set<number>() };
    this.#searches.set(text, search);
    for (const old of [...this.#searches.keys()].slice(0, -KEPT_SEARCHES)) this.#searches.delete(old);
    const pattern = patternOf(text);
    await scanTexts(reader, search.reach, (id, exchange, message) => {
      search.reach = id;
      // Few messages hold the word at all, and only those are worth parsing.
      if (pattern.test(message) && holdsAll(readableOf(message, exchange === 0), [text]))
        search.found.add(exchange || id);
    });
    return search.found;
  }

  #open(id: number, take: number, server: string, request: Buffer): void {
    const message = readMessage(request);
    if (!message) return;
    const { tool, method } = askOfMessage(server, message);
    const call: IndexedCall = {
      id,
      take,
      server: this.#shared(server),
      name: this.#shared(tool || method),
      served: "unanswered",
      isCall: isCall(method),
      isTool: Boolean(tool),
    };
    this.calls.push(call);
    this.#unanswered.set(id, call);
  }

  #close(exchange: number, served: Served | undefined, size: number): void {
    const call = this.#unanswered.get(exchange);
    if (!call) return;
    this.#unanswered.delete(exchange);
    call.served = served ?? "failed";
    if (!call.isTool && call.name === "tools/list") this.lists.set(`${call.server} ${size}`, call.id);
  }

  #shared(word: string): string {
    if (!this.#words.has(word)) this.#words.set(word, word);
    return this.#words.get(word) ?? word;
  }
}

export function wasCancelled(reader: CassetteReader, request: { id: number }): boolean {
  return reader
    .parts(request)
    .some(({ kind, bytes }) => kind === "client" && readMessage(bytes)?.method === "notifications/cancelled");
}

function readableOf(text: string, isRequest: boolean): string {
  const message = asObject(tryParseJson(text));
  if (!isRequest) return answerText(message);
  const [method, params] = [String(message.method), asObject(message.params)];
  return requestText(method === "tools/call" ? String(params.name) : method, argumentsOf(method, params));
}

/** Messages are stored as JSON, often with JSON inside a string, so a character may stand in any of its escapes. */
function patternOf(text: string): RegExp {
  const hex = (unit: string): string => unit.charCodeAt(0).toString(16).padStart(4, "0");
  const parts = text.split("").map((unit) => {
    if (/[\w ]/.test(unit)) return unit;
    const cases = [...new Set([unit, unit.toLowerCase(), unit.toUpperCase()])].map(hex).join("|");
    if (unit === "\\") return String.raw`(?<!\\)\\+(?!\\)`;
    return String.raw`(?:\\{0,3}\u${hex(unit)}|\\{1,2}u(?:${cases}))`;
  });
  return new RegExp(parts.join("").replaceAll(String.raw`(?!\\)(?<!\\)\\+`, ""), "i");
}
