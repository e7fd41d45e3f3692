// Makes a cassette of millions of small exchanges by bulk insertion, with the index that a recorder would have written.
import { deepStrictEqual } from "node:assert";
import Database from "better-sqlite3";
import { writeCassette } from "../../src/cassette/cassette-writer.ts";
import { argumentTerm, firstCallTerm, keyTerm, laneTerm, TAKE_TERM } from "../../src/cassette/terms.ts";
import { askOf } from "../../src/mcp/wire/key.ts";
import { newCassette } from "../support/sessions.ts";

const REQUEST = '{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"get","arguments":{"key":"item-%d"}}}';
const ANSWER = '{"jsonrpc":"2.0","id":%d,"result":{"content":[{"type":"text","text":"value %d"}]}}';
const ROWS_AT_ONCE = 250;

export const smallCall = (n: number) => `${REQUEST.replaceAll("%d", String(n))}\n`;

/** Exchange N has the messages 2N + 1 and 2N + 2. Without `indexed`, the next writer indexes them. */
export function bulkCassette(count: number, indexed = true) {
  const path = newCassette();
  writeCassette(path, (cassette) => {
    const take = cassette.startTake({ origin: "record", shared: true });
    cassette.closeConnection(cassette.openConnection({ take: take.id, server: "default" }));
  });
  const db = new Database(path);
  db.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  const upTo = (last: number) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${last})`;
  db.exec(`${upTo(2 * count)} INSERT INTO message SELECT i, 1, 1, 1 - i % 2, iif(i % 2, 0, i - 1), i, iif(i % 2, NULL, 0), NULL,
    CAST(format(iif(i % 2, '${REQUEST}', '${ANSWER}'), (i - 1) / 2, (i - 1) / 2) AS BLOB) FROM n`);
  if (indexed) {
    db.exec(`${upTo(count)} INSERT INTO posting SELECT 2 * (i - ${count}) - 1, 1, 2 * (${count} - i) + 2 FROM n;
      INSERT INTO posting VALUES (0, -1, ${2 * count});
      ${upTo(2 * count)} INSERT INTO posting SELECT ${TAKE_TERM}, 1, i FROM n`);
    insertHashedTerms(db, count);
    db.exec(`${upTo(count)} INSERT INTO posting SELECT ${laneTerm("default", "tools/call", "get")}, 1, 2 * i - 1 FROM n;
      INSERT INTO posting VALUES (${firstCallTerm("default")}, 1, 1)`);
  }
  db.exec("COMMIT").close();
  return path;
}

/** In order, since a B-tree that is filled at random is many times slower to write. */
function insertHashedTerms(db, count: number) {
  const terms = new Float64Array(2 * count);
  const order = new BigUint64Array(2 * count);
  const halves = new Uint32Array(order.buffer);
  for (let n = 0; n < count; n++) {
    const key = `item-${n}`;
    terms[2 * n] = keyTerm(askOf("default", "tools/call", { name: "get", arguments: { key } }).key);
    terms[2 * n + 1] = argumentTerm("default", "get", "key", key);
  }
  for (let index = 0; index < terms.length; index++) halves.set([index, terms[index] / 2 ** 15], 2 * index);
  order.sort();
  const insert = (rows: number) => db.prepare(`INSERT INTO posting VALUES ${Array(rows).fill("(?, 1, ?)")}`);
  const full = insert(ROWS_AT_ONCE);
  for (let start = 0; start < terms.length; start += ROWS_AT_ONCE) {
    const values = [];
    for (let at = start; at < Math.min(terms.length, start + ROWS_AT_ONCE); at++)
      values.push(terms[halves[2 * at]], halves[2 * at] | 1);
    (values.length === 2 * ROWS_AT_ONCE ? full : insert(values.length / 2)).run(values);
  }
}

/** Throws unless the bulk index is, row for row, the one that Reprise makes of the same messages. */
export function checkBulkIndex() {
  const [bulk, own] = [true, false].map((indexed) =>
    writeCassette(bulkCassette(300, indexed), (cassette) => {
      cassette.postings.save();
      return cassette.store.all("SELECT * FROM posting");
    }),
  );
  deepStrictEqual(bulk, own);
}
