import { createHash } from "node:crypto";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import type { RunManifest } from "../run/run-format.ts";

export type CassetteMark = NonNullable<RunManifest["cassette"]>;

const PAGE = 256;

export function lastMessageOf(cassette: CassetteReader): number {
  return cassette.store.value<number>("SELECT max(id) FROM message") ?? 0;
}

/**
 * Hashes the messages, not the file, whose bytes change with its index and its journal mode. `grewFrom` says whether
 * all that an earlier mark covered is still there.
 */
export function markOf(cassette: CassetteReader, earlier?: CassetteMark): { mark: CassetteMark; grewFrom: boolean } {
  const hash = createHash("sha256");
  const messages = lastMessageOf(cassette);
  let after = 0;
  const digestUpTo = (last: number): string => {
    const sql = `SELECT id, take, kind, served, bytes FROM message WHERE id > ? AND id <= ? ORDER BY id LIMIT ${PAGE}`;
    for (let more = true; more; ) {
      const page = cassette.store.all<[number, number, number, number | null, Buffer]>(sql, after, last);
      for (const [id, take, kind, served, bytes] of page) {
        hash.update(`${take} ${kind} ${served} ${bytes.length}\n`).update(bytes);
        after = id;
      }
      more = page.length === PAGE;
    }
    return hash.copy().digest("hex");
  };
  const grewFrom = !earlier || digestUpTo(earlier.messages) === earlier.hash;
  return { mark: { messages, hash: digestUpTo(messages) }, grewFrom };
}
