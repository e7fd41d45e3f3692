import { asObject, type JsonObject, jsonEquals } from "../base/json/json.ts";
import { Memo } from "../base/memo.ts";
import { compareRanks, type Rank } from "../base/rank.ts";
import type { Found, Lookup } from "../cassette/lookup.ts";
import { isRefreshed } from "../cassette/origin.ts";
import type { Connection, Row, Take } from "../cassette/records.ts";
import { classify } from "../mcp/tools/effect.ts";
import { aliasesOf, type Rules, ruleFor, type ToolRule } from "../mcp/tools/rules.ts";
import { type Ask, askOf, askOfMessage, isSpelledLike } from "../mcp/wire/key.ts";
import { readMessage } from "../mcp/wire/message.ts";
import { META, metaOf } from "../mcp/wire/protocol.ts";
import { Call } from "./call.ts";
import { Catalog } from "./catalog.ts";
import { leavesUnreset, Stretch } from "./partial-reset.ts";
import { Recording } from "./recording.ts";
import { Timeline } from "./timeline.ts";

/** One take's requests, in order of arrival. */
export interface Candidates {
  take: number;
  /** It is a take of the world being served. */
  native: boolean;
  ids: readonly number[];
}

const CACHED_BYTES = 65_536;
const NO_RULE: ToolRule = {};

/** A cassette as seen from one take, for servers that share a history. It holds no live take's state, so many share one. */
export class World {
  readonly lookup: Lookup;
  readonly rules: Rules;
  readonly from: Take | undefined;
  /** The world whose takes are native. */
  readonly name: string | undefined;
  readonly #servers: readonly string[];
  readonly #takes = new Memo<number, Take | undefined>(4096);
  readonly #connections = new Memo<number, Connection | undefined>(1024);
  readonly #called = new Memo<string, string[]>(64);
  readonly #refreshed = new Map<string, Catalog | undefined>();
  readonly #capabilities = new Memo<number, JsonObject>(256);
  readonly #recordings = new Memo<number, Recording | undefined>(128);
  readonly #ranked = new WeakMap<Found, Candidates[]>();
  readonly #byTarget = new Memo<string, Map<string, Map<number, number[]>>>(32);
  readonly #timelines = new Memo<number, Timeline>(512);
  readonly #toolRules = new Memo<string, ToolRule>(1024);
  readonly #catalogs = new Map<string, Catalog>();
  /** Set where the world's sandbox does not reset these servers. */
  readonly #stretch: Stretch | undefined;

  constructor(
    lookup: Lookup,
    rules: Rules,
    servers: readonly string[],
    from: Take | undefined,
    name: string | undefined = from?.world,
  ) {
    this.lookup = lookup;
    this.rules = rules;
    this.#servers = servers;
    this.from = from;
    this.name = name;
    if (from && leavesUnreset(from.world, servers)) {
      const wrote = (id: number): boolean => this.timeline(id).at(0) !== undefined;
      this.#stretch = new Stretch(from, { take: (id) => this.take(id), wrote });
    }
  }

  take(id: number): Take | undefined {
    return this.#takes.get(id, () => this.lookup.take(id));
  }

  /** Whether a take is of the world being served. A lone `server/discover`, stored under id 0, counts for every world. */
  isNative(take: number): boolean {
    return take === 0 || (this.take(take)?.world === this.name && this.#stretch?.includes(take) !== false);
  }

  catalog(server: string): Catalog {
    let catalog = this.#catalogs.get(server);
    if (!catalog) {
      // `isNative` needs the catalog to tell which takes wrote, so here only the names of the worlds are compared.
      const isNamesake = (take: number): boolean => take === 0 || this.take(take)?.world === this.name;
      catalog = new Catalog(this.recordings(this.rank(this.lookup.inLane(server, "tools/list"), isNamesake)));
      this.#catalogs.set(server, catalog);
    }
    return catalog;
  }

  call(ask: Ask): Call {
    if (!ask.tool) return new Call(ask, undefined, NO_RULE);
    const catalog = this.catalog(ask.server);
    const rule = this.#rule(ask.server, ask.tool);
    return new Call(ask, catalog.find(ask.tool)?.definition, rule, catalog.keysFor(ask.tool));
  }

  /** `like` spares parsing a recorded request whose bytes are those of the one in hand. */
  recording(id: number, like?: Call): Recording | undefined {
    const load = (): Recording | undefined => this.#load(id, like);
    return this.#recordings.get(id, load, (recording) => (recording?.size ?? 0) < CACHED_BYTES);
  }

  *recordings(candidates: readonly Candidates[]): Generator<Recording> {
    for (const { ids } of candidates) {
      for (const id of ids) {
        const recording = this.recording(id);
        if (recording) yield recording;
      }
    }
  }

  withKey(key: string): Candidates[] {
    const found = this.lookup.withKey(key);
    if (found.size <= 1) return this.rank(found);
    const ranked = this.#ranked.get(found) ?? this.rank(found);
    this.#ranked.set(found, ranked);
    return ranked;
  }

  lane(server: string, method: string, tool?: string): Candidates[] {
    return this.rank(this.lookup.inLane(server, method, tool));
  }

  /** The requests about the same thing as this call, under any name of its tool. */
  withTarget(call: Call): Candidates[] {
    const { server, tool } = call.ask;
    const found = new Map<number, number[]>();
    for (const alias of tool ? aliasesOf(this.rules, server, tool) : [""]) {
      for (const [take, ids] of this.#targets(call, alias).get(call.targetKey) ?? []) {
        found.set(
          take,
          [...(found.get(take) ?? []), ...ids].sort((a, b) => a - b),
        );
      }
    }
    return this.rank(found);
  }

  /** The take being served from, then the others of its world from the oldest, then those of other worlds from the newest. */
  rank(found: Found, isNative?: (take: number) => boolean): Candidates[] {
    const place = ({ take, native }: Candidates): Rank => {
      if (take === this.from?.id) return [0];
      return native && take ? [1, take] : [2, -take];
    };
    return [...found]
      .map(([take, ids]) => ({ take, ids, native: isNative ? isNative(take) : this.isNative(take) }))
      .sort((a, b) => compareRanks(place(a), place(b)));
  }

  timeline(take: number): Timeline {
    return this.#timelines.get(take, () => {
      const lanes = this.#servers.flatMap((server) =>
        this.toolsCalledIn(server, take).flatMap((tool) => {
          const { effect } = classify(tool, this.catalog(server).find(tool)?.definition, this.#rule(server, tool));
          return effect === "read" ? [] : [this.#loadAll(this.lookup.callsOf(server, tool, take))];
        }),
      );
      return new Timeline(lanes, (id) => this.recording(id));
    });
  }

