import type { Json } from "../base/json/json.ts";
import { Memo } from "../base/memo.ts";
import type { CassetteReader } from "./cassette-reader.ts";
import { isOriginal, SUPPLEMENTS } from "./origin.ts";
import type { Connection, Row, Take } from "./records.ts";
import { argumentTerm, firstCallTerm, keyTerm, laneTerm } from "./terms.ts";

/** Requests' ids in order of arrival, by the id of their take. */
export type Found = ReadonlyMap<number, readonly number[]>;

/** All that replay needs of a cassette. Lookups may return a few requests too many, never too few. */
export interface Lookup {
  take(id: number): Take | undefined;
  connection(id: number): Connection | undefined;
  row(id: number): Row | undefined;
  /** A request, then the messages that belong to it. */
  exchange(id: number): Row[];
  withKey(key: string): Found;
  inLane(server: string, method: string, tool?: string): Found;
  /** Undefined if such a value is not indexed. */
  withArgument(server: string, tool: string, name: string, value: Json | undefined): Found | undefined;
  /** A take's first call of each tool. */
  firstCalls(server: string, take: number): Iterable<Row>;
  callsOf(server: string, tool: string, take: number): Iterable<Row>;
  /** The take that replay serves by default for these servers. */
  newestTake(servers: readonly string[]): Take | undefined;
}

/** A cassette as replay sees it: as it was when this was called. */
export function lookupOf(cassette: CassetteReader): Lookup {
  const { postings, store } = cassette;
  postings.catchUp();
  const { reach } = postings;

  const recent = new Memo<number, Found>(256);
  const find = (term: number): Found => recent.get(term, () => lookUp(term));
  const lookUp = (term: number): Found => {
    const found = new Map<number, number[]>();
    for (const [take, message] of postings.find(term)) {
      if (message > reach) continue;
      const messages = found.get(take);
      if (messages) messages.push(message);
      else found.set(take, [message]);
    }
    return found;
  };

  const newestOf = (ids: number[]): Take | undefined => {
    const newest = { ids, newestFirst: true, limit: 1 };
    return cassette.findTakes({ ...newest, exceptOrigins: SUPPLEMENTS })[0] ?? cassette.findTakes(newest)[0];
  };

  return {
    take: (id) => cassette.takeById(id),
    connection: (id) => cassette.connection(id),
    row: (id) => cassette.row(id),
    exchange: (id) => postings.exchange(id),
    withKey: (key) => find(keyTerm(key)),
    inLane: (server, method, tool) => find(laneTerm(server, method, tool)),
    withArgument(server, tool, name, value) {
      const term = argumentTerm(server, tool, name, value);
      return term === undefined ? undefined : find(term);
    },
    firstCalls: (server, take) => postings.rows(firstCallTerm(server), take),
    callsOf: (server, tool, take) => postings.rows(laneTerm(server, "tools/call", tool), take),
    newestTake(servers) {
      const calling = newestOf(servers.flatMap((server) => [...find(firstCallTerm(server)).keys()]));
      if (calling && isOriginal(calling)) return calling;
      const sql = "SELECT DISTINCT take FROM connection WHERE server IN (SELECT value FROM json_each(?))";
      return newestOf(store.all<[number]>(sql, JSON.stringify(servers)).flat());
    },
  };
}
