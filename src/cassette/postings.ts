import { askOfMessage } from "../mcp/wire/key.ts";
import { readMessage } from "../mcp/wire/message.ts";
import type { Row } from "./records.ts";
import { MESSAGE_COLUMNS, type Store } from "./store.ts";
import { firstCallTerm, laneTerm, partsTerm, TAKE_TERM, termsOf } from "./terms.ts";

export type Posting = [take: number, message: number];

const PAGE = 64;

/** The posting that says how far the index reaches. No take has this id. */
const MARK = "term = 0 AND take = -1";

const NEXT_PAGE = `posting CROSS JOIN message ON id = posting.message
  WHERE term = ? AND posting.take = ? AND posting.message > ? AND posting.message <= ?
  ORDER BY posting.message LIMIT ${PAGE}`;

const WITH_PARTS = `message WHERE id = ? UNION ALL SELECT ${MESSAGE_COLUMNS}
  FROM posting CROSS JOIN message ON id = posting.message WHERE term = ? AND posting.message <= ?`;

/**
 * The index over a cassette's messages. Writers append messages alone, which keeps a commit to one page, and index
 * them later in batches. What a live or killed writer has not yet indexed is indexed here, in memory.
 */
export class Postings {
  readonly #store: Store;
  readonly #tail = new Map<number, Posting[]>();
  readonly #calledTools = new Set<string>();
  /** Stored postings count up to this message, and those in memory from there to `#reach`. */
  #stored = 0;
  #reach = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** The id of the last message that lookups know of. */
  get reach(): number {
    return this.#reach;
  }

  /** Takes in what was written since the last call. */
  catchUp(): void {
    const stored = this.#mark();
    if (stored !== this.#stored) {
      this.#tail.clear();
      this.#calledTools.clear();
      this.#stored = this.#reach = stored;
    }
    this.#reach = this.#index(this.#reach, (term, take, message) => {
      const postings = this.#tail.get(term);
      if (postings) postings.push([take, message]);
      else this.#tail.set(term, [[take, message]]);
    });
  }

  /** Indexes every message that is not yet, in the file. */
  save(): void {
    this.#store.transaction(() => {
      const from = this.#mark();
      this.#calledTools.clear();
      const batch: number[][] = [];
      const flush = (): void => {
        const sql = "INSERT OR IGNORE INTO posting SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)";
        this.#store.run(sql, JSON.stringify(batch.splice(0)));
      };
      const reach = this.#index(from, (...posting) => {
        if (batch.push(posting) === 10_000) flush();
      });
      if (reach === from) return;
      flush();
      this.#setMark(reach);
    });
    this.#reread();
  }

  /** Forgets takes whose messages were deleted. Their ids may be used again. */
  drop(takes: readonly number[]): void {
    this.#store.run("DELETE FROM posting WHERE take IN (SELECT value FROM json_each(?))", JSON.stringify(takes));
    this.#setMark(this.#store.value<number>("SELECT max(id) FROM message") ?? 0);
    this.#reread();
  }

  /** By take, then in order of arrival. */
  find(term: number): Posting[] {
    const sql = "SELECT take, message FROM posting WHERE term = ? AND message <= ? ORDER BY take, message";
    const stored = this.#store.all<Posting>(sql, term, this.#stored);
    const tail = this.#tail.get(term);
    return tail ? [...stored, ...tail].sort((a, b) => a[0] - b[0] || a[1] - b[1]) : stored;
  }

  /** A request, then the messages that belong to it, in one query. */
  exchange(id: number): Row[] {
    const rows = this.#store.rows(WITH_PARTS, id, partsTerm(id), this.#stored);
    for (const [, part] of this.#tail.get(partsTerm(id)) ?? [])
      rows.push(...this.#store.rows("message WHERE id = ?", part));
    return rows;
  }

  /** A take's next messages with this term, at most a page of them. */
  page(term: number, take: number, after: number): Row[] {
    const rows = this.#store.rows(NEXT_PAGE, term, take, after, this.#stored);
    for (const [owner, id] of this.#tail.get(term) ?? []) {
      if (rows.length < PAGE && owner === take && id > after)
        rows.push(...this.#store.rows("message WHERE id = ?", id));
    }
    return rows;
  }

  /** A take's messages with this term, in order of arrival, a page at a time. */
  *rows(term: number, take: number, after = 0): Generator<Row> {
    for (let from: number | undefined = after; from !== undefined; ) {
      const rows = this.page(term, take, from);
      yield* rows;
      from = rows[PAGE - 1]?.id;
    }
  }

  /** Lookups go on between writes, as in `extend`, so they must never meet an index that is half forgotten. */
  #reread(): void {
    this.#stored = -1;
    this.catchUp();
  }

  #mark(): number {
    return this.#store.value<number>(`SELECT message FROM posting WHERE ${MARK}`) ?? 0;
  }

  #setMark(reach: number): void {
    this.#store.run(`DELETE FROM posting WHERE ${MARK}`);
    this.#store.run("INSERT INTO posting VALUES (0, -1, ?)", reach);
  }

  /** Posts the messages after `from`, and returns the last one's id. */
  #index(from: number, post: (term: number, take: number, message: number) => void): number {
    type Columns = [id: number, take: number, exchange: number, server: string, request: Buffer | null];
    const sql = `SELECT message.id, message.take, exchange, server, iif(kind = 0, bytes, NULL)
      FROM message LEFT JOIN connection ON connection.id = connection WHERE message.id > ? ORDER BY 1 LIMIT ${PAGE}`;
    for (let reach = from; ; ) {
      const page = this.#store.all<Columns>(sql, reach);
      for (const [id, take, exchange, server, request] of page) {
        reach = id;
        post(TAKE_TERM, take, id);
        if (exchange) post(partsTerm(exchange), take, id);
        const message = request && readMessage(request);
        if (!message) continue;
        const ask = askOfMessage(server, message);
        if (ask.tool && this.#isFirstCall(laneTerm(server, ask.method, ask.tool), take, id)) {
          post(firstCallTerm(server), take, id);
        }
        for (const term of termsOf(ask)) post(term, take, id);
      }
      if (page.length < PAGE) return reach;
    }
  }

  #isFirstCall(lane: number, take: number, id: number): boolean {
    const name = `${take} ${lane}`;
    if (this.#calledTools.has(name)) return false;
    this.#calledTools.add(name);
    return !this.#store.value(
      "SELECT 1 FROM posting WHERE term = ? AND take = ? AND message < ? LIMIT 1",
      lane,
      take,
      id,
    );
  }
}
