import type { Json } from "../base/json/json.ts";
import type { Connection, Row, Take } from "../cassette/records.ts";

/** Requests' ids in order of arrival, by the id of their take. */
export type Found = ReadonlyMap<number, readonly number[]>;

/** All that replay needs of a cassette. Lookups may return a few requests too many, never too few. */
export interface Shelf {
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
