import { tryParseJson } from "../base/json/json.ts";
import { isAlive } from "../base/process/owner.ts";
import { RepriseError } from "../base/reprise-error.ts";
import { openForReading } from "./database.ts";
import { closeExchange, openExchange, pairExchanges } from "./exchanges.ts";
import { Postings } from "./postings.ts";
import { type Connection, type Exchange, KINDS, type Row, type Take, type TakeEvent, type TakeLog } from "./records.ts";
import { Store } from "./store.ts";
import { type TakeFilter, whereTakes } from "./take-filter.ts";
import { TAKE_TERM } from "./terms.ts";

/** `incomplete` means that its writer was killed. What it had committed is all there. */
export type TakeStatus = "live" | "ended" | "incomplete";

interface Paging {
  newestFirst?: boolean;
  limit?: number;
  offset?: number;
}

/** The read side of a cassette or log. It sees what other processes add, and never loads the file whole. */
export class CassetteReader {
  readonly store: Store;
  readonly postings: Postings;

  static open(path: string): CassetteReader {
    return new CassetteReader(new Store(path, openForReading(path)));
  }

  constructor(store: Store) {
    this.store = store;
    this.postings = new Postings(store);
  }

  get path(): string {
    return this.store.path;
  }

  /** Whether it holds `${workdir}` in place of a real folder. */
  get sandboxed(): boolean {
    return this.store.value("SELECT 1 FROM connection WHERE sandboxed LIMIT 1") !== undefined;
  }

  /** Oldest first, a page at a time. */
  *takes(): Generator<Take> {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const page = this.store.takes("WHERE id > ? ORDER BY id LIMIT 256", after);
      yield* page;
      after = page[255]?.id;
    }
  }

  /** Oldest first, unless `newestFirst`. */
  findTakes({ newestFirst, limit = -1, offset = 0, ...filter }: TakeFilter & Paging): Take[] {
    const [where, ...values] = whereTakes(filter);
    return this.store.takes(
      `${where} ORDER BY id ${newestFirst ? "DESC" : ""} LIMIT ? OFFSET ?`,
      ...values,
      limit,
      offset,
    );
  }

  countTakes(filter: TakeFilter = {}): number {
    const [where, ...values] = whereTakes(filter);
    return this.store.value<number>(`SELECT count(*) FROM take ${where}`, ...values) ?? 0;
  }

  takeById(id: number): Take | undefined {
    return this.store.takes("WHERE id = ?", id)[0];
  }

  findTake(name: string): Take | undefined {
    return this.store.takes("WHERE name = ?", name)[0];
  }

  /** Like `findTake`, for a name that a user gave. */
  take(name: string): Take {
    const take = this.findTake(name);
    if (take) return take;
    const newest = this.findTakes({ newestFirst: true, limit: 10 }).map((other) => other.name);
    const known = newest.length > 0 ? `Its newest takes are: ${newest.join(", ")}.` : "It has no takes at all.";
    throw new RepriseError("take-missing", `${this.path} has no take named "${name}". ${known}`);
  }

  status(take: Take): TakeStatus {
    const open = this.connections(take).filter((connection) => !connection.closed);
    if (open.some((connection) => isAlive(connection.owner))) return "live";
    return open.length === 0 && take.endedAt !== undefined ? "ended" : "incomplete";
  }

  /** In order of first use. */
  servers(): string[] {
    const sql = "SELECT server FROM connection GROUP BY server ORDER BY min(id)";
    return this.store.all<[string]>(sql).map(([server]) => server);
  }

  connection(id: number): Connection | undefined {
    return this.store.connections("WHERE id = ?", id)[0];
  }

  /** A connection that only asks `server/discover` belongs to no take, so it is stored under id 0. */
  connections(take: Pick<Take, "id">): Connection[] {
    return this.store.connections("WHERE take = ? ORDER BY id", take.id);
  }

  /** A take's raw messages, in order of arrival. */
  rows(take: Pick<Take, "id">, after = 0): Generator<Row> {
    this.postings.catchUp();
    return this.postings.rows(TAKE_TERM, take.id, after);
  }

  row(id: number): Row | undefined {
    return this.store.rows("message WHERE id = ?", id)[0];
  }

  /** 0 if there is none. */
  lastMessageId(): number {
    return this.store.value<number>("SELECT max(id) FROM message") ?? 0;
  }

  /** The messages of all takes whose ids are above `after` and at most `last`, read a page at a time. */
  *rowsBetween(after: number, last: number): Generator<Row> {
    for (let from: number | undefined = after; from !== undefined; ) {
      const page = this.store.rows("message WHERE id > ? AND id <= ? ORDER BY id LIMIT 64", from, last);
      yield* page;
      from = page[63]?.id;
    }
  }

  /** The messages with a note that the other connections of a take have added since message `after`. */
  notedByOthers({ id, take }: Connection, after: number): Row[] {
    const others = "message WHERE id > ? AND take = ? AND connection != ? AND note IS NOT NULL ORDER BY id";
    return this.store.rows(others, after, take, id);
  }

  /** The ids of the last requests whose answers have ids above `after` and at most `last`, oldest first. */
  lastAnswered(after: number, last: number, limit: number): number[] {
    const sql = "SELECT exchange FROM message WHERE id > ? AND id <= ? AND kind = ? ORDER BY id DESC LIMIT ?";
    return this.store.all<[number]>(sql, after, last, KINDS.indexOf("answer"), limit).flat().reverse();
  }

  /** The answer, notifications and server requests that belong to a request. */
  parts(request: Pick<Row, "id">): Row[] {
    this.postings.catchUp();
    return this.postings.exchange(request.id).slice(1);
  }

  /** One round of one exchange, by its stored id. Its `seq` is 0, since that takes the whole take to know. */
  exchange(id: number): Exchange | undefined {
    const request = this.row(id);
    if (request?.kind !== "request") return undefined;
    const exchange = openExchange(request, this.connection(request.connection), 0);
    const answer = this.parts(request).find((part) => part.kind === "answer");
    if (exchange && answer) closeExchange(exchange, answer);
    return exchange;
  }

  /** A take's exchanges as a stream. Its events are added to `events` on the way. */
  exchanges(take: Take, events?: TakeEvent[], known: Connection[] = this.connections(take)): Generator<Exchange> {
    const connections = new Map(known.map((connection) => [connection.id, connection]));
    return pairExchanges(this.rows(take), (id) => connections.get(id) ?? this.connection(id), events);
  }

  events(take: Take): TakeEvent[] {
    const events: TakeEvent[] = [];
    for (const { kind, bytes } of this.rows(take))
      if (kind === "event") events.push(tryParseJson(bytes.toString()) as TakeEvent);
    return events;
  }

  takeLog(take: Take): TakeLog {
    const events: TakeEvent[] = [];
    const connections = this.connections(take);
    return { take, connections, exchanges: [...this.exchanges(take, events, connections)], events };
  }

  /** Speeds up a burst of queries. See `Store.holdReads`. */
  holdReads(): void {
    this.store.holdReads();
  }

  close(): void {
    this.store.close();
  }
}

/** Opens a cassette for the length of one action. */
export function readCassette<Result>(path: string, action: (cassette: CassetteReader) => Result): Result {
  const cassette = CassetteReader.open(path);
  try {
    return action(cassette);
  } finally {
    cassette.close();
  }
}