  toolsCalledIn(server: string, take: number): string[] {
    return this.#called.get(`${take} ${server}`, () =>
      [...this.lookup.firstCalls(server, take)].map((row) => this.#askOf(row)?.tool ?? ""),
    );
  }

  isProbe({ connection }: Recording): boolean {
    return this.#connection(connection)?.role === "probe";
  }

  /** The tools as `refresh --update` last saw them, if it has. */
  refreshedCatalog(server: string): Catalog | undefined {
    if (!this.#refreshed.has(server)) {
      const lists = this.lane(server, "tools/list").filter(({ take }) => isRefreshed(this.take(take)));
      const newestFirst = lists.sort((a, b) => b.take - a.take);
      this.#refreshed.set(server, lists.length > 0 ? new Catalog(this.recordings(newestFirst)) : undefined);
    }
    return this.#refreshed.get(server);
  }

  /** What the client that made a recording had declared. */
  capabilitiesOf({ era, call, connection, take }: Recording): JsonObject {
    if (era === "modern") return asObject(metaOf(call.ask.params)[META.capabilities]);
    return this.#capabilities.get(connection, () => {
      const handshakes = this.withKey(askOf(call.ask.server, "initialize", {}).key).filter(
        (found) => found.take === take,
      );
      for (const handshake of this.recordings(handshakes)) {
        if (handshake.connection === connection) return asObject(handshake.call.ask.params.capabilities);
      }
      return {};
    });
  }

  #connection(id: number): Connection | undefined {
    return this.#connections.get(id, () => this.lookup.connection(id));
  }

  #rule(server: string, tool: string): ToolRule {
    return this.rules.tools.size === 0
      ? NO_RULE
      : this.#toolRules.get(`${server}.${tool}`, () => ruleFor(this.rules, server, tool));
  }

  /** Requests by target key: those that share the call's rarest argument, or else all of the tool's. */
  #targets(call: Call, tool: string): Map<string, Map<number, number[]>> {
    const { server, method } = call.ask;
    const properties = asObject(call.schema.properties);
    // An argument that equals its default may be absent from the recording.
    const given = Object.entries(tool ? call.target.arguments : {}).filter(
      ([name]) => !jsonEquals(call.normal[name], asObject(properties[name]).default),
    );
    const size = (found: Found): number => [...found.values()].reduce((sum, ids) => sum + ids.length, 0);
    let rarest: { label: string; found: Found } | undefined;
    for (const [name, value] of given) {
      const found = this.lookup.withArgument(server, tool, name, value);
      if (found && (!rarest || size(found) < size(rarest.found))) rarest = { label: `${name}\n${value}`, found };
      if (rarest && size(rarest.found) <= 8) break;
    }
    return this.#byTarget.get(`${server}\n${method}\n${tool}\n${rarest?.label ?? ""}`, () => {
      const targets = new Map<string, Map<number, number[]>>();
      for (const [take, ids] of rarest?.found ?? this.lookup.inLane(server, method, tool)) {
        for (const id of ids) {
          const ask = this.#askOf(this.lookup.row(id));
          if (!ask) continue;
          const { targetKey } = this.call(ask);
          const takes = targets.get(targetKey) ?? new Map<number, number[]>();
          if (!takes.get(take)?.push(id)) takes.set(take, [id]);
          targets.set(targetKey, takes);
        }
      }
      return targets;
    });
  }

  #askOf(row: Row | undefined, like?: Ask): Ask | undefined {
    const message = row && readMessage(row.bytes);
    if (!message) return undefined;
    const server = this.#connection(row.connection)?.server ?? "";
    return like?.server === server && isSpelledLike(message, like) ? like : askOfMessage(server, message);
  }

  #load(id: number, like?: Call): Recording | undefined {
    const [request, ...parts] = this.lookup.exchange(id);
    const ask = this.#askOf(request, like?.ask);
    return request && ask && new Recording(request, parts, ask === like?.ask ? like : this.call(ask));
  }

  *#loadAll(rows: Iterable<Row>): Generator<Recording> {
    for (const row of rows) {
      const recording = this.#load(row.id);
      if (recording) yield recording;
    }
  }
}
