import { asArray, asObject, asString, canonicalJson, type JsonObject } from "../../base/json/json.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { withDefaults } from "../../mcp/tools/arguments.ts";
import { isAnswered } from "../../mcp/wire/served.ts";
import { succeeded } from "../../scoring/check/trace.ts";

export interface RecordedCall {
  arguments: JsonObject;
  succeeded: boolean;
  world: string;
}

const known = new WeakMap<CassetteReader, { last: number; inventory: Inventory }>();

/** The tools that a cassette's servers listed and the distinct calls that it holds, without their answers. */
export class Inventory {
  /** Input schemas by server and tool. A server is here only if it gave a list. */
  readonly schemas = new Map<string, Map<string, JsonObject>>();
  readonly #calls = new Map<string, Map<string, RecordedCall>>();

  /** The cassette is read once for all tasks, and again only if it has grown. */
  static of(cassette: CassetteReader): Inventory {
    const last = cassette.lastMessageId();
    let entry = known.get(cassette);
    if (!entry || entry.last !== last) entry = { last, inventory: new Inventory(cassette) };
    known.set(cassette, entry);
    return entry.inventory;
  }

  private constructor(cassette: CassetteReader) {
    for (const take of cassette.takes()) {
      for (const exchange of cassette.exchanges(take)) {
        const { server, method, tool, result, note, served } = exchange;
        if (method === "tools/list" && result !== undefined && !note.inferred) {
          const tools = this.schemas.get(server) ?? new Map<string, JsonObject>();
          for (const item of asArray(asObject(result).tools).map(asObject))
            tools.set(asString(item.name) ?? "", asObject(item.inputSchema));
          this.schemas.set(server, tools);
        } else if (tool !== undefined && isAnswered(served)) {
          const call = { arguments: exchange.arguments, succeeded: succeeded(exchange), world: take.world };
          const calls = this.#calls.get(`${server}.${tool}`) ?? new Map<string, RecordedCall>();
          this.#calls.set(`${server}.${tool}`, calls.set(canonicalJson(call), call));
        }
      }
    }
  }

  /** Each as it was made, and with the schema's defaults filled in. */
  *callsTo(server: string, tool: string): Generator<RecordedCall> {
    const schema = this.schemas.get(server)?.get(tool) ?? {};
    for (const call of this.#calls.get(`${server}.${tool}`)?.values() ?? []) {
      yield call;
      yield { ...call, arguments: asObject(withDefaults(call.arguments, schema)) };
    }
  }
}
