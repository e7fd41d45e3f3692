import { createHash } from "node:crypto";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { KINDS } from "../../cassette/records.ts";
import { SERVED } from "../../mcp/wire/served.ts";
import type { RunManifest } from "../run/run-format.ts";

export type CassetteMark = NonNullable<RunManifest["cassette"]>;

/**
 * Hashes the messages, not the file, whose bytes change with its index and its journal mode. `grewFrom` says whether
 * all that an earlier mark covered is still there.
 */
export function markOf(cassette: CassetteReader, earlier?: CassetteMark): { mark: CassetteMark; grewFrom: boolean } {
  const hash = createHash("sha256");
  const messages = cassette.lastMessageId();
  let after = 0;
  const digestUpTo = (last: number): string => {
    for (const { id, take, kind, served, bytes } of cassette.rowsBetween(after, last)) {
      hash
        .update(`${take} ${KINDS.indexOf(kind)} ${served ? SERVED.indexOf(served) : null} ${bytes.length}\n`)
        .update(bytes);
      after = id;
    }
    return hash.copy().digest("hex");
  };
  const grewFrom = !earlier || digestUpTo(earlier.messages) === earlier.hash;
  return { mark: { messages, hash: digestUpTo(messages) }, grewFrom };
}
