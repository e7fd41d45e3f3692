import { Memo } from "../base/memo.ts";
import type { CassetteReader } from "../cassette/cassette-reader.ts";
import type { Take } from "../cassette/records.ts";
import { argumentTerm, firstCallTerm, keyTerm, laneTerm } from "../cassette/terms.ts";
import type { Found, Shelf } from "./lookup.ts";

/** A cassette as replay sees it: as it was when this was called. */
export function shelfOf(cassette: CassetteReader): Shelf {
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
    const sql = "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY origin IN ('widen', 'extend'), id DESC LIMIT 1";
    return store.takes(sql, JSON.stringify(ids))[0];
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
      if (calling && calling.origin !== "widen" && calling.origin !== "extend") return calling;
      const sql = "SELECT DISTINCT take FROM connection WHERE server IN (SELECT value FROM json_each(?))";
      return newestOf(store.all<[number]>(sql, JSON.stringify(servers)).flat());
    },
  };
}
